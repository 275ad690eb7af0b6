import typer.core


def test_patterns_are_not_expanded_as_file_names_on_windows(cuebook, monkeypatch):
    asked, main = [], typer.core._main

    def recording(*arguments, **options):
        asked.append(options["windows_expand_args"])
        return main(*arguments, **options)

    monkeypatch.setattr(typer.core, "_main", recording)
    cuebook("--version")
    assert asked == [False]


def test_running_out_of_memory_is_an_error_and_saves_nothing(cuebook, monkeypatch):
    def exhausting(*arguments, **options):
        bytearray(2**62)

    cuebook("phrase", "add", "cues", "we show", "--quality", 1, "--class", "ZERO")
    with monkeypatch.context() as patch:
        patch.setattr("cuebook.lexicon.store.snapshots.log_changes", exhausting)
        assert "not enough memory" in cuebook("snapshot", "create", "cues", status=1).err
    assert cuebook.json("snapshot", "list") == []

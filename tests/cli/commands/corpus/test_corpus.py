import shlex
from importlib.resources import files
from pathlib import Path

import pytest

SAMPLE = files("cuebook.data") / "sample"


def test_a_corpus_moves_through_its_own_format_unchanged(cuebook, database):
    added = cuebook.json("corpus", "add", "papers", SAMPLE)
    assert added["gold"] and added["train"] + added["test"] == added["documents"] == 30
    cuebook("corpus", "export", "papers", "a.jsonl")
    assert cuebook.json("--db", "other.db", "corpus", "add", "papers", "a.jsonl")["added"] == 30
    again = cuebook("--db", "other.db", "corpus", "export", "papers", "-").out
    assert again == Path("a.jsonl").read_text(encoding="utf-8")
    assert cuebook.json("corpus", "add", "papers", SAMPLE)["added"] == 0
    shown = cuebook.json("corpus", "show", "papers", "--documents")
    assert sum(entry["sentences"] for entry in shown["entries"]) == added["sentences"]
    held_out = cuebook.json("corpus", "export", "papers", "test.csv", "--split", "test")
    assert held_out["sentences"] == shown["splits"]["test"]["sentences"]


def test_a_copy_added_to_test_takes_the_document_out_of_training(cuebook, database):
    Path("a.txt").write_text("Moss grows on the roofs of old houses.\tfact\n")
    cuebook("corpus", "add", "c", "a.txt", "--split", "train")
    assert "left out of training" in cuebook("corpus", "add", "c", "a.txt", "--split", "test").err
    [listed] = cuebook.json("corpus", "list")
    assert (listed["train"], listed["test"]) == (0, 1)


def test_columns_language_encoding_and_mapping_are_options(cuebook):
    Path("a.csv").write_bytes("№;Фраза;Ход\n1;Мы изучаем мох.;цель\n".encode("cp1251"))
    Path("map.toml").write_text('base = "teufel"\n[labels]\n"цель" = "PU/PR"', encoding="utf-8")
    options = "--text-column Фраза --label-column Ход --language Russian --scheme map.toml"
    cuebook("corpus", "add", "c", "a.csv", *options.split(), "--encoding", "cp1251")
    shown = cuebook.json("corpus", "show", "c")
    assert (shown["language"], shown["scheme"], shown["roles"]["PU/PR"]) == ("ru", "teufel", 1)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("good.txt bad.jsonl", 1, "bad.jsonl, line 1"),
        ("missing", 1, "no such file"),
        ("empty", 1, "no documents"),
        ("good.txt --format abacus", 1, "is no format"),
        ("good.txt --language 12", 1, "no language code"),
        ("good.txt --split test --holdout 0.5", 2, "exclude each other"),
    ],
)
def test_a_refused_import_writes_nothing(cuebook, arguments, status, message):
    Path("good.txt").write_text("Moss grows.\tfact\n")
    Path("bad.jsonl").write_text('{"sentences": ["A."], "labels": []}')
    Path("empty").mkdir()
    assert message in cuebook("corpus", "add", "c", *arguments.split(), status=status).err
    assert not Path("cuebook.db").exists()


def test_escape_sequences_in_labels_stay_text(cuebook):
    Path("a.txt").write_text("Moss grows on roofs.\t\x1b[2J[bold]\n")
    for command in ("add c a.txt", "show c", "check c", "export c -"):
        outcome = cuebook("corpus", *command.split())
        assert "[2J[bold]" in outcome.out + outcome.err
        assert "\x1b" not in outcome.out + outcome.err


def test_the_suggested_next_command_runs_on_the_same_store(cuebook):
    cuebook("--db", "my store.db", "corpus", "add", "papers", SAMPLE)
    told = cuebook("--db", "my store.db", "corpus", "align", "papers", "--into", "auto").err
    assert cuebook(*shlex.split(told.partition("Next: cuebook ")[2])).out

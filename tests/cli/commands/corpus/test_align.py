from support.domains import SAMPLE, write_unlabelled


def first_link(cuebook, corpus):
    return next(e for e in cuebook.json("corpus", "alignments", corpus) if e["sentences"])


def test_a_correction_is_recorded_and_survives_aligning_and_exporting(cuebook, monkeypatch):
    cuebook("corpus", "add", "papers", write_unlabelled("papers", 8))
    assert "corpus align" in cuebook("acquire", "papers", "--into", "formulas").err
    assert cuebook.json("corpus", "align", "papers")["automatic_gold"] > 0
    link = first_link(cuebook, "papers")
    place = link["document"], link["abstract"]
    monkeypatch.setenv("CUEBOOK_USER", "lexicographer")
    changed = cuebook.json("corpus", "realign", "papers", *place, "none")
    assert changed["old"] == [link["sentences"][0]["sentence"]]
    assert cuebook.json("corpus", "align", "papers")["changed"] == 0
    cuebook("corpus", "align", "papers", "--threshold", 0.1)
    assert "= none (by lexicographer on" in cuebook("corpus", "alignments", "papers").out

    cuebook("corpus", "export", "papers", "copy.jsonl")
    cuebook("corpus", "add", "copy", "copy.jsonl")
    cuebook("corpus", "align", "copy")
    entry = cuebook.json("corpus", "alignments", "copy", place[0])[place[1] - 1]
    assert (entry["set_by"], entry["sentences"]) == ("person", [])
    assert entry["runners_up"][0] == link["sentences"][0]


def test_a_copy_trains_on_automatic_gold_and_is_scored_on_the_human(cuebook):
    cuebook("corpus", "add", "papers", SAMPLE)
    assert cuebook.json("corpus", "align", "papers")["changed"] == 0
    cuebook("corpus", "align", "papers", "--into", "auto")
    human, auto = (cuebook.json("corpus", "show", name)["splits"] for name in ("papers", "auto"))
    assert auto["test"] == human["test"]
    assert 0 < auto["train"]["gold"] < human["train"]["gold"]
    assert not any(auto["train"]["roles"].values())
    cuebook("acquire", "auto", "--into", "cues", "--accept")
    cuebook("snapshot", "create", "cues")
    assert "automatic" not in cuebook("evaluate", "cues@1", "--corpus", "auto").err
    assert "already" in cuebook("corpus", "align", "papers", "--into", "auto", status=1).err


def test_held_out_alignments_are_shown_only_on_request(cuebook):
    cuebook("corpus", "add", "papers", SAMPLE)
    tested = {e["document"] for e in cuebook.json("corpus", "alignments", "papers", "--split=test")}
    assert tested
    assert not tested & {e["document"] for e in cuebook.json("corpus", "alignments", "papers")}
    assert "--split test" in cuebook("corpus", "alignments", "papers", min(tested), status=1).err


def test_mistyped_corrections_are_refused(cuebook):
    cuebook("corpus", "add", "papers", SAMPLE)
    realign = "corpus", "realign", "papers"
    assert "did you mean 'roof-moss'" in cuebook(*realign, "roof-mos", 1, 1, status=1).err
    assert "no sentence 9" in cuebook(*realign, "roof-moss", 9, 1, status=1).err
    assert "no sentence 0" in cuebook(*realign, "roof-moss", 1, 0, status=1).err
    cuebook(*realign, "roof-moss", 1, "none", 3, status=2)

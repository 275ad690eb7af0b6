"""Options that narrow or steer a command, each against the same command without it."""

from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pytest

SAMPLE = files("cuebook.data") / "sample"


@pytest.fixture
def papers(cuebook):
    cuebook("corpus", "add", "papers", SAMPLE)
    cuebook("phrase", "add", "cues", "in this paper", "--quality", 1, "--class", "PU/PR")
    cuebook("snapshot", "create", "cues")


def test_version(cuebook):
    assert cuebook("--version").out == f"cuebook {version('cuebook')}\n"


def test_columns_for_sections_and_gold(cuebook):
    Path("rows.csv").write_text("doc,text,Part,Key\na,We show it.,Intro,yes\na,It is so.,End,no\n")
    named = ("--section-column", "Part", "--gold-column", "Key")
    assert cuebook.json("corpus", "add", "plain", "rows.csv")["gold"] == 0
    assert cuebook.json("corpus", "add", "named", "rows.csv", *named)["gold"] == 1
    assert "Intro" not in cuebook("corpus", "export", "plain", "-").out
    assert "Intro" in cuebook("corpus", "export", "named", "-").out


def test_evidence_by_gold_and_by_quality(cuebook, papers):
    every, gold, others = (
        cuebook.json("kwic", "papers", "we", *flag)
        for flag in ([], ["--only-gold"], ["--not-gold"])
    )
    assert gold and others
    assert gold == [line for line in every if line["gold"]]
    assert others == [line for line in every if not line["gold"]]
    suggest = ("suggest", "cues", "--corpus", "papers", "--limit", 1)
    strict = cuebook.json(*suggest, "--min-quality", 2)
    assert cuebook.json(*suggest)["uncovered"] < strict["uncovered"] == strict["sentences"]


def test_the_body_is_numbered_as_the_concordance_numbers_it(cuebook, papers):
    line = cuebook.json("kwic", "papers", "in this paper")[0]
    body = cuebook.json("corpus", "alignments", "papers", line["document"], "--body")
    assert body[line["sentence"] - 1] == {key: line[key] for key in ("sentence", "gold", "text")}


def test_an_extract_numbers_sentences_as_the_concordance_does(cuebook, papers):
    line = cuebook.json("kwic", "papers", "in this paper")[0]
    [paper] = cuebook.json("extract", SAMPLE / f"{line['document']}.xml", "--sentences", 99)
    texts = {each["sentence"]: each["text"] for each in paper["sentences"]}
    assert texts[line["sentence"]] == line["text"]


def test_pruning_to_a_size_and_reporting_against_the_whole(cuebook, papers):
    cuebook("acquire", "papers", "--into", "cues", "--accept", "--max-phrases", 20)
    cuebook("snapshot", "create", "cues")
    added = cuebook.json("phrase", "list", "cues", "--origin", "added")
    assert [phrase["pattern"] for phrase in added] == ["in this paper"]
    pruned = cuebook.json("prune", "cues@2", "--keep", 5, "--into", "small", "--folds", 2)
    kept = {phrase["pattern"] for phrase in cuebook.json("phrase", "list", "small")}
    assert kept == {each["pattern"] for each in pruned["phrases"] if each["keep"]}
    assert len(kept) == 5 and "in this paper" in kept
    report = cuebook.json("report", "small", "--against", "cues@2", "--output", "small.html")
    assert report["against"] == "cues@2" and "cues@2" in Path("small.html").read_text("utf-8")


def test_options_of_training_reach_the_model(cuebook, papers):
    options = ("--abstract", "--tune", "--gold", "chosen")
    name = cuebook.json("train", "cues@1", "--corpus", "papers", *options)["model"]
    settings = cuebook.json("model", "show", name)["settings"]
    assert (settings["abstract"], settings["tune"], settings["gold"]) == (True, True, "chosen")


def test_a_named_base_settles_what_would_conflict(cuebook):
    for name in ("ours", "theirs"):
        cuebook("phrase", "add", name, "we show", "--quality", 1)
        cuebook("snapshot", "create", name)
    cuebook("phrase", "edit", "theirs", "we show", "--quality", 3)
    cuebook("snapshot", "create", "theirs")
    assert cuebook.json("lexicon", "merge", "ours", "theirs@2", status=1)["conflicts"]
    cuebook("lexicon", "merge", "ours", "theirs@2", "--base", "theirs@1")
    assert cuebook.json("phrase", "list", "ours")[0]["quality"] == 3


def test_an_extract_without_its_tree(cuebook, cases):
    command = ("discourse", "summarize", cases / "reservoir.rs3", "--method", "marcu")
    extract = cuebook.json(*command)["extract"]
    assert cuebook(*command, "--no-tree").out.splitlines() == extract
    assert len(cuebook(*command).out.splitlines()) > len(extract)

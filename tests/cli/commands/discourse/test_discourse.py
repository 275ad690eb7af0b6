from pathlib import Path
from typing import get_args

import pytest

from cuebook.classifier.discourse.methods import METHODS
from cuebook.cli.options.discourse import MethodName
from support.trees import CUE, as_dis, group, random_document, rs3, segment, write_trees


@pytest.fixture
def trees(cuebook, tmp_path):
    write_trees(tmp_path / "folder", 24)
    assert cuebook.json("corpus", "add", "trees", "folder", "--holdout", "0.3")["gold"] == 72
    Path("new.dis").write_text(as_dis(random_document(99)))


def test_the_commands_know_every_method():
    assert get_args(MethodName) == METHODS


def test_rank_needs_no_store(cuebook, cases):
    ranked = cuebook.json("discourse", "rank", cases / "reservoir.rs3", "--method", "marcu")
    assert [row["edu"] for row in ranked] == [3, 6, 1, 2, 7, 8, 9, 4, 5]
    assert [row["rank"] for row in ranked] == [1, 1, 2, 3, 3, 4, 4, 5, 5]
    assert ranked[1]["text"] == "it will ban garden hoses."
    drawn = cuebook("discourse", "rank", cases / "reservoir.rs3", "--method", "ono").out
    assert "   3        2   │  └─ S cause 2 because the spring was unusually dry.\n" in drawn
    assert not Path("cuebook.db").exists()


def test_a_summary_rejoins_pieces_and_keeps_text_as_text(cuebook):
    units = [segment(1, 4, "span", "The dam,"), segment(2, 1, "aside", "old \x9b2J,")]
    groups = [group(4, "span", 5, "same-unit"), group(5, "multinuc")]
    Path("a.rs3").write_text(rs3(*units, segment(3, 5, "same-unit", "held."), *groups))
    command = ("discourse", "summarize", "a.rs3", "--method", "ono", "--edus", 1)
    summary = cuebook.json(*command)
    assert ([e["edu"] for e in summary["edus"]], summary["extract"]) == ([1], ["The dam, held."])
    out = cuebook(*command).out
    assert out.count("*") == 1
    assert "\\x9b2J" in out


def test_a_deep_tree_is_drawn_in_short_lines(cuebook):
    chain = [segment(1), *(segment(n, n - 1, "aside") for n in range(2, 2001))]
    Path("a.rs3").write_text(rs3(*chain))
    lines = cuebook("discourse", "rank", "a.rs3", "--method", "marcu").out.splitlines()
    assert len(lines) == 4000
    assert max(map(len, lines)) < 140


def test_trees_and_models_are_kept_on_both_databases(cuebook, tmp_path, database):
    write_trees(tmp_path / "folder", 8)
    cuebook("corpus", "add", "trees", "folder")
    cuebook("corpus", "export", "trees", "out.jsonl")
    scoring = ("--method", "bayes", "--folds", 2)
    results = [
        cuebook.json("discourse", "evaluate", source, *scoring)["results"]
        for source in ("folder", "trees", "out.jsonl")
    ]
    assert results[0] == results[1] == results[2]
    name = cuebook.json("discourse", "train", "trees", "--method", "hmm")["model"]
    ranking = ("discourse", "rank", "folder/text0.rs3")
    assert cuebook.json(*ranking, "--model", name) == cuebook.json(*ranking, "--method", "hmm")
    cuebook("model", "export", name, "hmm.model")
    from_file = cuebook.json("--db", "none.db", *ranking, "--model", "hmm.model")
    assert from_file == cuebook.json(*ranking, "--model", name)


def test_lexicon_versions_are_compared_on_unseen_trees(cuebook, trees):
    cuebook("phrase", "add", "cues", "no such words", "--quality", 1, "--class", "ZERO")
    cuebook("snapshot", "create", "cues")
    cuebook("acquire", "trees", "--into", "cues", "--accept")
    cuebook("snapshot", "create", "cues")
    features = ("--extraction-features", "phrases,quality,location")
    comparing = ("discourse", "compare", "cues@1", "cues@2", "--corpus", "trees", *features)
    found = cuebook.json(*comparing)["extraction"]
    assert (found["b"], found["verdict"]) == (1, "better")
    assert 0 < found["low"] <= found["delta"] == pytest.approx(found["b"] - found["a"])
    assert "cues@2 is better" in cuebook(*comparing).out

    scoring = ("discourse", "evaluate", "trees", "--snapshot", "cues@2", "--method", "combined")
    assert not cuebook.json(*scoring)["results"][0]["seen"]
    assert all("the intervals are rough" in cuebook(*each).err for each in (comparing, scoring))
    assert "fed cues@2" in cuebook(*scoring, "--folds", 2, status=1).err
    assert "(seen)" in cuebook(*scoring, "--folds", 2, "--allow-seen").out

    cuebook("discourse", "train", "trees", "--method", "combined", "--snapshot", "cues@2")
    best = cuebook.json("discourse", "summarize", "new.dis", "--method", "combined", "--edus", 3)
    assert [CUE in line for line in best["extract"]] == [True] * 3


def test_a_model_is_not_scored_on_its_training_trees(cuebook, trees):
    cuebook("discourse", "train", "trees", "--method", "tree", "--name", "m")
    scoring = ("discourse", "evaluate", "trees", "--model", "m")
    assert [m["method"] for m in cuebook.json(*scoring)["results"][0]["methods"]] == [
        "position",
        "tree",
    ]
    assert "--allow-seen" in cuebook(*scoring, "--split", "all", status=1).err
    assert cuebook.json(*scoring, "--split", "all", "--allow-seen")["results"][0]["seen"]
    wrong = cuebook("discourse", "rank", "new.dis", "--model", "m", "--method", "hmm", status=1)
    assert "is for tree" in wrong.err


def test_a_second_annotator_is_added_and_scored(cuebook, trees):
    rows = "".join(f"text{n},ann,1-2\n" for n in range(6))
    Path("more.csv").write_text(f"document,annotator,edus\n{rows}text0,bo,1\n")
    added = cuebook.json("discourse", "annotate", "trees", "more.csv")
    assert (added["changed"], added["annotators"]) == (6, ["ann", "bo", "gold"])
    pairs = cuebook.json("discourse", "agreement", "trees", "--by", "length")["agreement"]
    assert [(p["first"], p["second"], p["documents"]) for p in pairs] == [
        ("ann", "bo", 1),
        ("ann", "gold", 6),
        ("bo", "gold", 1),
    ]
    scoring = ("discourse", "evaluate", "trees", "--method", "ono", "--folds", 3, "--by", "genre")
    ann, gold = cuebook.json(*scoring)["results"]
    assert (ann["documents"], ann["methods"][0]["score"], gold["documents"]) == (6, 1, 24)
    printed = cuebook(*scoring)
    assert "bo has too few extracts" in printed.err
    assert "Agreement between annotators" in printed.out

    Path("bad.csv").write_text("document,annotator,edus\ntext1,cy,1\ntext2,cy,999\n")
    assert "line 3" in cuebook("discourse", "annotate", "trees", "bad.csv", status=1).err
    assert cuebook.json("discourse", "agreement", "trees")["agreement"] == pairs


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("rank a.rs3", 2, "give --method"),
        ("rank a.rs3 --method hmm", 1, "discourse train CORPUS --method hmm"),
        ("rank a.txt --method ono", 1, "has no discourse tree"),
        ("evaluate a.txt", 1, "no documents with a discourse tree"),
        ("evaluate a.rs3", 1, "no documents with gold"),
        ("evaluate a.rs3 a.csv", 1, "10 folds need 10"),
        ("evaluate a.rs3 a.csv --annotator x", 1, "it has gold"),
        ("evaluate a.rs3 --method best", 2, "is no method"),
        ("agreement a.rs3 a.csv", 1, "has two extracts"),
        ("train a.rs3 a.csv --method combined", 1, "needs --snapshot"),
    ],
)
def test_what_is_missing_is_named(cuebook, command, status, message):
    Path("a.rs3").write_text(rs3(segment(1), segment(2, 1, "cause")))
    Path("a.csv").write_text("document,edu\na,1\n")
    Path("a.txt").write_text("Just some prose. It has no tree.\n")
    assert message in cuebook("discourse", *command.split(), status=status).err

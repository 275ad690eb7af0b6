import json
from pathlib import Path

import pytest

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.io.checksummed import block_lines
from cuebook.lexicon.exchange.bundles import bundle_lines
from support.planted import cue_phrases, fill, planted_corpus, snapshot
from support.trees import write_trees

ON = ("--corpus", "planted")
OTHER = ("--db", "other.db")


@pytest.fixture
def exported(cuebook):
    seen = PreparedCorpus.of(planted_corpus(2, 0)).fingerprints
    fill("cuebook.db", snapshot([]), snapshot(cue_phrases(), seen=seen))
    cuebook("train", "cues@2", *ON, "--name", "m")
    cuebook("model", "export", "m", "m.model")
    return Path("m.model").read_text(encoding="utf-8")


def forged(text, change):
    """The file with its header and weights changed, and a checksum to match."""
    lines = text.splitlines()
    end = next(i for i, line in enumerate(lines) if line.startswith('{"checksum"'))
    records = [json.loads(line) for line in lines[:end]]
    change(records[0], records[1]["weights"])
    return "\n".join([*block_lines(records), *lines[end + 1 :]])


def test_a_model_is_listed_shown_and_renamed_with_its_scores(cuebook, database):
    assert cuebook.json("model", "list") == []
    fill(database, snapshot(cue_phrases()))
    scores = cuebook.json("evaluate", "cues@1", *ON)
    cuebook("train", "cues@1", *ON, "--classifier", "bayes", "--name", "simple")
    cuebook("model", "rename", scores["model"], "release")
    listed = [(m["model"], m["kind"], m["hash"]) for m in cuebook.json("model", "list")]
    assert listed == [("release", "linear", scores["hash"]), ("simple", "bayes", scores["hash"])]
    shown = cuebook.json("model", "show", "release")
    assert shown["seen_documents"] == 24 and shown["strongest"]["SOLU"][0] == "blue lamp"
    assert [each["roles"] for each in shown["evaluations"]] == [scores["roles"]]
    assert "blue lamp" in cuebook("model", "show", "release").out
    assert "already a model" in cuebook("model", "rename", "release", "simple", status=1).err
    assert "did you mean 'release'" in cuebook("model", "rename", "relase", "x", status=1).err


def test_a_model_predicts_the_same_in_another_store_and_knows_what_it_has_seen(cuebook, exported):
    cuebook("corpus", "export", "planted", "planted.jsonl")
    cuebook(*OTHER, "corpus", "add", "planted", "planted.jsonl")
    assert cuebook.json(*OTHER, "model", "import", "m.model")["snapshot"] == "cues@1"
    here = cuebook.json("evaluate", "cues@2", *ON, "--model", "m")
    there = cuebook.json(*OTHER, "evaluate", "cues@1", *ON, "--model", "m")
    assert there == {**here, "snapshot": "cues@1"}
    assert cuebook.json(*OTHER, "model", "show", "m")["seen_documents"] == 24
    # It is used when it is named, and never in the place of a model that is to be trained here.
    assert cuebook.json(*OTHER, "evaluate", "cues@1", *ON)["model"] != "m"

    assert not cuebook.json(*OTHER, "model", "import", "m.model")["imported"]
    assert not cuebook.json("model", "import", "m.model")["imported"]
    cuebook("model", "export", "m", "m.model.gz")
    assert cuebook.json("model", "import", "m.model.gz", "--name", "twin")["imported"]
    cuebook("model", "export", "m", "again.model")
    assert Path("again.model").read_text(encoding="utf-8") == exported
    assert "store itself" in cuebook("model", "export", "m", "cuebook.db", status=1).err


def test_an_import_that_clashes_changes_nothing(cuebook, exported):
    fill("other.db", snapshot(cue_phrases("red door")))
    cuebook(*OTHER, "train", "cues@1", *ON, "--name", "m")
    importing = (*OTHER, "model", "import", "m.model")
    assert "--into" in cuebook(*importing, "--name", "n", status=1).err
    assert "--name" in cuebook(*importing, "--into", "theirs", status=1).err
    assert len(cuebook.json(*OTHER, "lexicon", "list")) == 1
    assert cuebook.json(*importing, "--name", "n", "--into", "theirs")["snapshot"] == "theirs@1"


def test_damaged_tampered_and_newer_files_are_refused(cuebook, exported):
    lines = exported.splitlines()
    bundle = next(i for i, line in enumerate(lines) if "cuebook-bundle" in line)
    faults = [
        ("", "no model"),
        ("\n".join(lines[bundle:]), "snapshot import"),
        (exported[: len(lines[0]) + 50], "line 2"),
        ("\n".join(lines[:3]), "cut short"),
        ("\n".join(lines[:bundle]), "snapshot is lost"),
        ("\n".join(lines[:-1]), "cut short"),
        ("\n".join([*lines[:2], *lines[3:]]), "checksum"),
        ("\n".join([lines[0], "[" * 100_000, *lines[2:]]), "line 2"),
        ("\n".join([*lines[:bundle], *bundle_lines(snapshot([]))]), "another snapshot"),
        (exported + lines[0], "follows the checksum"),
        (exported.replace('"bias": [', '"bias": [1, ', 1), "checksum"),
        (exported.replace('"quality": 3', '"quality": 2', 1), "checksum"),
        (exported.replace('"version": 1', '"version": 2', 1), "upgrade"),
        (forged(exported, lambda h, w: w.update(version=99)), "newer"),
        (forged(exported, lambda h, w: w.update(snapshot="0" * 64)), "another snapshot"),
        (forged(exported, lambda h, w: w["role"].update(bias=[1])), "damaged"),
        (forged(exported, lambda h, w: w["extraction"].update(bias=[float("nan")])), "damaged"),
        (forged(exported, lambda h, w: h.update(kind="bayes")), "claims to be bayes"),
        (forged(exported, lambda h, w: h.update(kind="discourse-hmm")), "damaged"),
        (forged(exported, lambda h, w: h.update(kind="neural")), "unknown kind"),
        (forged(exported, lambda h, w: h.update(name=7)), "'name' cannot be 7"),
        (forged(exported, lambda h, w: h.update(name="\x1b[2J")), "cannot name a model"),
    ]
    for text, cause in faults:
        Path("bad.model").write_text(text, encoding="utf-8")
        assert cause in cuebook(*OTHER, "model", "import", "bad.model", status=1).err
    assert not Path("other.db").exists()

    Path("windows.model").write_bytes(exported.replace("\n", "\r\n").encode("utf-16"))
    assert cuebook.json(*OTHER, "model", "import", "windows.model")["imported"]


@pytest.mark.parametrize("method", ["hmm", "combined"])
def test_a_model_of_trees_moves_too(cuebook, tmp_path, method):
    write_trees(tmp_path / "folder", 12)
    cuebook("corpus", "add", "trees", "folder")
    cuebook("phrase", "add", "cues", "in short", "--quality", 3, "--class", "ZERO")
    cuebook("snapshot", "create", "cues")
    phrases = ("--snapshot", "cues@1") if method == "combined" else ()
    cuebook("discourse", "train", "trees", "--method", method, "--name", "t", *phrases)
    assert f"discourse-{method}" in cuebook("model", "list").out
    assert f"discourse-{method}" in cuebook("model", "show", "t").out
    cuebook("model", "export", "t", "t.model")
    cuebook(*OTHER, "model", "import", "t.model")
    ranking = ("discourse", "rank", "folder/text0.rs3", "--model", "t")
    assert cuebook.json(*OTHER, *ranking) == cuebook.json(*ranking)
    for factor in (1e308, 10**400):
        text = Path("t.model").read_text(encoding="utf-8")
        text = forged(text, lambda h, w, factor=factor: w.update(length_factor=factor))
        Path("bad.model").write_text(text, encoding="utf-8")
        assert "damaged" in cuebook("model", "import", "bad.model", status=1).err


def test_a_model_of_the_starter_needs_no_lexicon(cuebook, exported):
    cuebook("train", "starter@latest", *ON, "--classifier", "bayes", "--name", "s")
    cuebook("model", "export", "s", "s.model")
    cuebook(*OTHER, "model", "import", "s.model")
    assert cuebook.json(*OTHER, "lexicon", "list") == []
    assert cuebook.json(*OTHER, "model", "show", "s")["snapshot"].startswith("starter@")

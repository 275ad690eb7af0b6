"""What each release stored still opens whole, and still gives the same answers."""

import json
from importlib.metadata import version
from pathlib import Path

import pytest

from support.dumps import load_sqlite
from support.released import released_store

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/store.sql"))
EVALUATION = "evaluate cues@2 --corpus papers --model linear"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def answers(release):
    return json.loads((release / "answers.json").read_text(encoding="utf-8"))


def cut_to(found, expected):
    """`found` without the keys that later releases added."""
    if isinstance(expected, dict):
        return {key: cut_to(found[key], value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(found, expected, strict=True)]
    return pytest.approx(found) if isinstance(expected, float) else found


def test_this_release_is_recorded():
    assert version("cuebook") in [folder.name for folder in RELEASES]


def test_a_store_opens_whole(release, store, cuebook, tmp_path):
    released_store(store, tmp_path, release)
    cuebook("db", "check")
    for question, answer in answers(release).items():
        assert cut_to(cuebook.json(*question.split()), answer) == answer, question
    cuebook("phrase", "add", "cues", "still writable", "--quality", 1, "--class", "ZERO")
    assert cuebook.json("snapshot", "create", "cues")["ref"] == "cues@3"


def test_a_bundle_keeps_its_hash(release, cuebook):
    imported = cuebook.json("snapshot", "import", release / "cues.bundle")
    assert imported["hash"] == answers(release)[EVALUATION]["hash"]


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_an_exported_corpus_and_its_shards_give_the_lexicon_that_the_store_does(
    release, cuebook, tmp_path
):
    load_sqlite(release / "store.sql", tmp_path / "cuebook.db")
    cuebook("corpus", "add", "exported", release / "papers.jsonl")
    hashes = set()
    for number, corpus in enumerate(["papers", "exported", release / "shards"]):
        cuebook("acquire", corpus, "--into", f"again{number}", "--max-phrases", 30, "--accept")
        hashes.add(cuebook.json("snapshot", "create", f"again{number}")["hash"])
    assert len(hashes) == 1
    classified = cuebook.json("classify", release / "shards", "--model", "linear")
    stored = cuebook.json("classify", "--corpus", "papers", "--split", "train", "--model", "linear")
    assert sorted(each["title"] for each in classified) == sorted(each["title"] for each in stored)


def test_a_model_file_scores_as_it_did(release, cuebook, tmp_path):
    load_sqlite(release / "store.sql", tmp_path / "cuebook.db")
    cuebook("db", "upgrade")
    cuebook("model", "import", release / "linear.model", "--name", "moved")
    found, before = cuebook.json(*EVALUATION.split()[:-1], "moved"), answers(release)[EVALUATION]
    for step in ("extraction", "roles"):
        assert cut_to(found[step], before[step]) == before[step]


def test_a_script_goes_on_working_on_a_store_of_the_first_release(cuebook, tmp_path):
    load_sqlite(RELEASES[0] / "store.sql", tmp_path / "cuebook.db")
    assert "note: upgraded" in cuebook("phrase", "list", "cues").err
    assert "upgraded" not in cuebook("phrase", "list", "cues").err
    [backup] = tmp_path.glob("cuebook-*.db")
    assert cuebook.json("--db", backup, "db", "upgrade")["old"] == "0001"


def test_a_read_only_store_of_the_first_release_is_read_unchanged(cuebook, tmp_path, monkeypatch):
    store = tmp_path / "cuebook.db"
    load_sqlite(RELEASES[0] / "store.sql", store)
    before = store.read_bytes()
    # File modes do not bind the superuser, as whom tests often run.
    monkeypatch.setattr("os.access", lambda path, mode: not Path(path).is_relative_to(tmp_path))
    assert [each["ref"] for each in cuebook.json("snapshot", "list")] == ["cues@1", "cues@2"]
    assert "read-only" in cuebook("snapshot", "create", "cues", status=1).err
    assert list(tmp_path.iterdir()) == [store] and store.read_bytes() == before


def test_a_script_may_repeat_a_named_training_of_the_first_release(cuebook, tmp_path):
    load_sqlite(RELEASES[0] / "store.sql", tmp_path / "cuebook.db")
    training = ("train", "cues@2", "--corpus", "papers", "--name", "linear")
    assert "kept as Cuebook 0.1.0 trained it" in cuebook(*training).err
    assert len(cuebook.json("model", "list")) == 2
    assert "already a model" in cuebook(*training, "--gold", "chosen", status=1).err

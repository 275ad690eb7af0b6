"""The log, undo, status, tags, diffs, restoring, forks and merges, as commands."""

import pytest

from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.runs import save_run
from cuebook.workflows import snapshots
from support.dumps import contents
from support.runs import SEEN, make_run


def start(cuebook, location="cuebook.db"):
    with Store(location).writing("acquire") as db:
        save_run(db, "main", make_run("we show", "our aim", "of the"), accept=True)
    cuebook("snapshot", "create", "main")


def grade(cuebook, lexicon, pattern, quality):
    return cuebook.json("phrase", "edit", lexicon, pattern, "--quality", quality)["change"]


def qualities(cuebook, lexicon="main"):
    listed = cuebook.json("phrase", "list", lexicon, "--status", "accepted")
    return {each["pattern"]: each["quality"] for each in listed}


def test_undo_takes_back_ones_own_changes_and_leaves_a_colleagues(cuebook, database, monkeypatch):
    start(cuebook, database)
    monkeypatch.setenv("CUEBOOK_USER", "ann")
    grade(cuebook, "main", "we show", 3)
    second = grade(cuebook, "main", "our aim", 0)
    cuebook("snapshot", "create", "main", "--tag", "kept")
    monkeypatch.setenv("CUEBOOK_USER", "bo")
    cuebook("phrase", "edit", "main", "we show", "--note", "mine")
    monkeypatch.setenv("CUEBOOK_USER", "ann")
    undone = cuebook.json("undo", "main")
    assert undone["undoes"] == second
    assert "has been undone" in cuebook("undo", "--change", second, status=1).err
    cuebook("undo", "main")
    assert "no change left" in cuebook("undo", "main", status=1).err
    shown = cuebook.json("phrase", "list", "main", "--sort", "pattern")[-1]
    assert (shown["quality"], shown["quality_by"], shown["note"]) == (2, "run", "mine")
    cuebook("undo", "main", "--change", undone["change"])
    assert qualities(cuebook)["our aim"] == 0
    monkeypatch.setenv("CUEBOOK_USER", "bo")
    grade(cuebook, "main", "our aim", 1)
    assert "bo has changed the phrase" in cuebook("undo", "--change", second, status=1).err
    assert [e["author"] for e in cuebook.json("log", "main", "--limit", 2)] == ["bo", "ann"]
    assert len(cuebook.json("log", "--author", "bo")) == 2
    [change] = cuebook.json("log", "--change", second)["changes"]
    assert (change["old"]["quality"], change["new"]["quality"]) == (2, 0)
    assert "cannot be undone" in cuebook("undo", "--change", 2, status=1).err


def test_status_diff_and_restore(cuebook, database):
    start(cuebook, database)
    assert cuebook.json("status", "main")["same"]
    grade(cuebook, "main", "we show", 3)
    cuebook("phrase", "edit", "main", "our aim", "--pattern", "Our Aim", "--note", "later")
    cuebook("phrase", "remove", "main", "of the")
    cuebook("phrase", "add", "main", "brand new", "--quality", 1)
    cuebook("word-class", "add", "main", "PAPER", "memo")
    status = cuebook.json("status", "main")
    assert [status[key] for key in ("snapshot", "added", "changed", "removed")] == [
        "main@1",
        1,
        2,
        1,
    ]
    assert '~ "we show": quality 2 -> 3' in cuebook("status", "main").out
    cuebook("snapshot", "create", "main")
    diff = cuebook.json("snapshot", "diff", "main@1", "main@latest", "--check", status=1)
    assert (diff["phrases"], diff["word_classes"]) == (status["phrases"], status["word_classes"])
    cuebook("snapshot", "restore", "main@1")
    cuebook("snapshot", "diff", "main@1", "main", "--check")
    held = {p["pattern"]: (p["status"], p["note"]) for p in cuebook.json("phrase", "list", "main")}
    assert (held["brand new"], held["our aim"]) == (("candidate", ""), ("accepted", "later"))
    cuebook("snapshot", "create", "main")
    first, _, third = cuebook.json("snapshot", "list")
    assert first["hash"] == third["hash"]


def test_tags_are_given_moved_and_removed(cuebook):
    start(cuebook)
    cuebook("snapshot", "create", "main")
    cuebook("snapshot", "tag", "main@1", "release")
    assert "--move" in cuebook("snapshot", "tag", "main@2", "release", status=1).err
    cuebook("snapshot", "tag", "main@2", "release", "--move")
    assert [each["tags"] for each in cuebook.json("snapshot", "list")] == [[], ["release"]]
    assert "has no tag" in cuebook("snapshot", "tag", "main@1", "release", "--remove", status=1).err
    cuebook("snapshot", "tag", "main@2", "release", "--remove")
    cuebook("undo", "main")
    assert cuebook.json("snapshot", "show", "main@release")["ref"] == "main@2"


def test_conflicts_are_listed_and_nothing_is_merged(cuebook, database):
    start(cuebook, database)
    cuebook("lexicon", "fork", "main@1", "ann")
    grade(cuebook, "ann", "we show", 0)
    grade(cuebook, "ann", "our aim", 1)
    cuebook("snapshot", "create", "ann")
    grade(cuebook, "main", "we show", 3)
    before = contents(database)
    merge = ("lexicon", "merge", "main", "ann@1")
    [conflict] = cuebook.json(*merge, status=1)["conflicts"]
    assert list(conflict.values()) == ["phrase", "we show", "quality", 2, 3, 0]
    assert "we show" in cuebook(*merge, status=1).out
    assert cuebook.json(*merge, "--prefer", "theirs", "--dry-run")["changed"] == 2
    assert contents(database) == before
    cuebook(*merge, "--prefer", "ours")
    assert qualities(cuebook) == {"we show": 3, "our aim": 1, "of the": 2}
    assert "Nothing to change" in cuebook(*merge).out


def test_each_merge_starts_from_the_last_with_that_fork(cuebook):
    start(cuebook)
    for name, pattern in (("ann", "we show"), ("bo", "our aim")):
        cuebook("lexicon", "fork", "main@1", name)
        grade(cuebook, name, pattern, 0)
        cuebook("snapshot", "create", name)
        assert cuebook.json("lexicon", "merge", "main", f"{name}@1")["bases"] == ["main@1"]
    grade(cuebook, "ann", "we show", 1)
    cuebook("snapshot", "create", "ann")
    assert cuebook.json("lexicon", "merge", "main", "ann@2")["bases"] == ["ann@1"]
    cuebook("snapshot", "create", "main")
    assert cuebook.json("lexicon", "merge", "bo", "main@2")["bases"] == ["bo@1"]
    assert qualities(cuebook, "bo") == {"we show": 1, "our aim": 0, "of the": 2}


def test_unrelated_lexicons_merge_without_a_base_and_unlike_ones_not_at_all(cuebook):
    start(cuebook)
    cuebook("phrase", "add", "own", "own words", "--quality", 1)
    assert "no known snapshot" in cuebook("lexicon", "merge", "own", "main@1").err
    shown = cuebook.json("lexicon", "show", "own")
    assert (shown["accepted"], shown["seen_documents"], shown["merged"]) == (4, 1, ["main@1"])
    cuebook("lexicon", "create", "de", "--language", "de")
    assert "language de" in cuebook("lexicon", "merge", "de", "main@1", status=1).err
    assert "language de" in cuebook("snapshot", "restore", "main@1", "--into", "de", status=1).err


@pytest.fixture
def outside(monkeypatch):
    """A snapshot that no store holds, known only as the latest."""
    phrases = (Phrase("we @SAY", 2),)
    snapshot = Snapshot("shipped", 0, phrases, {"SAY": ("say",)}, default_scheme(), seen=(SEEN,))
    monkeypatch.setattr(snapshots, "starter_number", {"shipped@latest": 0}.get)
    monkeypatch.setattr(snapshots, "starter_snapshot", lambda number: snapshot)
    return snapshot


def test_a_snapshot_from_outside_is_shown_compared_forked_and_a_base(cuebook, outside):
    cuebook("snapshot", "show", "shipped@latest")
    cuebook("snapshot", "diff", "shipped@latest", "shipped@latest", "--check")
    for name in ("ann", "bo"):
        cuebook("lexicon", "fork", "shipped@latest", name)
    assert cuebook.json("snapshot", "create", "ann")["hash"] == outside.hash
    assert cuebook.json("snapshot", "show", "ann@1")["seen_documents"] == 1
    grade(cuebook, "bo", "we @SAY", 3)
    assert cuebook.json("lexicon", "merge", "bo", "ann@1")["bases"] == ["shipped@0"]
    assert "takes no tag" in cuebook("snapshot", "tag", "shipped@latest", "x", status=1).err
    assert "--into" in cuebook("snapshot", "restore", "shipped@latest", status=1).err
    assert cuebook.json("snapshot", "restore", "shipped@latest", "--into", "bo")["changed"] == 1


def test_runs_are_listed_shown_and_withdrawn(cuebook):
    start(cuebook)
    cuebook("phrase", "reject", "main", "of the")
    assert cuebook.json("runs", "show", 1)["statuses"] == {"accepted": 2, "rejected": 1}
    assert "contrast" in cuebook("runs", "show", 1).out
    done = cuebook.json("runs", "withdraw", 1)
    assert (done["removed"], done["kept"], done["still_seen"]) == (2, 1, 1)
    assert "withdrawn" in cuebook("runs", "list", "main").out
    assert "already" in cuebook("runs", "withdraw", 1, status=1).err
    cuebook("undo", "main")
    assert [run["state"] for run in cuebook.json("runs", "list")] == ["accepted"]
    assert len(qualities(cuebook)) == 2

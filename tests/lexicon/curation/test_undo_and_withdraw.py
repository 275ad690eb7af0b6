"""Withdrawing runs and undoing changes: what goes back, and which documents stay seen."""

from dataclasses import replace

import pytest

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.curation import clusters as regrouping
from cuebook.lexicon.curation import forks
from cuebook.lexicon.curation.selection import edit_phrases
from cuebook.lexicon.curation.undo import last_undoable, undo
from cuebook.lexicon.curation.withdraw import withdraw_run
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.store import clusters, lexicons, phrases, runs, snapshots
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.log.history import record_event
from support.runs import SEEN, make_run

OTHER = Fingerprint("b" * 64, b"", "second")


class Bench:
    def __init__(self, store, name="main"):
        self.store, self.name = store, name

    def do(self, work):
        with self.store.writing("test") as db:
            work(db, lexicons.ensure_lexicon(db, self.name))
            return db.recorded

    def run(self, patterns, accept=False, **fields):
        return self.do(
            lambda db, _: runs.save_run(db, self.name, make_run(*patterns, **fields), accept)
        )

    def edit(self, pattern, /, **values):
        return self.do(
            lambda db, lexicon: edit_phrases(
                db, lexicon, [phrases.get_phrase(db, lexicon, pattern)], Edit(**values)
            )
        )

    def withdraw(self, run):
        return self.do(lambda db, _: withdraw_run(db, run))

    def undo(self, changeset):
        return self.do(lambda db, _: undo(db, changeset))

    def state(self):
        with self.store.reading() as db:
            lexicon = lexicons.get_lexicon(db, self.name)
            held = {
                p.id: replace(p, version=0, cluster=None) for p in phrases.list_phrases(db, lexicon)
            }
            found = clusters.list_clusters(db, lexicon)
            return {
                "phrases": {stored.phrase.pattern: stored for stored in held.values()},
                "clusters": sorted([held[m].phrase.pattern for m in c.members] for c in found),
                "words": lexicons.load_word_classes(db, lexicon),
                "seen": lexicons.lexicon_seen(db, lexicon),
            }


@pytest.fixture
def bench(tmp_path):
    return Bench(Store(tmp_path / "s.db"))


def test_withdrawing_a_later_run_gives_back_the_earlier_ones_lexicon(store):
    bench = Bench(store)
    bench.run("abc", clusters=["abc"], word_classes={"PAPER": ("paper",)})
    before = bench.state()
    later = {"quality": 0, "class_": "BACK", "word_classes": {"PAPER": ("memo",)}, "seen": (OTHER,)}
    bench.run("cdb", accept=True, clusters=["cd"], **later)
    bench.withdraw(2)
    assert bench.state() == before


def test_withdrawing_an_earlier_run_leaves_the_later_ones(bench):
    bench.run("ab", accept=True)
    bench.run("bc", quality=0, seen=(OTHER,))
    bench.withdraw(1)
    state = bench.state()
    held = {
        name: (s.phrase.quality, s.phrase.status, s.run) for name, s in state["phrases"].items()
    }
    assert held == {"b": (0, "candidate", 2), "c": (0, "candidate", 2)}
    assert state["seen"] == (OTHER,)


def test_every_kind_of_decision_outlives_its_run(bench):
    bench.run("abcdefgh")
    bench.edit("a", status="rejected")
    bench.edit("b", quality=0)
    bench.edit("c", note="look again")
    bench.edit("d", pattern="z")
    bench.do(lambda db, lexicon: regrouping.merge_clusters(db, lexicon, ["e", "f"]))
    bench.undo(bench.edit("g", status="accepted"))
    bench.run("z")
    bench.withdraw(1)
    bench.withdraw(2)
    state = bench.state()
    assert ("".join(state["phrases"]), state["seen"]) == ("abcefz", (SEEN,))


def test_a_forked_phrase_gets_back_the_values_that_it_came_with(bench):
    bench.run("ab", accept=True)
    bench.do(lambda db, _: forks.fork_lexicon(db, "fork", snapshots.create_snapshot(db, "main")))
    fork = Bench(bench.store, "fork")
    before = fork.state()
    fork.run("ac", quality=0, seen=(SEEN, OTHER))
    fork.run("ac", quality=1, seen=(OTHER,))
    fork.withdraw(2)
    fork.withdraw(3)
    assert fork.state() == before


def test_restoring_gives_the_old_hash_unless_a_phrase_needs_a_later_pair(bench):
    wider = replace(default_scheme(), pairs=(*default_scheme().pairs, ("TOPI", "RESU")))

    def restore(db, lexicon):
        old = snapshots.load_snapshot(db, "main@1")
        forks.restore_snapshot(db, lexicon, old)
        hashes.append(snapshots.create_snapshot(db, "main").hash == old.hash)

    hashes = []
    bench.run("a", accept=True)
    bench.do(lambda db, _: snapshots.create_snapshot(db, "main"))
    bench.run("ab", class_="TOPI-RESU", scheme=wider)
    bench.do(restore)
    bench.run("b")
    bench.do(restore)
    assert hashes == [False, True]
    bench.withdraw(3)
    assert bench.state()["phrases"]["b"].phrase.class_ == "TOPI-RESU"


def test_documents_stay_seen_while_anything_may_rest_on_them(bench):
    first, second = bench.run("a"), bench.run("b")
    redo = bench.undo(first)
    assert bench.state()["seen"] == (SEEN,)
    bench.undo(redo)
    redo = bench.undo(second)
    bench.undo(first)
    assert bench.state()["seen"] == ()
    bench.undo(redo)
    assert (list(bench.state()["phrases"]), bench.state()["seen"]) == (["b"], (SEEN,))


def test_what_a_person_was_shown_is_never_undone(bench):
    run = bench.run("a")
    with bench.store.writing("kwic") as db:
        lexicons.add_seen(db, lexicons.get_lexicon(db, "main"), [OTHER])
        record_event(db, "consulted", "main", {})
        shown = db.recorded
    with pytest.raises(RefusedError, match="cannot be undone"):
        bench.undo(shown)
    with bench.store.writing("test") as db:
        assert last_undoable(db, lexicons.get_lexicon(db, "main")).stamp.changeset == run
    bench.undo(run)
    assert OTHER in bench.state()["seen"]


def test_a_restore_that_only_brings_documents_is_the_next_to_be_undone(bench):
    bench.run("a")
    bench.do(lambda db, _: snapshots.create_snapshot(db, "main"))
    other = Bench(bench.store, "other")
    other.run("b", seen=())
    restored = other.do(
        lambda db, lexicon: forks.restore_snapshot(
            db, lexicon, snapshots.load_snapshot(db, "main@1")
        )
    )
    with bench.store.writing("test") as db:
        assert last_undoable(db, lexicons.get_lexicon(db, "other")).stamp.changeset == restored

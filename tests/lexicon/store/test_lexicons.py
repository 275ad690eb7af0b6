"""Phrases, clusters, runs and the log."""

from dataclasses import replace

import pytest

from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.runs import Cluster
from cuebook.lexicon.store import clusters, lexicons, phrases, runs
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.log import history
from cuebook.lexicon.store.log.changes import apply_changes
from cuebook.lexicon.store.phrases import PhraseFilter
from support.runs import EVIDENCE, SEEN, make_run


def main(db):
    return lexicons.ensure_lexicon(db, "main")


def edit(db, pattern, /, **values):
    stored = phrases.get_phrase(db, main(db), pattern)
    phrases.update_phrases(db, main(db), [(stored, replace(stored.phrase, **values))])


def listed(db, **conditions):
    return [
        p.phrase.pattern for p in phrases.list_phrases(db, main(db), PhraseFilter(**conditions))
    ]


def groups(db):
    named = {p.id: p.phrase.pattern for p in phrases.list_phrases(db, main(db))}
    return [[named[m] for m in each.members] for each in clusters.list_clusters(db, main(db))]


def everything(db):
    lexicon = main(db)
    return (
        lexicon,
        [replace(p, version=0) for p in phrases.list_phrases(db, lexicon)],
        clusters.list_clusters(db, lexicon),
        lexicons.load_word_classes(db, lexicon),
        lexicons.lexicon_seen(db, lexicon),
        [run.id for run in runs.list_runs(db) if not run.withdrawn],
    )


def undo(db, changeset):
    made = [each.change for each in history.list_changes(db, changeset=changeset)]
    apply_changes(db, main(db).id, [c.reversed() for c in reversed(made) if c.reversible])
    history.mark_as_undo(db, changeset)


def test_a_phrase_is_kept_as_written_and_is_unique_however_spelt(store):
    with store.writing("test") as db:
        phrases.add_phrases(db, main(db), [Phrase("In this  paper", 2, "solu"), Phrase("other")])
        assert phrases.get_phrase(db, main(db), "in THIS paper").phrase == Phrase(
            "In this  paper", 2, "SOLU"
        )
    for new in (["in this paper"], ["twice", "Twice"]):
        with pytest.raises(RefusedError), store.writing("test") as db:
            phrases.add_phrases(db, main(db), map(Phrase, new))
    with pytest.raises(RefusedError, match="already has"), store.writing("test") as db:
        edit(db, "other", pattern="in this paper")
    for bad in (Phrase("a", 4), Phrase("a", 1, "OTHER"), Phrase("(a"), Phrase("a", status="x")):
        with pytest.raises(InputError), store.writing("test") as db:
            phrases.add_phrases(db, main(db), [bad])


def test_filters_order_and_pages(store):
    with store.writing("test") as db:
        phrases.add_phrases(db, main(db), [Phrase("Über alles", 3), Phrase("100 % sure", -1)])
        runs.save_run(db, "main", make_run("zeta", "Beta", "alpha", clusters=[["zeta", "alpha"]]))
        assert listed(db) == ["100 % sure", "alpha", "Beta", "zeta", "Über alles"]
        assert listed(db, text="üBER") == ["Über alles"]
        assert listed(db, text="%") == listed(db, qualities=[-1]) == ["100 % sure"]
        assert listed(db, text="\0") == listed(db, run=10**30) == []
        mined = ["alpha", "Beta", "zeta"]
        assert listed(db, run=1) == listed(db, classes=["solu"]) == mined
        assert listed(db, statuses=["candidate"], cluster=1) == ["alpha", "zeta"]
        page = phrases.list_phrases(db, main(db), order="score", limit=2, offset=2)
        assert [p.phrase.pattern for p in page] == ["alpha", "100 % sure"]


def test_a_stale_edit_is_refused(store):
    with store.writing("test") as db:
        [mine] = phrases.add_phrases(db, main(db), [Phrase("we show", 1)])
    with store.writing("test", author="colleague") as db:
        edit(db, "we show", quality=3)
    with pytest.raises(StaleError, match="we show"), store.writing("test") as db:
        phrases.update_phrases(db, main(db), [(mine, replace(mine.phrase, quality=2))])
    with pytest.raises(StaleError), store.writing("test") as db:
        phrases.remove_phrases(db, main(db), [mine])
    with pytest.raises(StaleError), store.writing("test") as db:
        undo(db, 1)
    with store.reading() as db:
        last = history.list_changes(db, kind="phrase", subject=str(mine.id))[-1]
    assert last.stamp.author == "colleague"
    assert (last.change.old["quality"], last.change.new["quality"]) == (1, 3)


def test_a_run_is_kept_whole(store):
    run = make_run("we show", "we showed", "we ~show")
    run = replace(run, clusters=(Cluster(("we show", "we showed"), EVIDENCE, "we ~show"),))
    with store.writing("acquire") as db:
        assert runs.save_run(db, "main", run) == runs.SavedRun(1, added=3, rejected=0)
    with store.reading() as db:
        assert runs.load_run(db, 1) == run
        [info] = runs.list_runs(db, main(db))
        assert (info.lexicon, info.documents, info.totals) == ("main", 1, run.totals)
        head = phrases.get_phrase(db, main(db), "we show")
        assert (head.run, head.score, head.phrase.status) == (1, 100, "candidate")
        assert runs.phrase_evidence(db, [head.id]) == {head.id: EVIDENCE}
        [cluster] = clusters.list_clusters(db, main(db))
        assert (cluster.id, cluster.members[0], cluster.evidence) == (
            head.cluster,
            head.id,
            EVIDENCE,
        )
        assert cluster.proposal == phrases.get_phrase(db, main(db), "we ~show").id


def test_people_outrank_runs(store):
    names = ("graded", "classed", "rejected", "reopened", "untouched")
    with store.writing("test") as db:
        runs.save_run(db, "main", make_run(*names))
        edit(db, "graded", quality=0, quality_by="person", note="mine")
        edit(db, "classed", class_="BACK", class_by="person")
        edit(db, "rejected", status="rejected", status_by="person")
        edit(db, "reopened", status_by="person")
        phrases.add_phrases(db, main(db), [Phrase("Own", 1, "TOPI")])
        lexicons.set_word_classes(db, main(db), {"PAPER": ["memo"]})
    word_classes = {"PAPER": ("paper",), "FRESH": ("novel",)}
    later = make_run(*names, "own", quality=3, class_="RESU", word_classes=word_classes)
    with store.writing("test") as db:
        assert runs.save_run(db, "main", later, accept=True) == runs.SavedRun(2, 0, 1)
        held = [p.phrase for p in phrases.list_phrases(db, main(db))]
        defined = lexicons.load_word_classes(db, main(db))
    assert [(p.pattern, p.quality, p.class_, p.status, p.status_by, p.note) for p in held] == [
        ("classed", 3, "BACK", "accepted", "run", ""),
        ("graded", 0, "RESU", "accepted", "run", "mine"),
        ("Own", 1, "TOPI", "accepted", "person", ""),
        ("rejected", 2, "SOLU", "rejected", "person", ""),
        ("reopened", 3, "RESU", "candidate", "person", ""),
        ("untouched", 3, "RESU", "accepted", "run", ""),
    ]
    assert (defined["PAPER"], defined["FRESH"]) == (("memo",), ("novel",))


def test_a_run_does_not_revive_a_rejected_phrase_that_was_reworded(store):
    with store.writing("test") as db:
        runs.save_run(db, "main", make_run("we show"))
        edit(db, "we show", pattern="We  Show", status="rejected", status_by="person")
        runs.save_run(db, "main", make_run("we show", "WE SHOW"), accept=True)
        assert listed(db) == listed(db, statuses=["rejected"]) == ["We  Show"]


def test_a_run_may_add_pairs_but_no_other_roles_language_or_meaning(store):
    first = Scheme("own", ("A", "B", "C"), (("A", "B"),))
    second = Scheme("other", ("C", "B", "A"), (("B", "A"), ("C", "A")))
    with store.writing("test") as db:
        runs.save_run(db, "main", make_run("one", class_="C", scheme=first))
        runs.save_run(db, "main", make_run("two", class_="B-A", scheme=second))
        assert main(db).scheme.pairs == (("A", "B"), ("C", "A"))
        assert listed(db, classes=["A-B"]) == ["two"]
    for other in ({"scheme": default_scheme()}, {"language": "de"}, {"quality_meaning": "class"}):
        with pytest.raises(RefusedError, match="another lexicon"), store.writing("test") as db:
            runs.save_run(db, "main", replace(make_run(scheme=first), **other))
    with pytest.raises(RefusedError, match="lose the class A-B"), store.writing("test") as db:
        lexicons.update_lexicon(db, replace(main(db), scheme=replace(first, pairs=())))


def test_later_clusters_replace_a_runs_and_go_round_a_persons(store):
    with store.writing("test") as db:
        runs.save_run(db, "main", make_run(*"abcdefg", clusters=["abc", "de", "fg"]))
        alone = phrases.get_phrase(db, main(db), "a")
        clusters.add_clusters(db, main(db), [clusters.StoredCluster((alone.id,))])
        assert groups(db) == [["b", "c"], ["d", "e"], ["f", "g"], ["a"]]
        runs.save_run(db, "main", make_run(*"abcdefg", clusters=["abcd", "gf"]))
        assert groups(db) == [["g", "f"], ["a"], ["b", "c", "d"]]
        assert [c.evidence for c in clusters.list_clusters(db, main(db))] == [EVIDENCE, None, None]


def test_the_log_is_enough_to_undo_everything(store):
    scheme = replace(default_scheme(), pairs=(*default_scheme().pairs, ("TOPI", "RESU")))
    later = make_run(
        *"bcd",
        class_="TOPI-RESU",
        clusters=["cd"],
        scheme=scheme,
        word_classes={"FRESH": ("novel",)},
        seen=(Fingerprint("b" * 64, b""),),
    )
    steps = [
        lambda db: runs.save_run(db, "main", make_run(*"abc", clusters=["abc"])),
        lambda db: (edit(db, "a", quality=0), edit(db, "a", pattern="aa", note="renamed")),
        lambda db: runs.save_run(db, "main", later, accept=True),
        lambda db: lexicons.set_word_classes(db, main(db), {"PAPER": None, "OWN": ["x"]}),
        lambda db: phrases.remove_phrases(db, main(db), [phrases.get_phrase(db, main(db), "c")]),
    ]
    before = []
    for step in steps:
        with store.writing("test") as db:
            state = everything(db)
            step(db)
            assert everything(db) != state
            before.append((db.changeset(), state))
    with store.reading() as db:
        assert lexicons.lexicon_seen(db, main(db)) == (SEEN, *later.seen)
    for changeset, state in reversed(before):
        with store.writing("undo") as db:
            undo(db, changeset)
            assert everything(db) == state
    with store.reading() as db:
        assert [c.undoes for c in history.list_changesets(db, main(db).id, 3)] == [1, 2, 3]

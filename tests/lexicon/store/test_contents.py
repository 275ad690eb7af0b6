"""Corpora, snapshots, models and events come back as they went in."""

from dataclasses import replace

import pytest

from cuebook.corpus.documents import Alignment, Corpus, Document, Mark, Section, Sentence
from cuebook.corpus.errors import InputError, NotFoundError, RefusedError
from cuebook.corpus.fingerprints import Fingerprint, fingerprint
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store import lexicons, models, phrases, runs, snapshots
from cuebook.lexicon.store.db.errors import StoreError
from cuebook.lexicon.store.documents import corpora
from cuebook.lexicon.store.log import history
from support.runs import SEEN, make_run

AWKWARD = "nul\0 lone\udc80 \ud83d\ude00 \ufdd00041 '; DROP TABLE phrases; %s :x \\N\t\r\n😀"
PAPER = Document(
    AWKWARD,
    (
        Sentence(
            "As Lee shows, it works.", ("SOLU", "RESU"), True, False, 1, 2, (Mark(3, 6, "REF"),)
        ),
        Sentence(AWKWARD, aligned=True),
    ),
    AWKWARD,
    (Sentence("It works."),),
    (Section("Method"), Section(AWKWARD, 2)),
    (Alignment(0, 1, "run", 0.1 + 0.2),),
    "train",
)
NOTE = Document("note", (Sentence("Another text altogether."),), split="test")


def test_a_corpus_loses_nothing_and_ignores_the_order_of_adding(store):
    corpus = Corpus("one", (PAPER, NOTE), default_scheme(), "de")
    with store.writing("test") as db:
        corpora.save_documents(db, corpus)
        for document in (NOTE, PAPER):
            corpora.save_documents(db, replace(corpus, name="two", documents=(document,)))
    with store.reading() as db:
        one, two = (corpora.load_corpus(db, name) for name in corpora.corpus_names(db))
        assert one == replace(two, name="one") == corpus.with_documents(one.documents)
        assert set(one.documents) == {PAPER, NOTE}
        assert corpora.load_corpus(db, "one", "test").documents == (NOTE,)
        assert corpora.corpus_fingerprints(db, "one") == tuple(map(fingerprint, one.documents))
    corrected = replace(PAPER, alignments=())
    with store.writing("test") as db:
        corpora.save_documents(db, corpus.with_documents([corrected]), removed=["note"])
        assert corpora.load_corpus(db, "one").documents == (corrected,)
        assert corpora.load_corpus(db, "two") == two


def test_bare_patterns_come_back_as_written_in_order_of_id(store):
    written = ["we show", "odd \ufdd00041 sign", "a note"]
    with store.writing("test") as db:
        lexicon = lexicons.create_lexicon(db, "main")
        first, *_ = phrases.add_phrases(db, lexicon, map(Phrase, written))
        phrases.update_phrases(db, lexicon, [(first, replace(first.phrase, quality=2))])
        assert list(phrases.list_patterns(db, lexicon).items()) == list(enumerate(written, 1))


def test_a_snapshot_holds_accepted_phrases_and_outlasts_edits(store):
    with store.writing("test", author=AWKWARD) as db:
        runs.save_run(db, "main", make_run("undecided"))
        lexicon = lexicons.get_lexicon(db, "main")
        own = (Phrase("We show", 3, "SOLU", note=AWKWARD), Phrase("thanks", -1, origin="imported"))
        added = phrases.add_phrases(db, lexicon, reversed(own))
        first = snapshots.create_snapshot(db, "main", "v1")
    with store.writing("test") as db:
        phrases.remove_phrases(db, lexicon, added)
        lexicons.add_seen(db, lexicon, [Fingerprint("b" * 64, b"")])
        lexicons.set_word_classes(db, lexicon, {"PAPER": None})
        second = snapshots.create_snapshot(db, "main")
    with store.reading() as db:
        assert (
            snapshots.load_snapshot(db, "main@1") == snapshots.load_snapshot(db, "main@v1") == first
        )
        assert snapshots.load_snapshot(db, "main@latest") == second
        assert snapshots.find_snapshot(db, "main@1").stamp.author == AWKWARD
        for ref in ("main@3", "main@v2", "other@1", "main@" + "9" * 30, "\0@\udc80"):
            with pytest.raises(NotFoundError):
                snapshots.find_snapshot(db, ref)
    assert (first.phrases, first.seen, len(second.seen)) == (own, (SEEN,), 2)
    assert second.phrases == ()


def test_a_snapshot_from_elsewhere_keeps_its_hash_rules_and_parent(store):
    foreign = Snapshot("far", 7, (Phrase("b"), Phrase("a")), {}, default_scheme(), rules=0)
    parent = lexicons.Parent(foreign.ref, foreign.hash)
    with store.writing("test") as db:
        snapshots.save_snapshot(db, lexicons.create_lexicon(db, "near", parent=parent), foreign)
        assert snapshots.load_snapshot(db, "near@1") == replace(foreign, lexicon="near", number=1)
        info = snapshots.find_snapshot(db, "near@1")
    assert (info.hash, info.parent) == (foreign.hash, parent)


def test_a_tampered_snapshot_is_noticed(store):
    with store.writing("test") as db:
        runs.save_run(db, "main", make_run("we show"), accept=True)
        snapshots.create_snapshot(db, "main")
    guard = "guard_update" if store.location.path else "guard ON snapshot_phrases"
    with store.connect(write=True) as connection:
        connection.exec_driver_sql(f"DROP TRIGGER snapshot_phrases_{guard}")
        connection.exec_driver_sql("UPDATE snapshot_phrases SET quality = 0")
    with pytest.raises(StoreError, match="hash"), store.reading() as db:
        snapshots.load_snapshot(db, "main@1")


def test_tags(store):
    with store.writing("test") as db:
        lexicons.create_lexicon(db, "main")
        snapshots.create_snapshot(db, "main", "best")
    for tag in ("best", "latest", "7", "", "a@b"):
        with pytest.raises((InputError, RefusedError)), store.writing("test") as db:
            snapshots.create_snapshot(db, "main", tag)
    with store.writing("test") as db:
        assert snapshots.create_snapshot(db, "main").number == 2
        snapshots.tag_snapshot(db, snapshots.find_snapshot(db, "main@2"), "best", move=True)
        assert [info.tags for info in snapshots.list_snapshots(db)] == [(), ("best",)]


def test_models_evaluations_and_events(store):
    info = models.ModelInfo("m", "starter@1", "f" * 64, "linear", "papers", "key", {"c": 0.5})
    model = models.StoredModel(info, (SEEN,), '{"weights": [1.5]}')
    scores = models.StoredEvaluation("starter@1", "f" * 64, "m", "papers", True, {"score": 0.5})
    with store.writing("test") as db:
        models.save_model(db, replace(model, payload="{}"))
        models.save_model(db, model, replace=True)
        models.save_evaluation(db, scores)
        history.record_event(db, "held-out sentences shown", "papers", {"sentences": 4})
    with pytest.raises(RefusedError), store.writing("test") as db:
        models.save_model(db, model)
    with store.reading() as db:
        found = models.find_model(db, "starter@1", "f" * 64, "key")
        stamp = found.info.stamp
        assert found == replace(model, info=replace(info, stamp=stamp))
        assert models.find_model(db, "starter@1", "f" * 64, "other") is None
        assert models.find_model(db, "starter@1", "e" * 64, "key") is None
        assert models.list_evaluations(db, "f" * 64, "papers") == [replace(scores, stamp=stamp)]
        assert models.list_evaluations(db, corpus="other") == []
        assert [event.details for event in history.list_events(db, subject="papers")] == [
            {"sentences": 4}
        ]

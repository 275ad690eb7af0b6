from dataclasses import replace

import pytest

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.labels.decisions import Label
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.documents import labels
from cuebook.lexicon.store.documents.corpora import corpus_info, save_documents
from cuebook.lexicon.store.integrity import check_store
from cuebook.workflows.labelling.roles import set_roles
from support.unlabelled import OPENINGS, fill, give, labelled, stored, text_of


@pytest.fixture
def local(tmp_path):
    store = fill(Store(tmp_path / "cuebook.db"), documents=4)
    set_roles(store, "cases", OPENINGS)
    return store


def undo(store, change):
    with store.writing("undo") as db:
        labels.undo_labels(db, change)
        return db.recorded


def counts(store):
    sentence = labelled(store).get(text_of(0, 0))
    return sentence and (sentence.roles, sentence.basis)


def test_the_label_that_counts_follows_decisions_and_undos(store):
    set_roles(fill(store, documents=4), "cases", OPENINGS)
    before = stored(store)
    made = [give(store, "ann", "Ruling", mode="phrase")]
    assert counts(store) == (("Ruling",), "phrase")
    made += [give(store, "ann", "Argument"), give(store, "bob", "Facts", mode="second")]
    assert counts(store) == (("Argument",), "read")
    made.append(give(store, "ann", gold=True))
    assert counts(store) == ((), "read")
    with store.reading() as db:
        assert corpus_info(db, "cases").documents[0].gold == 1
    made.append(give(store, "cat", "Facts", "Ruling", mode="final"))
    assert counts(store) == (("Facts", "Ruling"), "read")

    for index in (4, 1, 3):
        undo(store, made[index])
    assert counts(store) == (("Facts",), "read")
    undo(store, made[2])
    last = undo(store, made[0])
    assert stored(store) == before
    undo(store, last)
    assert counts(store) == (("Ruling",), "phrase")
    with store.reading() as db:
        assert not check_store(db)
    with pytest.raises(RefusedError, match="has been undone"):
        undo(store, made[2])


def test_an_imported_label_counts_until_a_final_one_and_is_back_after_its_undo(local):
    corpus = stored(local)
    document = next(d for d in corpus.documents if d.name == "case-0")
    first = replace(document.sentences[0], roles=("Facts",), chosen=True)
    with local.writing("corpus add") as db:
        changed = replace(document, sentences=(first, *document.sentences[1:]))
        save_documents(db, corpus.with_documents([changed]))
    give(local, "ann", "Ruling", mode="second")
    assert labelled(local)[first.text] == first
    final = give(local, "ann", "Ruling", mode="final")
    assert counts(local) == (("Ruling",), "read")
    undo(local, final)
    assert labelled(local)[first.text] == first


def test_what_would_spoil_the_corpus_is_refused(local):
    for mode in ("queue", "phrase"):
        with pytest.raises(RefusedError, match="held out"):
            give(local, "ann", "Facts", mode=mode, at=(3, 0))
    with pytest.raises(RefusedError, match="no role Statute"):
        give(local, "ann", "Statute")
    with pytest.raises(StaleError), local.writing("label") as db:
        labels.save_labels(db, "cases", [Label("case-0", 0, "Other.", ("Facts",))], mode="queue")
    assert not labelled(local)

    change = give(local, "ann", "Facts")
    with pytest.raises(RefusedError, match="cannot be dropped"):
        set_roles(local, "cases", drop=["facts"])
    undone = undo(local, change)
    assert set_roles(local, "cases", drop=["facts"]).roles == ("Argument", "Ruling")
    with pytest.raises(RefusedError, match="no role Facts"):
        undo(local, undone)

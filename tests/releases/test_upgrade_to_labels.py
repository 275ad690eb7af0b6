"""A store of release 0.1.0, which had no table of labels, on both databases."""

from cuebook.corpus.labels.decisions import Label
from cuebook.lexicon.store.documents import labels
from cuebook.lexicon.store.documents.corpora import corpus_names, load_corpus
from cuebook.lexicon.store.integrity import check_store
from support.released import released_store


def test_a_released_corpus_takes_a_label_and_is_as_it_was_after_the_undo(store, tmp_path):
    with released_store(store, tmp_path).writing("label") as db:
        name = corpus_names(db)[0]
        before = load_corpus(db, name)
        document = before.part("train").documents[0]
        label = Label(document.name, 0, document.sentences[0].text, before.scheme.roles[:3])
        labels.save_labels(db, name, [label], mode="final")
        assert load_corpus(db, name, "train").documents[0].sentences[0].roles == label.roles
        change = db.recorded
    with store.writing("undo") as db:
        labels.undo_labels(db, change)
        assert load_corpus(db, name) == before and not check_store(db)
        if not store.location.path:
            granted = "SELECT has_table_privilege('public', 'labels', 'SELECT')"
            assert db.connection.exec_driver_sql(granted).scalar()

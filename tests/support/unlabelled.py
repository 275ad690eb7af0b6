"""A small corpus without labels, whose true roles can be told from the wording."""

import csv
from pathlib import Path

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.decisions import Label
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.store.documents.corpora import load_corpus, save_documents
from cuebook.lexicon.store.documents.labels import save_labels

OPENINGS = {
    "Facts": "It happened that",
    "Argument": "Counsel contended that",
    "Ruling": "We therefore order that",
}


def text_of(document, index):
    opening = list(OPENINGS.values())[index % 3]
    return f"{opening} plot p{document}x{index} went to heir h{index}y{document} in part."


def true_role(text):
    return next(role for role, opening in OPENINGS.items() if text.startswith(opening))


def fill(store, documents=10):
    """Documents of twelve sentences, of which the last two are held out."""
    made = [
        Document(
            f"case-{number}",
            tuple(Sentence(text_of(number, index)) for index in range(12)),
            split="test" if number >= documents - 2 else "train",
        )
        for number in range(documents)
    ]
    with store.writing("corpus add") as db:
        save_documents(db, Corpus("cases", tuple(made), default_scheme()))
    return store


def give(store, author, *roles, mode="queue", at=(0, 0), gold=False):
    """Label one sentence, and return the number of the change."""
    with store.writing("label", author) as db:
        label = Label(f"case-{at[0]}", at[1], text_of(*at), roles, gold)
        save_labels(db, "cases", [label], mode=mode)
        return db.recorded


def stored(store):
    with store.reading() as db:
        return load_corpus(db, "cases")


def labelled(store):
    """The sentences that have a label, by text."""
    sentences = (s for document in stored(store).documents for s in document.sentences)
    return {s.text: s for s in sentences if s.roles or s.basis}


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, delimiter=",", encoding="utf-8"):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def answer(path):
    """Fill in a sheet with the true roles, and return its rows."""
    rows = [{**row, "label": true_role(row["text"])} for row in read_rows(path)]
    write_rows(path, rows)
    return rows

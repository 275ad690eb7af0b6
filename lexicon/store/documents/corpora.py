"""Corpora. A document is one row, with its sentences as compact JSON, so that loading is fast."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from cuebook.corpus.discourse.trees import Discourse
from cuebook.corpus.documents import (
    Alignment,
    Corpus,
    Document,
    LeftOut,
    Mark,
    Section,
    Sentence,
    Split,
)
from cuebook.corpus.fingerprints import (
    Fingerprint,
    fingerprint,
    is_outdated,
    pack_details,
    unpack_details,
)
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.store.db.tables import corpora, documents
from cuebook.lexicon.store.db.transactions import Transaction, batches
from cuebook.lexicon.store.names import check_name, not_found

# By text, so that neither the order of files nor their names has any effect.
_ORDER = (documents.c.digest, documents.c.name, documents.c.id)
_STREAMED = 100


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """A stored document, without its text. `id` is new each time that it is saved.

    One that is left out of training has no split, and `resembles` names a test document.
    """

    id: int
    name: str
    title: str
    split: Split | None
    sentences: int
    gold: int
    roles: Mapping[str, int]
    resembles: str | None = None


@dataclass(frozen=True)
class CorpusInfo:
    """A stored corpus, without its text. Documents are in order of name."""

    name: str
    scheme: Scheme
    language: str
    documents: tuple[DocumentInfo, ...]


def corpus_names(db: Transaction) -> list[str]:
    return list(db.connection.scalars(select(corpora.c.name).order_by(corpora.c.name)))


def corpus_info(db: Transaction, name: str) -> CorpusInfo:
    corpus = corpus_row(db, name)
    columns = documents.c["id", "name", "title", "split", "sentences", "gold", "roles"]
    query = select(*columns).where(*_within(corpus)).order_by(documents.c.name, documents.c.id)
    left_out = _left_out(db, corpus)
    listed = tuple(
        replace(DocumentInfo(*row), resembles=left_out.get(row.id))
        for row in db.connection.execute(query).all()
    )
    return CorpusInfo(name, Scheme.from_json(corpus.scheme), corpus.language, listed)


def load_corpus(db: Transaction, name: str, split: Split | None = None) -> Corpus:
    """Read a corpus from the store, or only its `train` or `test` split.

    `db` comes from `Store.reading()`. The documents are in the order of their digests.
    """
    corpus = corpus_row(db, name)
    query = select(*documents.c["name", "title", "split", "content"]).where(*_within(corpus, split))
    loaded, left_out = [], []
    for row in db.connection.execute(query.order_by(*_ORDER)):
        if "resembles" in (content := row.content):
            left_out.append(LeftOut(_document(row), content["resembles"]))
        else:
            loaded.append(_document(row))
    scheme = Scheme.from_json(corpus.scheme)
    return Corpus(name, tuple(loaded), scheme, corpus.language, tuple(left_out))


def stream_documents(db: Transaction, name: str, split: Split | None = None) -> Iterator[Document]:
    """A corpus's documents in order of name, left-out ones too, loading a few at a time."""
    query = select(*documents.c["name", "title", "split", "content"])
    query = query.where(*_within(corpus_row(db, name), split))
    # Sorted here, since databases differ in how they order text.
    named = db.connection.execute(query.with_only_columns(documents.c.name, documents.c.id))
    ids = [id_ for _, id_ in sorted(map(tuple, named))]
    for start in range(0, len(ids), _STREAMED):
        some = ids[start : start + _STREAMED]
        found = query.add_columns(documents.c.id).where(documents.c.id.in_(some))
        rows = {row.id: row for row in db.connection.execute(found)}
        yield from (_document(rows[id_]) for id_ in some)


def corpus_fingerprints(
    db: Transaction, name: str, split: Split | None = None
) -> tuple[Fingerprint, ...]:
    """The fingerprints of the documents that `load_corpus` gives, in the same order."""
    corpus = corpus_row(db, name)
    left_out = {} if split else _left_out(db, corpus)
    query = select(*documents.c["digest", "sketch", "name", "id"]).where(*_within(corpus, split))
    rows = [row for row in db.connection.execute(query.order_by(*_ORDER)) if row.id not in left_out]
    # The text is at hand, so a sketch of release 0.1.0 gives way to one that finds more.
    renewed: dict[int, Fingerprint] = {}
    for batch in batches(row.id for row in rows if is_outdated(row.sketch)):
        whole = db.connection.execute(select(documents).where(documents.c.id.in_(batch)))
        renewed |= {row.id: fingerprint(_document(row)) for row in whole}
    return tuple(
        renewed.get(row.id) or unpack_details(row.digest, row.sketch, row.name) for row in rows
    )


def save_documents(db: Transaction, corpus: Corpus, removed: Collection[str] = ()) -> None:
    """Add the documents of `corpus` to the stored one, which takes its scheme and language.

    A document replaces one of the same name, and so does one that is left out. Any others named in
    `removed` are deleted.
    """
    check_name("corpus", corpus.name)
    db.changeset()
    settings = {"scheme": corpus.scheme.to_json(), "language": corpus.language}
    corpus_id = db.connection.scalar(select(corpora.c.id).where(corpora.c.name == corpus.name))
    if corpus_id is None:
        corpus_id = db.new_id(corpora)
        db.insert(corpora, id=corpus_id, name=corpus.name, **settings)
    else:
        db.connection.execute(corpora.update().where(corpora.c.id == corpus_id).values(**settings))
    saved = [*((document, None) for document in corpus.documents), *corpus.left_out]
    leaving = {*removed, *(document.name for document, _ in saved)}
    held = select(documents.c.id, documents.c.name).where(documents.c.corpus_id == corpus_id)
    for batch in batches(row.id for row in db.connection.execute(held) if row.name in leaving):
        db.connection.execute(documents.delete().where(documents.c.id.in_(batch)))
    numbered = zip(db.new_ids(documents, len(saved)), saved, strict=True)
    db.insert_rows(documents, ((id_, corpus_id, *_columns(*each)) for id_, each in numbered))


def load_document(db: Transaction, corpus: str, name: str) -> Document | None:
    query = select(documents).where(*_within(corpus_row(db, corpus)), documents.c.name == name)
    row = db.connection.execute(query).first()
    return None if row is None else _document(row)


def update_document(db: Transaction, corpus: str, document: Document) -> None:
    """Save other labels for the sentences of a stored document, whose text is the same."""
    named = (*_within(corpus_row(db, corpus)), documents.c.name == document.name)
    content = db.connection.execute(select(documents.c.content).where(*named)).scalar_one()
    sentences = document.sentences
    values = {
        "id": db.new_id(documents),
        "gold": sum(sentence.gold for sentence in sentences),
        "roles": Counter(role for sentence in sentences for role in sentence.roles),
        "content": {**content, "sentences": _packed(sentences)},
    }
    db.connection.execute(documents.update().where(*named).values(values))


def corpus_row(db: Transaction, name: str) -> Row[Any]:
    row = db.connection.execute(select(corpora).where(corpora.c.name == name)).first()
    if row is None:
        raise not_found("corpus", name, corpus_names(db), "import one with `cuebook corpus add`")
    return row


def _within(corpus: Row[Any], split: Split | None = None) -> list[ColumnElement[bool]]:
    return [documents.c.corpus_id == corpus.id, *([documents.c.split == split] if split else [])]


def _left_out(db: Transaction, corpus: Row[Any]) -> dict[int, str]:
    """For each left-out document, by id, the name of the one that it resembles."""
    unplaced = (*_within(corpus), documents.c.split.is_(None))
    rows = db.connection.execute(select(documents.c.id, documents.c.content).where(*unplaced))
    return {row.id: row.content["resembles"] for row in rows if "resembles" in row.content}


def _columns(document: Document, resembles: str | None) -> tuple[Any, ...]:
    known, sentences = fingerprint(document), document.sentences
    content: dict[str, Any] = {
        "sentences": _packed(sentences),
        "abstract": _packed(document.abstract),
        "sections": [(section.header, section.depth) for section in document.sections],
        "alignments": [
            (a.abstract, a.sentence, a.set_by, a.similarity) for a in document.alignments
        ],
        "discourse": document.discourse and document.discourse.to_json(),
    }
    if resembles is not None:
        content["resembles"] = resembles
    if document.distinct_from:
        content["distinct_from"] = document.distinct_from
    return (
        document.name,
        document.title,
        document.split,
        known.digest,
        len(sentences),
        sum(sentence.gold for sentence in sentences),
        Counter(role for sentence in sentences for role in sentence.roles),
        pack_details(known),
        content,
    )


def _packed(sentences: Iterable[Sentence]) -> list[tuple[Any, ...]]:
    return [
        (s.text, s.roles, s.chosen, s.aligned, s.section, s.paragraph, s.marks)
        + ((s.basis,) if s.basis else ())
        for s in sentences
    ]


def _unpacked(rows: Iterable[list[Any]]) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(
            text,
            tuple(roles),
            chosen,
            aligned,
            section,
            paragraph,
            tuple(map(Mark._make, marks)) if marks else (),
            *basis,
        )
        for text, roles, chosen, aligned, section, paragraph, marks, *basis in rows
    )


def _document(row: Row[Any]) -> Document:
    content = row.content
    return Document(
        row.name,
        _unpacked(content["sentences"]),
        row.title,
        _unpacked(content["abstract"]),
        tuple(Section(*section) for section in content["sections"]),
        tuple(Alignment(*alignment) for alignment in content["alignments"]),
        row.split,
        Discourse.from_json(content.get("discourse"), len(content["sentences"])),
        tuple(content.get("distinct_from", ())),
    )

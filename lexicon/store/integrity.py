"""Checking that a store is whole."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sqlalchemy import func, inspect, select

from cuebook.corpus.errors import CuebookError
from cuebook.corpus.fingerprints import fingerprint
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents.corpora import corpus_fingerprints, corpus_names, load_corpus
from cuebook.lexicon.store.documents.labels import corpus_scheme, list_decisions
from cuebook.lexicon.store.entries import entry_rows
from cuebook.lexicon.store.lexicons import list_lexicons
from cuebook.lexicon.store.log.change_kinds import KEEPERS, Values
from cuebook.lexicon.store.log.changes import Change
from cuebook.lexicon.store.phrases import list_patterns
from cuebook.lexicon.store.runs import list_runs, load_run
from cuebook.lexicon.store.seen import load_seen, seen_hash
from cuebook.lexicon.store.snapshots import list_snapshots, load_snapshot

_SEALED = tuple(table.name for table in tables.SEALED)
_FROZEN = ("snapshots", "seen_sets", *_SEALED)
_GUARDS = {
    "sqlite": {
        *(f"{table}_guard_{act}" for table in _FROZEN for act in ("insert", "update", "delete")),
        "phrases_guard_insert",
        "phrases_guard_update",
    },
    "postgresql": {
        *(f"{table}_guard" for table in _FROZEN),
        *(f"{table}_guard_insert" for table in _SEALED),
    },
}
_TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": (
        "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') "
        "AND pg_table_is_visible(tgrelid)"
    ),
}
# What reading raises when stored text is no longer what was written.
_UNREADABLE = (CuebookError, ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True, slots=True)
class Problem:
    """`check` is one of the keys of `CHECKS`."""

    check: str
    message: str


def check_store(db: Transaction) -> list[Problem]:
    """Everything that is wrong. Where the structure is, the content is not looked at."""
    problems: list[Problem] = []
    for name, check in CHECKS.items():
        try:
            for message in check(db):
                problems.append(Problem(name, message))
        except _UNREADABLE as error:
            problems.append(Problem(name, f"a stored value cannot be read: {error}"))
        if problems and name == "structure":
            break
    return problems


def count_rows(db: Transaction) -> dict[str, int]:
    return {
        name: db.connection.execute(select(func.count()).select_from(table)).scalar_one()
        for name, table in tables.metadata.tables.items()
    }


def _structure(db: Transaction) -> Iterator[str]:
    if db.connection.dialect.name == "sqlite":
        found = db.connection.exec_driver_sql("PRAGMA integrity_check").scalars().all()
        yield from (" ".join(line.split()) for line in found if line != "ok")
    inspector = inspect(db.connection)
    held = {name: columns for (_, name), columns in inspector.get_multi_columns().items()}
    for name, table in tables.metadata.tables.items():
        if name not in held:
            yield f"the table {name} is missing"
        elif lost := set(table.c.keys()) - {column["name"] for column in held[name]}:
            yield f"the table {name} lacks {', '.join(sorted(lost))}"


def _references(db: Transaction) -> Iterator[str]:
    # PostgreSQL never lets one dangle; other programs open SQLite with foreign keys off.
    if db.connection.dialect.name == "sqlite":
        rows = db.connection.exec_driver_sql("PRAGMA foreign_key_check").all()
        for table, parent in sorted({(row[0], row[2]) for row in rows}):
            yield f"rows of {table} refer to missing rows of {parent}"
    counters = {row.name: row.value for row in db.connection.execute(select(tables.counters))}
    for name, table in tables.metadata.tables.items():
        if "id" in table.c and table is not tables.seen_sets:
            highest = db.connection.scalar(select(func.max(table.c.id))) or 0
            if highest > counters.get(name, 0):
                yield f"{name} holds the id {highest}, which was never given out"


def _guards(db: Transaction) -> Iterator[str]:
    dialect = db.connection.dialect.name
    held = set(db.connection.exec_driver_sql(_TRIGGERS[dialect]).scalars())
    yield from (f"the trigger {name} is missing or off" for name in sorted(_GUARDS[dialect] - held))


def _snapshots(db: Transaction) -> Iterator[str]:
    for info in list_snapshots(db):
        try:
            load_snapshot(db, info.ref)
        except _UNREADABLE:
            yield f"the snapshot {info.ref} no longer matches its hash"


def _seen(db: Transaction) -> Iterator[str]:
    for seen_id in db.connection.scalars(select(tables.seen_sets.c.id)).all():
        if seen_hash(load_seen(db, seen_id)) != seen_id:
            yield f"the record of seen documents {seen_id} no longer matches its hash"


def _log(db: Transaction) -> Iterator[str]:
    """Each lexicon must be as its log leaves it."""
    log = tables.changes.c
    for lexicon in list_lexicons(db):
        for kind, keeper in KEEPERS.items():
            latest = select(func.max(log.id)).where(log.lexicon_id == lexicon.id, log.kind == kind)
            query = select(log.subject, log.new).where(log.id.in_(latest.group_by(log.subject)))
            logged: dict[str, Values | None] = {}
            if kind == "phrase":
                logged = dict.fromkeys(map(str, list_patterns(db, lexicon)))
            elif kind == "entry":
                logged = dict.fromkeys(map(str, entry_rows(db, lexicon, None)))
            logged |= {row.subject: row.new for row in db.connection.execute(query)}
            held = keeper.read(db, lexicon.id, logged.keys())
            for subject, state in logged.items():
                if kind == "lexicon" and state:
                    # Its creation is logged with its first word classes.
                    state = {name: state[name] for name in state if name != "word_classes"}
                if held.get(subject) != state:
                    label = Change(kind, subject, state, held.get(subject)).label
                    yield f"in {lexicon.name}, {label} is not as the log leaves it"
        frozen = select(log.subject).where(log.lexicon_id == lexicon.id, log.kind == "snapshot")
        numbers = {str(info.number) for info in list_snapshots(db, lexicon)}
        for number in sorted(set(db.connection.scalars(frozen)) - numbers):
            yield f"the snapshot {lexicon.name}@{number} is missing"


def _contents(db: Transaction) -> Iterator[str]:
    for name in corpus_names(db):
        documents = load_corpus(db, name).documents
        for document, known in zip(documents, corpus_fingerprints(db, name), strict=True):
            if fingerprint(document).digest != known.digest:
                yield f"the text of {document.name} in the corpus {name} has changed"
        list_decisions(db, name)
        roles = {role for d in documents for sentence in d.sentences for role in sentence.roles}
        for role in sorted(roles - set(corpus_scheme(db, name).roles)):
            yield f"sentences of the corpus {name} have the role {role}, which its scheme lacks"
    for run in list_runs(db):
        if len(load_run(db, run.id).candidates) != run.candidates:
            yield f"run {run.id} has lost candidates"
    for name, payload in db.connection.execute(select(*tables.models.c["name", "payload"])):
        try:
            json.loads(payload)
        except ValueError:
            yield f"the model {name} cannot be read"


CHECKS: dict[str, Callable[[Transaction], Iterator[str]]] = {
    "structure": _structure,
    "references": _references,
    "guards": _guards,
    "snapshots": _snapshots,
    "seen": _seen,
    "log": _log,
    "contents": _contents,
}

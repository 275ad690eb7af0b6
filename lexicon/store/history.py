"""Reading the change log, and the record of events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import exists, select

from cuebook.lexicon.store.changes import Change
from cuebook.lexicon.store.states import Kind
from cuebook.lexicon.store.tables import changes, changesets, events
from cuebook.lexicon.store.transactions import STAMP_COLUMNS, Stamp, Transaction


@dataclass(frozen=True, slots=True)
class Changeset:
    """What one command did. `undoes` is the id of the changeset that it reversed."""

    stamp: Stamp
    command: str
    undoes: int | None


@dataclass(frozen=True, slots=True)
class LoggedChange:
    stamp: Stamp
    lexicon_id: int
    run: int | None
    change: Change


@dataclass(frozen=True, slots=True)
class Event:
    """Something that changed no lexicon but should be known, such as showing held-out text."""

    stamp: Stamp
    kind: str
    subject: str
    details: Mapping[str, Any]


def list_changesets(
    db: Transaction, lexicon_id: int | None = None, limit: int | None = None
) -> list[Changeset]:
    """Newest first: all, or those that changed one lexicon."""
    query = select(*STAMP_COLUMNS, changesets.c.command, changesets.c.undoes)
    if lexicon_id is not None:
        touched = (changes.c.changeset_id == changesets.c.id, changes.c.lexicon_id == lexicon_id)
        query = query.where(exists().where(*touched))
    rows = db.connection.execute(query.order_by(changesets.c.id.desc()).limit(limit))
    return [Changeset(Stamp(*row[:3]), row.command, row.undoes) for row in rows]


def list_changes(
    db: Transaction,
    lexicon_id: int | None = None,
    *,
    changeset: int | None = None,
    run: int | None = None,
    kind: Kind | None = None,
    subject: str | None = None,
) -> list[LoggedChange]:
    """The changes that meet every given condition, oldest first."""
    wanted = {
        "lexicon_id": lexicon_id,
        "changeset_id": changeset,
        "run_id": run,
        "kind": kind,
        "subject": subject,
    }
    columns = changes.c["lexicon_id", "run_id", "kind", "subject", "old", "new"]
    query = (
        select(*STAMP_COLUMNS, *columns)
        .join_from(changes, changesets)
        .where(*(changes.c[name] == value for name, value in wanted.items() if value is not None))
        .order_by(changes.c.id)
    )
    return [
        LoggedChange(Stamp(*row[:3]), row.lexicon_id, row.run_id, Change(*row[5:]))
        for row in db.connection.execute(query)
    ]


def mark_as_undo(db: Transaction, changeset: int) -> None:
    """Record that this transaction reverses `changeset`."""
    this = changesets.c.id == db.changeset()
    db.connection.execute(changesets.update().where(this).values(undoes=changeset))


def record_event(db: Transaction, kind: str, subject: str, details: Mapping[str, Any]) -> None:
    """`kind` is a fixed phrase; `subject` names the corpus or lexicon concerned."""
    row = (db.new_id(events), db.changeset(), kind, subject, dict(details))
    db.insert_rows(events, [row])


def list_events(
    db: Transaction, kind: str | None = None, subject: str | None = None
) -> list[Event]:
    """Oldest first."""
    query = select(*STAMP_COLUMNS, *events.c["kind", "subject", "details"])
    query = query.join_from(events, changesets).order_by(events.c.id)
    if kind is not None:
        query = query.where(events.c.kind == kind)
    if subject is not None:
        query = query.where(events.c.subject == subject)
    return [Event(Stamp(*row[:3]), *row[3:]) for row in db.connection.execute(query)]

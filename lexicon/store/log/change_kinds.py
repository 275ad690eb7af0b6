"""How each kind of thing in a lexicon is read and written as the plain values that the log holds.

Only `changes.apply_changes` calls the writers.
"""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from sqlalchemy import Table, select

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.transactions import Transaction, batches

Kind = Literal["lexicon", "word_class", "run", "phrase", "cluster", "entry", "snapshot", "tag"]
Values = Mapping[str, Any]
States = Mapping[str, Values | None]

PHRASE_FIELDS = tuple(tables.snapshot_phrases.c.keys()[2:])
PHRASE_STATE = (*PHRASE_FIELDS, "run_id", "score")
LEXICON_STATE = tuple(tables.lexicons.c.keys()[1:])
_CLUSTER_STATE = tuple(tables.clusters.c.keys()[2:])
_ENTRY_STATE = tuple(tables.entries.c.keys()[2:])


def stored_key(pattern: str) -> str:
    """What makes a phrase unique in its lexicon. Raises `PatternError` for a faulty pattern."""
    spelling = pattern_key(pattern).encode(errors="surrogatepass")
    return hashlib.blake2b(spelling, digest_size=16).hexdigest()


def _rows(
    db: Transaction, table: Table, lexicon_id: int, by: str, wanted: Sequence[Any], *names: str
) -> Iterator[Sequence[Any]]:
    """Rows of a lexicon whose column `by` is among `wanted`: that column, then `names`."""
    query = select(table.c[by], *(table.c[name] for name in names))
    # Ids are unique already. Adding 0 keeps the planner from scanning the whole lexicon instead.
    owner = table.c.lexicon_id + 0 if by.endswith("id") else table.c.lexicon_id
    for batch in batches(wanted):
        yield from db.connection.execute(query.where(owner == lexicon_id, table.c[by].in_(batch)))


def _read_rows(
    table: Table,
    by: str,
    names: Sequence[str],
    db: Transaction,
    lexicon_id: int,
    subjects: Collection[str],
) -> dict[str, dict[str, Any]]:
    wanted = [int(subject) if by.endswith("id") else subject for subject in subjects]
    rows = _rows(db, table, lexicon_id, by, wanted, *names)
    return {str(row[0]): dict(zip(names, row[1:], strict=True)) for row in rows}


def _write_named(table: Table, db: Transaction, lexicon_id: int, states: States) -> None:
    for name, values in states.items():
        db.connection.execute(
            table.delete().where(table.c.lexicon_id == lexicon_id, table.c.name == name)
        )
        if values is not None:
            db.insert(table, lexicon_id=lexicon_id, name=name, **values)


def _read_lexicon(db: Transaction, lexicon_id: int, subjects: Collection[str]) -> States:
    query = select(*tables.lexicons.c[LEXICON_STATE]).where(tables.lexicons.c.id == lexicon_id)
    return {"": dict(db.connection.execute(query).mappings().one())}


def _write_lexicon(db: Transaction, lexicon_id: int, states: States) -> None:
    values = states[""]
    if values is None:
        raise RefusedError("a lexicon holds its history and snapshots, and cannot be removed")
    lexicons = tables.lexicons
    db.connection.execute(lexicons.update().where(lexicons.c.id == lexicon_id).values(**values))
    write_classes(db, lexicon_id, Scheme.from_json(values["scheme"]))


def write_classes(db: Transaction, lexicon_id: int, scheme: Scheme) -> None:
    """Make the table against which phrases are checked agree with `scheme`."""
    classes = tables.classes
    owned = classes.c.lexicon_id == lexicon_id
    held = set(db.connection.scalars(select(classes.c.name).where(owned)))
    if dropped := held - set(scheme.classes):
        db.connection.execute(classes.delete().where(owned, classes.c.name.in_(dropped)))
    db.insert_rows(classes, ((lexicon_id, name) for name in scheme.classes if name not in held))


def _read_runs(db: Transaction, lexicon_id: int, subjects: Collection[str]) -> States:
    """To the log, a withdrawn run is one that is not there."""
    runs = _read_rows(tables.runs, "id", ("corpus", "withdrawn"), db, lexicon_id, subjects)
    return {subject: values for subject, values in runs.items() if not values.pop("withdrawn")}


def _write_runs(db: Transaction, lexicon_id: int, states: States) -> None:
    for subject, values in states.items():
        update = tables.runs.update().where(tables.runs.c.id == int(subject))
        db.connection.execute(update.values(withdrawn=values is None))


def _write_phrases(db: Transaction, lexicon_id: int, states: States) -> None:
    """Delete, then insert: that is fast in bulk, and lets two phrases swap their patterns."""
    phrases = tables.phrases
    ids = [int(subject) for subject in states]
    keys = {row[1]: row[2] for row in _rows(db, phrases, lexicon_id, "id", ids, "pattern", "key")}
    for batch in batches(ids if keys else ()):
        db.connection.execute(phrases.delete().where(phrases.c.id.in_(batch)))
    owned = tables.classes.c.lexicon_id == lexicon_id
    classes = set(db.connection.scalars(select(tables.classes.c.name).where(owned)))
    version = db.changeset()
    rows: dict[str, tuple[Any, ...]] = {}
    for phrase_id, values in zip(ids, states.values(), strict=True):
        if values is None:
            continue
        pattern = values["pattern"]
        key = keys.get(pattern) or stored_key(pattern)
        if key in rows:
            raise RefusedError(f"{pattern!r} is given twice; keep one of them")
        if values["class"] not in classes:
            raise RefusedError(
                f"the class {values['class']} of {pattern!r} is not in the lexicon's scheme"
            )
        fields = [values[name] for name in PHRASE_STATE]
        rows[key] = (phrase_id, lexicon_id, key, pattern.casefold(), version, *fields)
    for _, pattern in _rows(db, phrases, lexicon_id, "key", list(rows), "pattern"):
        raise RefusedError(f"the lexicon already has the phrase {pattern!r}; edit that one instead")
    db.insert_rows(phrases, rows.values())


def _read_clusters(db: Transaction, lexicon_id: int, subjects: Collection[str]) -> States:
    clusters = _read_rows(tables.clusters, "id", _CLUSTER_STATE, db, lexicon_id, subjects)
    members = tables.cluster_members.c
    query = select(members.cluster_id, members.phrase_id).order_by(members.position)
    for batch in batches(map(int, clusters)):
        for row in db.connection.execute(query.where(members.cluster_id.in_(batch))):
            clusters[str(row.cluster_id)].setdefault("members", []).append(row.phrase_id)
    return clusters


def _write_clusters(db: Transaction, lexicon_id: int, states: States) -> None:
    clusters, members = tables.clusters, tables.cluster_members
    for batch in batches(map(int, states)):
        db.connection.execute(members.delete().where(members.c.cluster_id.in_(batch)))
        db.connection.execute(clusters.delete().where(clusters.c.id.in_(batch)))
    kept = {int(subject): values for subject, values in states.items() if values is not None}
    places = [
        (phrase_id, cluster_id, position)
        for cluster_id, values in kept.items()
        for position, phrase_id in enumerate(values["members"])
    ]
    placed = {place[0] for place in places}
    named = placed | {values["proposal_id"] for values in kept.values() if values["proposal_id"]}
    if len(list(_rows(db, tables.phrases, lexicon_id, "id", list(named)))) < len(named):
        raise RefusedError("a phrase of the cluster is no longer in the lexicon")
    if len(placed) < len(places) or any(
        db.connection.scalar(select(members.c.phrase_id).where(members.c.phrase_id.in_(batch)))
        for batch in batches(placed)
    ):
        raise RefusedError("a phrase can be in one cluster only; take it out of the other first")
    db.insert_rows(
        clusters,
        ((id_, lexicon_id, *(values[n] for n in _CLUSTER_STATE)) for id_, values in kept.items()),
    )
    db.insert_rows(members, places)


def _write_entries(db: Transaction, lexicon_id: int, states: States) -> None:
    entries = tables.entries
    for batch in batches(map(int, states)):
        db.connection.execute(entries.delete().where(entries.c.phrase_id.in_(batch)))
    kept = {int(subject): values for subject, values in states.items() if values is not None}
    if len(list(_rows(db, tables.phrases, lexicon_id, "id", list(kept)))) < len(kept):
        raise RefusedError("the phrase that heads the entry is no longer in the lexicon")
    db.insert_rows(
        entries,
        ((id_, lexicon_id, *(values[n] for n in _ENTRY_STATE)) for id_, values in kept.items()),
    )


@dataclass(frozen=True)
class Keeper:
    """Reads and writes states by subject, within the lexicon of the given id."""

    read: Callable[[Transaction, int, Collection[str]], States]
    write: Callable[[Transaction, int, States], None]


# In the order of writing, so that each kind finds what it refers to. Snapshots are only logged.
KEEPERS: Mapping[Kind, Keeper] = {
    "lexicon": Keeper(_read_lexicon, _write_lexicon),
    "word_class": Keeper(
        partial(_read_rows, tables.word_classes, "name", ("members", "set_by")),
        partial(_write_named, tables.word_classes),
    ),
    "run": Keeper(_read_runs, _write_runs),
    "phrase": Keeper(partial(_read_rows, tables.phrases, "id", PHRASE_STATE), _write_phrases),
    "cluster": Keeper(_read_clusters, _write_clusters),
    "entry": Keeper(partial(_read_rows, tables.entries, "phrase_id", _ENTRY_STATE), _write_entries),
    "tag": Keeper(
        partial(_read_rows, tables.tags, "name", ("number",)), partial(_write_named, tables.tags)
    ),
}

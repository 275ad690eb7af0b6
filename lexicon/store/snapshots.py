"""Freezing a lexicon, and finding its snapshots by number or tag."""

import hashlib
import json
from dataclasses import dataclass, replace
from operator import attrgetter

from sqlalchemy import ColumnElement, Table, func, select

from cuebook.corpus.errors import InputError, NotFoundError, RefusedError
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.entries import entry_from_json, entry_json, held_entries
from cuebook.lexicon.phrases import Phrase, phrase_row
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.errors import StoreError
from cuebook.lexicon.store.db.tables import (
    changesets,
    lexicons,
    snapshot_entries,
    snapshot_phrases,
    snapshot_rejections,
    snapshots,
    tags,
)
from cuebook.lexicon.store.db.transactions import STAMP_COLUMNS, Stamp, Transaction
from cuebook.lexicon.store.entries import accepted_entries
from cuebook.lexicon.store.lexicons import (
    Lexicon,
    Parent,
    get_lexicon,
    lexicon_seen,
    load_word_classes,
)
from cuebook.lexicon.store.log.change_kinds import PHRASE_FIELDS
from cuebook.lexicon.store.log.changes import Change, apply_changes, current_state, log_changes
from cuebook.lexicon.store.log.history import rejected_before
from cuebook.lexicon.store.names import check_name
from cuebook.lexicon.store.phrases import phrases_with_status
from cuebook.lexicon.store.seen import load_seen, save_seen

LATEST = "latest"


@dataclass(frozen=True)
class SnapshotInfo:
    """A stored snapshot, without its content."""

    id: int
    lexicon_id: int
    lexicon: str
    number: int
    hash: str
    phrases: int
    tags: tuple[str, ...]
    parent: Parent | None
    stamp: Stamp
    merged: tuple[Parent, ...]

    @property
    def ref(self) -> str:
        return f"{self.lexicon}@{self.number}"


def working_snapshot(db: Transaction, lexicon: Lexicon) -> Snapshot:
    """What a snapshot taken now would hold. Nothing is stored, and its number is 0."""
    return Snapshot(
        lexicon.name,
        0,
        phrases_with_status(db, lexicon, "accepted"),
        load_word_classes(db, lexicon),
        lexicon.scheme,
        lexicon.language,
        lexicon.quality_meaning,
        lexicon_seen(db, lexicon),
        entries=accepted_entries(db, lexicon),
        rejected=phrases_with_status(db, lexicon, "rejected"),
    )


def create_snapshot(db: Transaction, name: str, tag: str | None = None) -> Snapshot:
    """Freeze the accepted phrases of the lexicon `name` under its next number."""
    lexicon = get_lexicon(db, name)
    snapshot = save_snapshot(db, lexicon, working_snapshot(db, lexicon))
    if tag is not None:
        tag_snapshot(db, find_snapshot(db, snapshot.ref), tag)
    return snapshot


def save_snapshot(db: Transaction, lexicon: Lexicon, content: Snapshot) -> Snapshot:
    """Store `content`, perhaps from elsewhere, as the lexicon's next snapshot. Its hash is kept."""
    last = select(func.max(snapshots.c.number)).where(snapshots.c.lexicon_id == lexicon.id)
    number = (db.connection.scalar(last) or 0) + 1
    snapshot = replace(content, lexicon=lexicon.name, number=number, entries=held_entries(content))
    snapshot_id = db.new_id(snapshots)
    for table, rows in (
        (snapshot_phrases, map(phrase_row, snapshot.phrases)),
        (snapshot_rejections, map(phrase_row, snapshot.rejected)),
        (snapshot_entries, ((entry_json(entry),) for entry in snapshot.entries)),
    ):
        db.insert_rows(table, ((snapshot_id, at, *row) for at, row in enumerate(rows)))
    parent_ref, parent_hash = lexicon.parent or (None, None)
    summary = {"hash": snapshot.hash, "phrases": len(snapshot.phrases)}
    db.insert(
        snapshots,
        id=snapshot_id,
        lexicon_id=lexicon.id,
        number=number,
        changeset_id=db.changeset(),
        scheme=snapshot.scheme.to_json(),
        language=snapshot.language,
        word_classes=dict(snapshot.word_classes),
        quality_meaning=snapshot.quality_meaning,
        rules=snapshot.rules,
        seen_id=save_seen(db, snapshot.seen),
        parent_ref=parent_ref,
        parent_hash=parent_hash,
        merged=lexicon.merged,
        checksum=_checksum(snapshot),
        **summary,
    )
    log_changes(db, lexicon.id, [Change("snapshot", str(number), None, summary)])
    return snapshot


def list_snapshots(db: Transaction, lexicon: Lexicon | None = None) -> list[SnapshotInfo]:
    """By lexicon, oldest first."""
    conditions: list[ColumnElement[bool]] = []
    if lexicon:
        conditions.append(snapshots.c.lexicon_id == lexicon.id)
    tagged: dict[tuple[int, int], list[str]] = {}
    for tag in db.connection.execute(select(tags).order_by(tags.c.name)):
        tagged.setdefault((tag.lexicon_id, tag.number), []).append(tag.name)
    query = (
        select(
            *snapshots.c["id", "lexicon_id"],
            lexicons.c.name,
            *snapshots.c["number", "hash", "phrases", "parent_ref", "parent_hash", "merged"],
            *STAMP_COLUMNS,
        )
        .join_from(snapshots, lexicons)
        .join(changesets, changesets.c.id == snapshots.c.changeset_id)
        .where(*conditions)
        .order_by(lexicons.c.name, snapshots.c.number)
    )
    return [
        SnapshotInfo(
            *row[:6],
            tags=tuple(tagged.get((row.lexicon_id, row.number), ())),
            parent=Parent(row.parent_ref, row.parent_hash) if row.parent_ref else None,
            stamp=Stamp(row.changeset, row.author, row.time),
            merged=tuple(Parent(*each) for each in row.merged),
        )
        for row in db.connection.execute(query)
    ]


def find_snapshot(db: Transaction, ref: str) -> SnapshotInfo:
    """The snapshot that `NAME@3`, `NAME@TAG` or `NAME@latest` refers to."""
    name, _, version = ref.partition("@")
    if not name or not version:
        raise InputError(
            f"{ref!r} names no snapshot; write {name or 'NAME'}@latest, or a number or tag after @"
        )
    known = list_snapshots(db, get_lexicon(db, name))
    if not known:
        raise NotFoundError(
            f"the lexicon {name!r} has no snapshot yet; run `cuebook snapshot create {name}`"
        )
    if version == LATEST:
        return known[-1]
    for info in known:
        if version == str(info.number) or version in info.tags:
            return info
    raise NotFoundError(
        f"there is no snapshot {ref}; the latest is {known[-1].ref}, "
        f"and `cuebook snapshot list {name}` shows them all"
    )


def load_snapshot(db: Transaction, ref: str) -> Snapshot:
    """Read a snapshot from the store, and check its content against its hash.

    `db` comes from `Store.reading()`. `ref` is `NAME@3`, `NAME@TAG` or `NAME@latest`.
    """
    info = find_snapshot(db, ref)
    row = db.connection.execute(select(snapshots).where(snapshots.c.id == info.id)).one()
    query = select(snapshot_entries.c.entry).where(snapshot_entries.c.snapshot_id == info.id)
    entries = db.connection.scalars(query.order_by(snapshot_entries.c.position)).all()
    snapshot = Snapshot(
        info.lexicon,
        info.number,
        _frozen_phrases(db, snapshot_phrases, info),
        {name: tuple(members) for name, members in row.word_classes.items()},
        Scheme.from_json(row.scheme),
        row.language,
        row.quality_meaning,
        load_seen(db, row.seen_id),
        row.rules,
        entries=tuple(map(entry_from_json, entries)),
        rejected=_frozen_phrases(db, snapshot_rejections, info),
    )
    if snapshot.hash != info.hash or row.checksum not in (None, _checksum(snapshot)):
        raise StoreError(
            f"the snapshot {info.ref} no longer matches its hash; restore the store from a backup"
        )
    return snapshot


def rejected_at(db: Transaction, snapshot: Snapshot) -> tuple[Phrase, ...]:
    """The phrases that were rejected when the snapshot was made, in order of pattern.

    A snapshot from before schema 0002 does not hold them, so the store's log is asked.
    """
    query = select(snapshots.c.lexicon_id, snapshots.c.changeset_id).join(lexicons)
    query = query.where(
        lexicons.c.name == snapshot.lexicon,
        snapshots.c.number == snapshot.number,
        snapshots.c.hash == snapshot.hash,
        snapshots.c.checksum.is_(None),
    )
    if snapshot.rejected or not (row := db.connection.execute(query).first()):
        return snapshot.rejected
    states = rejected_before(db, row.lexicon_id, row.changeset_id)
    found = (Phrase(*(state[name] for name in PHRASE_FIELDS)) for state in states)
    return tuple(sorted(found, key=attrgetter("pattern")))


def tag_snapshot(db: Transaction, snapshot: SnapshotInfo, tag: str, move: bool = False) -> None:
    """Give the snapshot a tag. One that another snapshot has is refused unless `move`."""
    check_name("tag", tag)
    if tag.isdigit() or tag.casefold() == LATEST:
        raise InputError(f"{tag!r} cannot be a tag: numbers and {LATEST!r} name snapshots already")
    old = current_state(db, snapshot.lexicon_id, "tag", tag)
    if old and old["number"] != snapshot.number and not move:
        raise RefusedError(
            f"the tag {tag!r} is already on {snapshot.lexicon}@{old['number']}; "
            "choose another, or move it with `cuebook snapshot tag --move`"
        )
    apply_changes(db, snapshot.lexicon_id, [Change("tag", tag, old, {"number": snapshot.number})])


def untag_snapshot(db: Transaction, snapshot: SnapshotInfo, tag: str) -> None:
    if tag not in snapshot.tags:
        raise NotFoundError(f"{snapshot.ref} has no tag {tag!r}; see `cuebook snapshot list`")
    apply_changes(db, snapshot.lexicon_id, [Change("tag", tag, {"number": snapshot.number}, None)])


def _frozen_phrases(db: Transaction, table: Table, info: SnapshotInfo) -> tuple[Phrase, ...]:
    query = select(*table.c[PHRASE_FIELDS]).where(table.c.snapshot_id == info.id)
    return tuple(Phrase(*row) for row in db.connection.execute(query.order_by(table.c.position)))


def _checksum(snapshot: Snapshot) -> str:
    content = [list(map(entry_json, snapshot.entries)), list(map(phrase_row, snapshot.rejected))]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()

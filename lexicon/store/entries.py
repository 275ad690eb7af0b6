"""The entries of a lexicon: each cluster, and each phrase that is in none."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import ColumnElement, Text, or_, select, type_coerce

from cuebook.corpus.errors import NotFoundError
from cuebook.lexicon.edits import EntryEdit
from cuebook.lexicon.entries import (
    Entry,
    entry_from_json,
    entry_json,
    uses_word_classes,
    with_patterns,
    without_counts,
)
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.store.clusters import StoredCluster, add_clusters, list_clusters
from cuebook.lexicon.store.db.columns import unescape
from cuebook.lexicon.store.db.tables import cluster_members, entries, phrases
from cuebook.lexicon.store.db.transactions import Transaction, batches
from cuebook.lexicon.store.entry_rows import (
    BLANK,
    Row,
    personal_columns,
    proposal_columns,
    row_entry,
    unless_blank,
)
from cuebook.lexicon.store.lexicons import Lexicon, load_word_classes
from cuebook.lexicon.store.log.change_kinds import KEEPERS
from cuebook.lexicon.store.log.changes import Change, apply_changes


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredEntry:
    """An entry with the ids of its `phrases`, head first, and the best `score` among them.

    `proposal` is the id of the wider pattern that its cluster proposes. `position` is its place in
    the snapshot that it came from.
    """

    phrases: tuple[int, ...]
    entry: Entry
    cluster: int | None
    proposal: int | None
    score: float | None
    position: int | None
    word_classes: WordClasses = field(repr=False, compare=False)
    language: str

    @property
    def named(self) -> bool:
        """Whether a person or a run has given the entry a headword."""
        return bool(self.entry.headword)

    @property
    def headword(self) -> str:
        """The entry's headword, or else its head's pattern in plain words."""
        head = self.entry.patterns[0]
        return self.entry.headword or headword_for(head, self.word_classes, self.language)


def list_entries(
    db: Transaction, lexicon: Lexicon, phrases: Collection[int] | None = None
) -> list[StoredEntry]:
    """All entries, or those that hold these phrases: the most useful first, and cues last."""
    if phrases is None:
        return sorted(_read(db, lexicon, []), key=_rank)
    wanted = set(phrases)
    own, others = cluster_members.alias(), cluster_members.alias()
    query = select(others.c.phrase_id).join(own, own.c.cluster_id == others.c.cluster_id)
    for batch in batches(phrases):
        wanted.update(db.connection.scalars(query.where(own.c.phrase_id.in_(batch))))
    return sorted(_read(db, lexicon, [], ids=wanted), key=_rank)


def accepted_entries(db: Transaction, lexicon: Lexicon) -> tuple[Entry, ...]:
    """The entries that a snapshot would hold, cut down to their accepted phrases.

    A lone phrase with no rank and no values is left out, since its pattern says it all.
    """
    accepted = phrases.c.status == "accepted"
    known = or_(
        phrases.c.score.is_not(None),
        cluster_members.c.cluster_id.is_not(None),
        phrases.c.id.in_(select(entries.c.phrase_id).where(entries.c.lexicon_id == lexicon.id)),
    )
    query = select(phrases.c.id).where(phrases.c.lexicon_id == lexicon.id, accepted)
    ids = set(db.connection.scalars(query.outerjoin(cluster_members).where(known)))
    found = []
    for stored in sorted(_read(db, lexicon, [known]) if ids else (), key=_rank):
        members = zip(stored.phrases, stored.entry.patterns, strict=True)
        if patterns := tuple(pattern for id_, pattern in members if id_ in ids):
            found.append(with_patterns(stored.entry, patterns))
    return tuple(found)


def edit_entries(db: Transaction, lexicon: Lexicon, edits: Mapping[int, EntryEdit]) -> None:
    """Make a person's edits, each to the entry of the phrase with the given id."""
    heads = {id_: e.phrases[0] for e in list_entries(db, lexicon, edits) for id_ in e.phrases}
    if edits.keys() - heads.keys():
        raise NotFoundError("the phrase was removed after you read it, so your edit was not saved")
    values: dict[int, dict[str, Any]] = {}
    for id_, edit in edits.items():
        values.setdefault(heads[id_], {}).update(edit.values())
    update_rows(db, lexicon, values)


def put_entries(
    db: Transaction,
    lexicon: Lexicon,
    wanted: Sequence[Entry],
    ids: Mapping[str, int],
    positions: Mapping[str, int],
) -> None:
    """Make the lexicon's entries as `wanted`, regrouping phrases where need be.

    `ids` gives the phrase of each pattern, and `positions` the place of each in its snapshot.
    """
    groups = [tuple(ids[pattern] for pattern in entry.patterns) for entry in wanted]
    held = {e.phrases: e for e in list_entries(db, lexicon, [group[0] for group in groups])}
    new, alone = [], []
    for entry, group in zip(wanted, groups, strict=True):
        if group not in held or held[group].entry.patterns_by != entry.patterns_by:
            if len(group) > 1 or entry.patterns_by == "person":
                new.append(StoredCluster(group, entry.evidence, set_by=entry.patterns_by))
            else:
                alone.append(group[0])
    add_clusters(db, lexicon, new, alone=alone)
    values = {}
    for entry, group in zip(wanted, groups, strict=True):
        row, now = dict(personal_columns(entry)), held.get(group)
        # A person's value hides the run's, so only what `entry` shows is compared and replaced.
        if now is None or not _same_proposal(entry, now.entry):
            row |= {**proposal_columns(entry), "run_id": None}
        if now is None or (now.score is None and now.position is None):
            row["position"] = positions.get(entry.patterns[0])
        values[group[0]] = row
    update_rows(db, lexicon, values)


def drop_counts(db: Transaction, lexicon: Lexicon, word_classes: Collection[str]) -> None:
    """Drop the wordings and counts of each entry that uses one of these word classes."""
    if not word_classes:
        return
    values = {}
    for head, row in sorted(entry_rows(db, lexicon, None).items()):
        if row["proposed"]:
            proposed = entry_from_json(row["proposed"])
            if uses_word_classes(proposed, word_classes):
                values[head] = {"proposed": entry_json(without_counts(proposed))}
    update_rows(db, lexicon, values)


def edited_phrases(db: Transaction, lexicon: Lexicon) -> set[int]:
    """The phrases of each entry that a person has named, filed, or marked as a cue or an entry."""
    edited = or_(entries.c.headword != "", entries.c.function != "", entries.c.is_cue.is_not(None))
    query = select(entries.c.phrase_id).where(entries.c.lexicon_id == lexicon.id, edited)
    found = list_entries(db, lexicon, db.connection.scalars(query).all())
    return {id_ for stored in found for id_ in stored.phrases}


def entry_rows(db: Transaction, lexicon: Lexicon, heads: Iterable[int] | None) -> dict[int, Row]:
    """The stored rows of these phrases, or with None of all."""
    if heads is None:
        query = select(entries.c.phrase_id, *entries.c[tuple(BLANK)])
        rows = db.connection.execute(query.where(entries.c.lexicon_id == lexicon.id)).all()
        return {row[0]: dict(zip(BLANK, row[1:], strict=True)) for row in rows}
    states = KEEPERS["entry"].read(db, lexicon.id, [str(head) for head in heads])
    return {int(subject): state for subject, state in states.items() if state}


def update_rows(
    db: Transaction, lexicon: Lexicon, values: Mapping[int, Row], run: int | None = None
) -> None:
    """Set some columns in the row of each phrase."""
    old = entry_rows(db, lexicon, values)
    changes = (
        Change("entry", str(head), old.get(head), unless_blank({**old.get(head, BLANK), **new}))
        for head, new in values.items()
    )
    apply_changes(db, lexicon.id, changes, run)


def _same_proposal(a: Entry, b: Entry) -> bool:
    return (
        (a.wordings, a.evidence, a.by_corpus) == (b.wordings, b.evidence, b.by_corpus)
        and (a.headword == b.headword or "person" in (a.headword_by, b.headword_by))
        and (a.is_cue == b.is_cue or "person" in (a.is_cue_by, b.is_cue_by))
    )


def _read(
    db: Transaction,
    lexicon: Lexicon,
    conditions: Sequence[ColumnElement[bool]],
    ids: Collection[int] | None = None,
) -> list[StoredEntry]:
    """The entries of the phrases that are chosen, which must be whole clusters."""
    members = cluster_members.c
    # As plain text: a column type's decoding costs more than fetching the row does.
    pattern = type_coerce(phrases.c.pattern, Text)
    query = select(phrases.c.id, pattern, phrases.c.score, members.cluster_id)
    query = query.outerjoin_from(phrases, cluster_members).where(*conditions)
    if ids is None:
        queries = [query.where(phrases.c.lexicon_id == lexicon.id)]
    else:
        # Adding 0 keeps the planner from scanning the whole lexicon.
        query = query.where(phrases.c.lexicon_id + 0 == lexicon.id)
        queries = [query.where(phrases.c.id.in_(batch)) for batch in batches(ids)]
    found = [row for each in queries for row in db.connection.execute(each).all()]
    patterns = {id_: unescape(pattern) for id_, pattern, _, _ in found}
    scores = {id_: score for id_, _, score, _ in found if score is not None}
    held = list_clusters(db, lexicon, {cluster for *_, cluster in found if cluster is not None})
    groups: list[tuple[tuple[int, ...], StoredCluster | None]] = [(c.members, c) for c in held]
    groups += [((id_,), None) for id_, _, _, cluster in found if cluster is None]
    rows = entry_rows(db, lexicon, None if ids is None else (group[0] for group, _ in groups))
    word_classes = load_word_classes(db, lexicon)
    listed = []
    for group, cluster in groups:
        row = rows.get(group[0])
        entry = row_entry(row, tuple([patterns[id_] for id_ in group]))
        if cluster and cluster.set_by == "person":
            entry = replace(entry, patterns_by="person")
        stored = StoredEntry(
            phrases=group,
            entry=entry,
            cluster=cluster.id if cluster else None,
            proposal=cluster.proposal if cluster else None,
            score=max([scores[id_] for id_ in group if id_ in scores], default=None),
            position=row["position"] if row else None,
            word_classes=word_classes,
            language=lexicon.language,
        )
        listed.append(stored)
    return listed


def _rank(stored: StoredEntry) -> tuple[object, ...]:
    head = stored.entry.patterns[0]
    return (
        stored.entry.is_cue,
        stored.score is None,
        -(stored.score or 0),
        stored.position is None,
        stored.position or 0,
        head.casefold(),
        head,
    )

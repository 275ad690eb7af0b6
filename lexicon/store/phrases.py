"""Finding, adding, editing and removing the phrases of a lexicon."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter
from typing import Any, Literal, get_args

from sqlalchemy import ColumnElement, Select, Text, false, func, literal, select, type_coerce

from cuebook.corpus.errors import InputError, NotFoundError
from cuebook.lexicon.phrases import QUALITIES, Phrase, Status, phrase_row
from cuebook.lexicon.store.db.columns import AnyText, unescape
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.tables import candidates, cluster_members, entries, phrases
from cuebook.lexicon.store.db.transactions import LARGEST_ID, Transaction, batches
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.log.change_kinds import PHRASE_FIELDS, PHRASE_STATE, Values, stored_key
from cuebook.lexicon.store.log.changes import Change, apply_changes
from cuebook.lexicon.variants.lookup import closest

Order = Literal["pattern", "score", "quality", "class"]

_STATUSES = get_args(Status)
_BEST_FIRST = phrases.c.score.desc().nulls_last()
_ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    "pattern": (),
    "score": (_BEST_FIRST,),
    "quality": (phrases.c.quality.desc(), _BEST_FIRST),
    "class": (phrases.c["class"], _BEST_FIRST),
}


@dataclass(frozen=True, slots=True)
class StoredPhrase:
    """`id` outlives edits of the pattern; `version` rises with each command that changes it.

    `run` is the latest run that proposed the phrase, with `score`.
    """

    id: int
    version: int
    phrase: Phrase
    run: int | None = None
    score: float | None = None
    cluster: int | None = None

    @property
    def state(self) -> Values:
        return phrase_state(self.phrase, self.run, self.score)


@dataclass(frozen=True)
class PhraseFilter:
    """Phrases that meet every condition given. `text` is part of the pattern, in any case.

    `functions` and `cue` are those of the phrase's entry; the function of one not filed is empty.
    """

    text: str | None = None
    statuses: Collection[str] = ()
    qualities: Collection[int] = ()
    classes: Collection[str] = ()
    origins: Collection[str] = ()
    run: int | None = None
    cluster: int | None = None
    functions: Collection[str] = ()
    cue: bool | None = None


EVERY_PHRASE = PhraseFilter()


def phrase_state(phrase: Phrase, run: int | None = None, score: float | None = None) -> Values:
    """A phrase as the log holds it."""
    return dict(zip(PHRASE_STATE, (*phrase_row(phrase), run, score), strict=True))


def check_quality(phrase: Phrase) -> None:
    if phrase.quality not in QUALITIES:
        raise InputError(
            f"{phrase.quality!r} is no quality, for {phrase.pattern!r}; use -1, 0, 1, 2 or 3"
        )


def check_phrase(lexicon: Lexicon, phrase: Phrase) -> Phrase:
    """`phrase` with its class spelt as the scheme has it. Refuses values that no phrase has."""
    check_quality(phrase)
    if phrase.status not in _STATUSES:
        raise InputError(f"{phrase.status!r} is no status; use one of {', '.join(_STATUSES)}")
    class_ = lexicon.scheme.parse_class(phrase.class_)
    return phrase if class_ == phrase.class_ else replace(phrase, class_=class_)


def list_phrases(
    db: Transaction,
    lexicon: Lexicon,
    where: PhraseFilter = EVERY_PHRASE,
    order: Order = "pattern",
    limit: int | None = None,
    offset: int = 0,
) -> list[StoredPhrase]:
    """One page, or all, in the same order on every database."""
    conditions = _conditions(lexicon, where)
    inherited = () if order == "pattern" else _inherited_order(db, lexicon)
    ordering = (*_ORDERS[order], *inherited, phrases.c.folded, phrases.c.pattern)
    if limit is None:
        query = _select().where(*conditions).order_by(*ordering).offset(min(offset, LARGEST_ID))
        return [_stored(row) for row in db.connection.execute(query).all()]
    # Sorting ids alone is much faster than sorting whole rows, most of which are not wanted.
    page = select(phrases.c.id).where(*conditions).order_by(*ordering)
    page = page.limit(min(limit, LARGEST_ID)).offset(min(offset, LARGEST_ID))
    ids = db.connection.scalars(page).all()
    found = phrases_by_id(db, ids)
    return [found[id_] for id_ in ids]


def count_phrases(db: Transaction, lexicon: Lexicon, where: PhraseFilter = EVERY_PHRASE) -> int:
    query = select(func.count()).select_from(phrases).where(*_conditions(lexicon, where))
    return db.connection.execute(query).scalar_one()


def tally_phrases(
    db: Transaction,
    lexicon: Lexicon,
    by: Literal["status", "quality", "class", "origin", "quality_by"],
    where: PhraseFilter = EVERY_PHRASE,
) -> dict[Any, int]:
    """How many phrases have each value of one field."""
    column = phrases.c[by]
    query = select(column, func.count()).where(*_conditions(lexicon, where))
    return {
        row[0]: row[1] for row in db.connection.execute(query.group_by(column).order_by(column))
    }


def ranked_clusters(
    db: Transaction, lexicon: Lexicon, where: PhraseFilter = EVERY_PHRASE
) -> list[int]:
    """The ids of the clusters that have such a member, by the best score among those."""
    cluster = cluster_members.c.cluster_id
    query = select(cluster).join_from(cluster_members, phrases).where(*_conditions(lexicon, where))
    best = func.max(phrases.c.score).desc().nulls_last()
    return list(db.connection.scalars(query.group_by(cluster).order_by(best, cluster)))


def phrases_with_status(db: Transaction, lexicon: Lexicon, status: Status) -> tuple[Phrase, ...]:
    """As a snapshot would hold them, in its order."""
    query = select(*phrases.c[PHRASE_FIELDS]).where(
        phrases.c.lexicon_id == lexicon.id, phrases.c.status == status
    )
    found = [Phrase(*row) for row in db.connection.execute(query).all()]
    return tuple(sorted(found, key=attrgetter("pattern")))


def list_patterns(
    db: Transaction, lexicon: Lexicon, where: PhraseFilter = EVERY_PHRASE
) -> dict[int, str]:
    """Patterns by id, in order of id. Much faster than `list_phrases`."""
    # As plain text: a column type's decoding costs more than fetching the row does.
    query = select(phrases.c.id, type_coerce(phrases.c.pattern, Text))
    rows = db.connection.execute(query.where(*_conditions(lexicon, where))).all()
    return {id_: unescape(pattern) for id_, pattern in sorted(rows, key=itemgetter(0))}


def find_phrases(
    db: Transaction, lexicon: Lexicon, patterns: Iterable[str]
) -> dict[str, StoredPhrase]:
    """The stored phrase for each of `patterns` that has one, however it is spelt there."""
    keys = {pattern: stored_key(pattern) for pattern in patterns}
    found = phrases_by_key(db, lexicon, keys.values())
    return {pattern: found[key] for pattern, key in keys.items() if key in found}


def get_phrase(db: Transaction, lexicon: Lexicon, pattern: str) -> StoredPhrase:
    if stored := find_phrases(db, lexicon, [pattern]).get(pattern):
        return stored
    patterns = list(list_patterns(db, lexicon).values())
    remedy = f"see `cuebook phrase list {lexicon.name}`"
    if near := closest(pattern, patterns, 1):
        remedy = f"did you mean {patterns[near[0]]!r}?"
    raise NotFoundError(f"the lexicon {lexicon.name!r} has no phrase {pattern!r}; {remedy}")


def phrases_by_key(
    db: Transaction, lexicon: Lexicon, keys: Iterable[str]
) -> dict[str, StoredPhrase]:
    """Those of the phrases that exist, in the order of `keys` on every database."""
    query = _select().add_columns(phrases.c.key).where(phrases.c.lexicon_id == lexicon.id)
    wanted = list(keys)
    found = {
        row.key: _stored(row)
        for batch in batches(wanted)
        for row in db.connection.execute(query.where(phrases.c.key.in_(batch)))
    }
    return {key: found[key] for key in wanted if key in found}


def phrases_by_id(db: Transaction, ids: Iterable[int]) -> dict[int, StoredPhrase]:
    """Those of the phrases that still exist."""
    return {
        row.id: _stored(row)
        for batch in batches(ids)
        for row in db.connection.execute(_select().where(phrases.c.id.in_(batch)))
    }


def add_phrases(db: Transaction, lexicon: Lexicon, new: Iterable[Phrase]) -> list[StoredPhrase]:
    """Add phrases as given. One that the lexicon already has is refused."""
    checked = [check_phrase(lexicon, phrase) for phrase in new]
    numbered = zip(db.new_ids(phrases, len(checked)), checked, strict=True)
    added = [StoredPhrase(id_, db.changeset(), phrase) for id_, phrase in numbered]
    apply_changes(db, lexicon.id, (Change("phrase", str(p.id), None, p.state) for p in added))
    return added


def update_phrases(
    db: Transaction, lexicon: Lexicon, edits: Sequence[tuple[StoredPhrase, Phrase]]
) -> list[StoredPhrase]:
    """Give each phrase its new values, setters included, unless it changed since it was read."""
    _check_versions(db, [stored for stored, _ in edits])
    changes, updated = [], []
    for stored, phrase in edits:
        checked = check_phrase(lexicon, phrase)
        if checked == stored.phrase:
            updated.append(stored)
        else:
            updated.append(replace(stored, phrase=checked, version=db.changeset()))
            changes.append(Change("phrase", str(stored.id), stored.state, updated[-1].state))
    apply_changes(db, lexicon.id, changes)
    return updated


def remove_phrases(db: Transaction, lexicon: Lexicon, removed: Sequence[StoredPhrase]) -> None:
    """Remove phrases, unless one changed since it was read. A later run may propose them anew."""
    _check_versions(db, removed)
    apply_changes(db, lexicon.id, (Change("phrase", str(p.id), p.state, None) for p in removed))


def _check_versions(db: Transaction, read: Sequence[StoredPhrase]) -> None:
    for batch in batches(read):
        query = select(phrases.c.id, phrases.c.version)
        rows = db.connection.execute(query.where(phrases.c.id.in_([p.id for p in batch])))
        versions = {row.id: row.version for row in rows}
        for stored in batch:
            if versions.get(stored.id) != stored.version:
                fate = "changed" if stored.id in versions else "removed"
                raise StaleError(
                    f"the phrase {stored.phrase.pattern!r} was {fate} after you read it, so your "
                    "edit was not saved; look at it again and retry"
                )


def _select() -> Select[Any]:
    columns = phrases.c[("id", "version", *PHRASE_STATE)]
    return select(*columns, cluster_members.c.cluster_id).outerjoin_from(phrases, cluster_members)


def _stored(row: Sequence[Any]) -> StoredPhrase:
    return StoredPhrase(row[0], row[1], Phrase(*row[2:11]), *row[11:14])


def _conditions(lexicon: Lexicon, where: PhraseFilter) -> list[ColumnElement[bool]]:
    conditions = [phrases.c.lexicon_id == lexicon.id]
    choices = {
        "status": where.statuses,
        "quality": where.qualities,
        "class": [lexicon.scheme.parse_class(label) for label in where.classes],
        "origin": where.origins,
    }
    conditions += [phrases.c[name].in_(values) for name, values in choices.items() if values]
    if where.text:
        # Not LIKE, whose idea of case differs between the databases.
        without = func.replace(phrases.c.folded, literal(where.text.casefold(), AnyText), "")
        conditions.append(without != phrases.c.folded)
    if where.run is not None:
        proposed = select(candidates.c.key).where(candidates.c.run_id == min(where.run, LARGEST_ID))
        conditions.append(phrases.c.key.in_(proposed))
    if where.cluster is not None:
        within = cluster_members.c.cluster_id == min(where.cluster, LARGEST_ID)
        members = select(cluster_members.c.phrase_id).where(within).correlate(None)
        conditions.append(phrases.c.id.in_(members))
    if where.functions:
        conditions.append(func.coalesce(_of_entry(entries.c.function), "").in_(where.functions))
    if where.cue is not None:
        is_cue = _of_entry(func.coalesce(entries.c.is_cue, entries.c.proposed_cue))
        conditions.append(func.coalesce(is_cue, false()) == where.cue)
    return conditions


def _inherited_order(db: Transaction, lexicon: Lexicon) -> tuple[ColumnElement[Any], ...]:
    """Phrases from a snapshot have no score, so they keep the order that its entries had."""
    placed = (entries.c.lexicon_id == lexicon.id, entries.c.position.is_not(None))
    if db.connection.scalar(select(entries.c.phrase_id).where(*placed).limit(1)) is None:
        return ()
    member = cluster_members.alias()
    place = select(member.c.position).where(member.c.phrase_id == phrases.c.id).correlate(phrases)
    return _of_entry(entries.c.position).nulls_last(), func.coalesce(place.scalar_subquery(), 0)


def _of_entry(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """A value in the row of each phrase's entry, or NULL if that has no row."""
    own, first = cluster_members.alias(), cluster_members.alias()
    same = (first.c.cluster_id == own.c.cluster_id) & (first.c.position == 0)
    head = select(first.c.phrase_id).join_from(own, first, same)
    head = head.where(own.c.phrase_id == phrases.c.id).correlate(phrases)
    named = entries.c.phrase_id == func.coalesce(head.scalar_subquery(), phrases.c.id)
    return select(value).where(named).correlate(phrases).scalar_subquery()

"""Choosing phrases as a person does, by pattern, cluster, likeness or filter, and editing them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cuebook.corpus.errors import InputError
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.history import get_changeset
from cuebook.lexicon.store.lexicons import Lexicon, load_word_classes
from cuebook.lexicon.store.phrases import (
    EVERY_PHRASE,
    Order,
    PhraseFilter,
    StoredPhrase,
    count_phrases,
    get_phrase,
    list_patterns,
    list_phrases,
    phrases_by_id,
    update_phrases,
)
from cuebook.lexicon.store.runs import get_run
from cuebook.lexicon.variants.lookup import near_variants, similar


@dataclass(frozen=True)
class Selection:
    """The phrases that meet every condition given.

    Those in `patterns` and the members of the clusters of those in `clusters` are one condition.
    """

    patterns: Sequence[str] = ()
    clusters: Sequence[str] = ()
    similar_to: str | None = None
    where: PhraseFilter = EVERY_PHRASE

    @property
    def only_filters(self) -> bool:
        return not self.patterns and not self.clusters and self.similar_to is None

    @property
    def everything(self) -> bool:
        return self.only_filters and self.where == EVERY_PHRASE


def select_phrases(db: Transaction, lexicon: Lexicon, selection: Selection) -> list[StoredPhrase]:
    """The most similar first, or else as named, or else in order of pattern."""
    where = selection.where
    if where.run is not None:
        get_run(db, where.run)
    if selection.only_filters:
        return list_phrases(db, lexicon, where)
    named = [get_phrase(db, lexicon, pattern) for pattern in selection.patterns]
    for member in (get_phrase(db, lexicon, pattern) for pattern in selection.clusters):
        within = replace(EVERY_PHRASE, cluster=member.cluster)
        named += [member] if member.cluster is None else list_phrases(db, lexicon, within)
    chosen = {stored.id: stored for stored in named}
    if selection.similar_to is None and where == EVERY_PHRASE:
        return list(chosen.values())
    patterns = list_patterns(db, lexicon, where)
    ids = [id_ for id_ in chosen or patterns if id_ in patterns]
    if selection.similar_to is not None:
        texts, word_classes = [patterns[id_] for id_ in ids], load_word_classes(db, lexicon)
        ids = [
            ids[at] for at in similar(selection.similar_to, texts, word_classes, lexicon.language)
        ]
    return _in_order(db, ids)


def select_page(
    db: Transaction,
    lexicon: Lexicon,
    selection: Selection,
    order: Order | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> tuple[list[StoredPhrase], int]:
    """One page of the selected phrases, and how many they are in all."""
    where = selection.where
    if selection.only_filters:
        if where.run is not None:
            get_run(db, where.run)
        page = list_phrases(db, lexicon, where, order or "score", limit, offset)
        return page, count_phrases(db, lexicon, where)
    found = select_phrases(db, lexicon, selection)
    if order:
        found.sort(key=lambda stored: _sort_key(stored, order))
    return found[offset:][:limit], len(found)


def require_version(db: Transaction, chosen: Sequence[StoredPhrase], version: int) -> None:
    """Raise `StaleError` unless the highest version among the phrases is the expected one."""
    newest = max(chosen, key=lambda stored: stored.version, default=None)
    if newest is None:
        raise StaleError("no phrase meets these conditions any more; look again and retry")
    if newest.version != version:
        phrase, last = newest.phrase, get_changeset(db, newest.version)
        raise StaleError(
            f"{phrase.pattern!r} is at version {newest.version}, not {version}, so your edit was "
            f"not saved. {last.stamp.author} left it {phrase.status}, quality {phrase.quality}, "
            f"{phrase.class_}; to change it all the same, expect version {newest.version}"
        )


def overruled(selection: Selection, chosen: Sequence[StoredPhrase], edit: Edit) -> set[int]:
    """Phrases on which a person decided the other way, and which were not asked for as such."""
    other = {"accepted": "rejected", "rejected": "accepted"}.get(edit.status or "")
    if other in selection.where.statuses:
        return set()
    named = set(map(pattern_key, selection.patterns))
    return {
        stored.id
        for stored in chosen
        if (stored.phrase.status, stored.phrase.status_by) == (other, "person")
        and pattern_key(stored.phrase.pattern) not in named
    }


def edit_phrases(
    db: Transaction, lexicon: Lexicon, chosen: Sequence[StoredPhrase], edit: Edit
) -> list[StoredPhrase]:
    """Make one edit to each phrase, unless one of them has changed since it was read."""
    if edit.pattern is not None and len(chosen) > 1:
        raise InputError(f"{len(chosen):,} phrases cannot all have one pattern; name just one")
    if edit.class_ is not None:
        edit = replace(edit, class_=lexicon.scheme.parse_class(edit.class_))
    return update_phrases(db, lexicon, [(each, edit.applied_to(each.phrase)) for each in chosen])


def near_duplicates(db: Transaction, lexicon: Lexicon, phrase: StoredPhrase) -> list[StoredPhrase]:
    """The lexicon's other phrases that say the same, whatever their status; the closest first."""
    others = list_patterns(db, lexicon)
    others.pop(phrase.id, None)
    if not others:
        return []
    ids, word_classes = list(others), load_word_classes(db, lexicon)
    found = near_variants(
        phrase.phrase.pattern, list(others.values()), word_classes, lexicon.language
    )
    return _in_order(db, [ids[at] for at in found])


def _in_order(db: Transaction, ids: Sequence[int]) -> list[StoredPhrase]:
    found = phrases_by_id(db, ids)
    return [found[id_] for id_ in ids]


def _sort_key(stored: StoredPhrase, order: Order) -> tuple[object, ...]:
    """The order that `list_phrases` has the database keep."""
    phrase = stored.phrase
    best = (stored.score is None, -(stored.score or 0))
    first = {"quality": (-phrase.quality, best), "class": (phrase.class_, best), "score": best}
    return first.get(order, ()), phrase.pattern.casefold(), phrase.pattern

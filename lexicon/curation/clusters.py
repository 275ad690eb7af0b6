"""A person's changes to clusters. Later runs go round the clusters that result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.store.clusters import (
    StoredCluster,
    add_clusters,
    list_clusters,
    update_clusters,
)
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import entry_rows, update_rows
from cuebook.lexicon.store.entry_rows import BLANK, personal_values
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.phrases import StoredPhrase, get_phrase


def merge_clusters(db: Transaction, lexicon: Lexicon, patterns: Sequence[str]) -> None:
    """Join the clusters of these phrases, and any that have none, with the first as head."""
    named = [get_phrase(db, lexicon, pattern) for pattern in patterns]
    groups = {_members(db, lexicon, stored): None for stored in named}
    if len(groups) < 2:
        raise RefusedError("there is nothing to merge; name phrases of two or more clusters")
    members = dict.fromkeys([named[0].id, *(member for group in groups for member in group)])
    add_clusters(db, lexicon, [StoredCluster(tuple(members))])


def split_cluster(
    db: Transaction, lexicon: Lexicon, patterns: Sequence[str], singly: bool = False
) -> None:
    """Take phrases out of their cluster into a new one, headed by the first; or each alone.

    The headword stays with the old head. Every part keeps the function, and stays a cue if it was.
    """
    named = [get_phrase(db, lexicon, pattern) for pattern in patterns]
    held = {_cluster(db, lexicon, stored).members for stored in named}
    ids = tuple(dict.fromkeys(stored.id for stored in named))
    if not singly and len(held) > 1:
        raise RefusedError("the phrases are in different clusters; split one cluster at a time")
    if not singly and set(ids) == set(*held):
        raise RefusedError("that is the whole cluster; name some of it, or set each phrase alone")
    groups = [(id_,) for id_ in ids] if singly else [ids]
    add_clusters(db, lexicon, [StoredCluster(group) for group in groups if group not in held])
    _pass_on(db, lexicon, held, groups)


def choose_head(db: Transaction, lexicon: Lexicon, pattern: str) -> None:
    """Name a cluster by this member."""
    head = get_phrase(db, lexicon, pattern)
    old = _cluster(db, lexicon, head)
    members = tuple(dict.fromkeys([head.id, *old.members]))
    update_clusters(db, lexicon, [(old, replace(old, members=members, set_by="person"))])


def _pass_on(
    db: Transaction,
    lexicon: Lexicon,
    wholes: Iterable[tuple[int, ...]],
    parts: Sequence[tuple[int, ...]],
) -> None:
    """Give each part of a split entry the function and kind of the whole, unless it has its own."""
    taken = {member for part in parts for member in part}
    values = {}
    for whole in sorted(wholes):
        heads = [part[0] for part in parts if part[0] in whole]
        heads += [member for member in whole if member not in taken][:1]
        rows = entry_rows(db, lexicon, [whole[0], *heads])
        source = rows.get(whole[0], BLANK)
        for head in heads:
            shared = {name: source[name] for name in ("function", "is_cue", "proposed_cue")}
            values[head] = {**shared, **personal_values(rows.get(head))}
    update_rows(db, lexicon, values)


def _members(db: Transaction, lexicon: Lexicon, stored: StoredPhrase) -> tuple[int, ...]:
    return (stored.id,) if stored.cluster is None else _cluster(db, lexicon, stored).members


def _cluster(db: Transaction, lexicon: Lexicon, stored: StoredPhrase) -> StoredCluster:
    if stored.cluster is None:
        raise RefusedError(
            f"{stored.phrase.pattern!r} is in no cluster; `cuebook clusters merge` makes one"
        )
    return list_clusters(db, lexicon, [stored.cluster])[0]

"""A person's changes to clusters. Later runs go round the clusters that result."""

from collections.abc import Sequence
from dataclasses import replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.store.clusters import (
    StoredCluster,
    add_clusters,
    list_clusters,
    update_clusters,
)
from cuebook.lexicon.store.db.transactions import Transaction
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
    """Take phrases out of their cluster into a new one, headed by the first; or each alone."""
    named = [get_phrase(db, lexicon, pattern) for pattern in patterns]
    held = {_cluster(db, lexicon, stored).members for stored in named}
    ids = tuple(dict.fromkeys(stored.id for stored in named))
    if not singly and len(held) > 1:
        raise RefusedError("the phrases are in different clusters; split one cluster at a time")
    if not singly and set(ids) == set(*held):
        raise RefusedError("that is the whole cluster; name some of it, or set each phrase alone")
    groups = [(id_,) for id_ in ids] if singly else [ids]
    add_clusters(db, lexicon, [StoredCluster(group) for group in groups if group not in held])


def choose_head(db: Transaction, lexicon: Lexicon, pattern: str) -> None:
    """Name a cluster by this member."""
    head = get_phrase(db, lexicon, pattern)
    old = _cluster(db, lexicon, head)
    members = tuple(dict.fromkeys([head.id, *old.members]))
    update_clusters(db, lexicon, [(old, replace(old, members=members, set_by="person"))])


def _members(db: Transaction, lexicon: Lexicon, stored: StoredPhrase) -> tuple[int, ...]:
    return (stored.id,) if stored.cluster is None else _cluster(db, lexicon, stored).members


def _cluster(db: Transaction, lexicon: Lexicon, stored: StoredPhrase) -> StoredCluster:
    if stored.cluster is None:
        raise RefusedError(
            f"{stored.phrase.pattern!r} is in no cluster; `cuebook clusters merge` makes one"
        )
    return list_clusters(db, lexicon, [stored.cluster])[0]

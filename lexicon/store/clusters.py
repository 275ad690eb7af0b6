"""Clusters of a lexicon's phrases."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from cuebook.corpus.documents import Setter
from cuebook.lexicon.phrases import Evidence, evidence_json
from cuebook.lexicon.store.db.tables import clusters
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.log.change_kinds import KEEPERS, Values
from cuebook.lexicon.store.log.changes import Change, apply_changes, leave_clusters


@dataclass(frozen=True, slots=True)
class StoredCluster:
    """`members`, head first, and `proposal` are ids of phrases. `id` is 0 until it is stored.

    `evidence` is None once the members are no longer those that a run counted.
    """

    members: tuple[int, ...]
    evidence: Evidence | None = None
    proposal: int | None = None
    run: int | None = None
    set_by: Setter = "person"
    id: int = 0

    @property
    def state(self) -> Values:
        return {
            "members": list(self.members),
            "evidence": self.evidence and evidence_json(self.evidence),
            "proposal_id": self.proposal,
            "run_id": self.run,
            "set_by": self.set_by,
        }


def list_clusters(
    db: Transaction, lexicon: Lexicon, ids: Collection[int] | None = None
) -> list[StoredCluster]:
    """All clusters, or those of `ids` that exist, oldest first."""
    if ids is None:
        query = select(clusters.c.id).where(clusters.c.lexicon_id == lexicon.id)
        ids = db.connection.scalars(query).all()
    states = KEEPERS["cluster"].read(db, lexicon.id, [str(id_) for id_ in ids])
    found = [_cluster(int(subject), state) for subject, state in states.items() if state]
    return sorted(found, key=lambda cluster: cluster.id)


def add_clusters(
    db: Transaction,
    lexicon: Lexicon,
    new: Sequence[StoredCluster],
    run: int | None = None,
    *,
    alone: Iterable[int] = (),
) -> range:
    """Store clusters, and return their ids.

    Their members leave any other cluster, and so do the phrases in `alone`.
    """
    ids = db.new_ids(clusters, len(new))
    leaving = {*alone, *(member for each in new for member in each.members)}
    changes = leave_clusters(db, lexicon.id, leaving)
    changes += [Change("cluster", str(i), None, c.state) for i, c in zip(ids, new, strict=True)]
    apply_changes(db, lexicon.id, changes, run)
    return ids


def update_clusters(
    db: Transaction,
    lexicon: Lexicon,
    edits: Iterable[tuple[StoredCluster, StoredCluster | None]],
    run: int | None = None,
) -> None:
    """Replace each cluster, or with None dissolve it, unless it changed since it was read."""
    changes = (
        Change("cluster", str(old.id), old.state, new.state if new else None) for old, new in edits
    )
    apply_changes(db, lexicon.id, changes, run)


def _cluster(id_: int, state: Values) -> StoredCluster:
    evidence = state["evidence"] and Evidence(**state["evidence"])
    members = tuple(state["members"])
    return StoredCluster(
        members, evidence, state["proposal_id"], state["run_id"], state["set_by"], id_
    )

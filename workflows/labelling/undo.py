"""Taking back the labels that one change gave."""

from dataclasses import dataclass

from cuebook.corpus.labels.decisions import Decision
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents import labels


@dataclass(frozen=True, kw_only=True)
class UndoneLabels:
    """The `decisions` of the change `undoes`. `change` is the undo, or None after a dry run."""

    decisions: tuple[Decision, ...]
    undoes: int
    change: int | None


def undo_last_labels(store: Store, corpus: str, *, dry_run: bool = False) -> UndoneLabels:
    """Take back the current user's latest labelling of a corpus."""
    with store.writing("undo", create=False, dry_run=dry_run) as db:
        return _undo(db, labels.last_labelling(db, corpus), dry_run=dry_run)


def undo_labels(store: Store, change: int, *, dry_run: bool = False) -> UndoneLabels | None:
    """Take back the labels of a change. If it concerns no labels, do nothing and return None."""
    with store.reading() as db:
        if labels.decisions_of_change(db, change) is None:
            return None
    with store.writing("undo", create=False, dry_run=dry_run) as db:
        return _undo(db, change, dry_run=dry_run)


def _undo(db: Transaction, change: int, *, dry_run: bool) -> UndoneLabels:
    decisions = tuple(labels.undo_labels(db, change))
    return UndoneLabels(decisions=decisions, undoes=change, change=None if dry_run else db.recorded)

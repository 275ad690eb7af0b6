"""Bringing into a lexicon what a snapshot has changed since the two parted."""

from dataclasses import dataclass

from cuebook.corpus.errors import NotFoundError
from cuebook.lexicon.curation import forks
from cuebook.lexicon.merging import Conflict, Side
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.lexicons import Lexicon, get_lexicon
from cuebook.workflows.curating.changes import Changes, changes_so_far
from cuebook.workflows.results import Result
from cuebook.workflows.snapshots import rules_caveats, snapshot_in


@dataclass(frozen=True, kw_only=True)
class MergeResult(Result):
    """What a merge changed, the snapshots from which both sides descend, and their conflicts."""

    changes: Changes
    bases: tuple[str, ...]
    conflicts: tuple[Conflict, ...]


def merge_into(
    store: Store,
    lexicon: str,
    theirs: Snapshot,
    *,
    base: str | None = None,
    prefer: Side | None = None,
    dry_run: bool = False,
    list_up_to: int | None = None,
) -> MergeResult:
    """Merge a snapshot into a lexicon. Conflicts stop any change, unless `prefer` settles them.

    `base` names the snapshot that both began from. By default it is found in the store.
    """
    with store.writing("lexicon merge", create=False, dry_run=dry_run) as db:
        ours = get_lexicon(db, lexicon)
        bases = _known_bases(db, ours, theirs) if base is None else [snapshot_in(db, base)]
        conflicts = forks.merge_snapshot(db, ours, theirs, bases=bases, prefer=prefer)
        changes = changes_so_far(db, dry_run=dry_run, list_up_to=list_up_to)
    refs = tuple(each.ref for each in bases)
    unrelated = (
        f"{lexicon} and {theirs.ref} have no known snapshot in common, so nothing is dropped "
        "and values that differ conflict; --base names one"
    )
    return MergeResult(
        changes=changes,
        bases=refs,
        conflicts=tuple(conflicts),
        notes=(f"both descend from {' and '.join(refs)}",) if bases else (),
        caveats=rules_caveats(*(b for b in bases if b is not theirs)) if bases else (unrelated,),
    )


def _known_bases(db: Transaction, ours: Lexicon, theirs: Snapshot) -> list[Snapshot]:
    """Those that can still be had. One from outside the store may be known only as the latest."""
    found = []
    for ref, hash_ in forks.merge_bases(db, ours, theirs):
        for each in (ref, f"{ref.partition('@')[0]}@latest"):
            try:
                same = (theirs.ref, theirs.hash) == (ref, hash_)
                snapshot = theirs if same else snapshot_in(db, each)
            except NotFoundError:
                continue
            if snapshot.hash == hash_:
                found.append(snapshot)
                break
    return found

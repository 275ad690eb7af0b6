"""Freezing a lexicon as a snapshot, and finding the snapshot that a reference names."""

from dataclasses import dataclass

from cuebook.corpus.errors import NotFoundError
from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.starter import starter_number, starter_snapshot
from cuebook.lexicon.store import lexicons, phrases, snapshots
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.workflows.results import Result, counted


@dataclass(frozen=True, kw_only=True)
class SnapshotResult(Result):
    """A new snapshot. `info` has its tags, parents, author and time."""

    snapshot: Snapshot
    info: snapshots.SnapshotInfo

    @property
    def ref(self) -> str:
        """The snapshot's reference, such as `cues@2`."""
        return self.snapshot.ref


def create_snapshot(store: Store, lexicon: str, *, tag: str | None = None) -> SnapshotResult:
    """Freeze the accepted phrases of a lexicon as its next version.

    With `tag`, the snapshot can also be named `LEXICON@TAG`.
    """
    with store.writing("snapshot create", create=False) as db:
        snapshot = snapshots.create_snapshot(db, lexicon, tag)
        held = lexicons.get_lexicon(db, lexicon)
        *earlier, info = snapshots.list_snapshots(db, held)
        undecided = phrases.count_phrases(db, held, phrases.PhraseFilter(statuses=["candidate"]))
    notes, caveats = [], []
    if not info.phrases:
        caveats.append(f"{lexicon} has no accepted phrases, so {info.ref} is empty")
    if undecided:
        notes.append(f"{counted(undecided, 'candidate')} left out, as not yet accepted")
    if earlier and earlier[-1].hash == info.hash:
        previous = resolve_snapshot(store, earlier[-1].ref)
        same = (
            "phrases, and so the same hash,"
            if diff_snapshots(previous, snapshot).entries
            else "content"
        )
        notes.append(f"{info.ref} has the same {same} as {earlier[-1].ref}")
    return SnapshotResult(snapshot=snapshot, info=info, notes=tuple(notes), caveats=tuple(caveats))


def resolve_snapshot(store: Store, ref: str) -> Snapshot:
    """Return the snapshot that a reference names: `NAME@3`, `NAME@TAG` or `NAME@latest`.

    `starter@latest` works before the store exists, but a store's own lexicon of that name comes
    first.
    """
    try:
        with store.reading() as db:
            return snapshots.load_snapshot(db, ref)
    except NotFoundError as missing:
        return _shipped(ref, missing)


def snapshot_in(db: Transaction, ref: str) -> Snapshot:
    """As `resolve_snapshot`, in a transaction that is already open."""
    try:
        return snapshots.load_snapshot(db, ref)
    except NotFoundError as missing:
        return _shipped(ref, missing)


def rules_caveats(*used: Snapshot | None) -> tuple[str, ...]:
    """A caveat for each snapshot that was made under other tokenising rules than today's."""
    caveats = (_rules_caveat(snapshot) for snapshot in used if snapshot)
    return tuple(dict.fromkeys(filter(None, caveats)))


def _rules_caveat(snapshot: Snapshot) -> str | None:
    made = f"{snapshot.ref} was made under version {snapshot.rules} of the tokenising rules"
    if snapshot.rules not in (UNSPLIT_RULES, RULES_VERSION):
        read = f"is read under version {RULES_VERSION}"
        return f"{made} and {read}, so its phrases may match differently"
    if snapshot.rules == UNSPLIT_RULES and snapshot.is_unspaced:
        return (
            f"{made}, so its phrases in unspaced scripts match only between spaces or punctuation; "
            f"to match them anywhere, run `cuebook snapshot create {snapshot.lexicon}`, and train "
            "any model again"
        )
    return None


def _shipped(ref: str, missing: NotFoundError) -> Snapshot:
    if (number := starter_number(ref)) is None:
        raise missing
    return starter_snapshot(number)

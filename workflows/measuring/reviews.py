"""Reading from the change log how far a lexicon's review had come at one of its snapshots."""

from cuebook.classifier.comparing.curation import Review
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.log.change_kinds import PHRASE_FIELDS
from cuebook.lexicon.store.log.history import list_changes
from cuebook.lexicon.store.runs import load_run
from cuebook.lexicon.store.snapshots import SnapshotInfo, list_snapshots


def review_of(db: Transaction, snapshot: Snapshot) -> Review:
    """The review as it stood when the snapshot was taken. Later decisions play no part.

    A fork or a merge carries on its parents' reviews. A snapshot from elsewhere has no record.
    """
    known = {(info.ref, info.hash): info for info in list_snapshots(db)}
    own = known.get((snapshot.ref, snapshot.hash))
    lineage = [own] if own else []
    for info in lineage:
        parents = (known.get(parent) for parent in (info.parent, *info.merged) if parent)
        lineage += [parent for parent in parents if parent and parent not in lineage]

    runs: set[int] = set()
    unreviewed: dict[str, Phrase] = {}
    for info in reversed(lineage):
        for phrase, run in _phrases_at(db, info):
            runs |= {run} if run else set()
            if phrase.status == "candidate":
                unreviewed[pattern_key(phrase.pattern)] = phrase
            elif unreviewed:
                unreviewed.pop(pattern_key(phrase.pattern), None)
    return Review(snapshot, [load_run(db, run) for run in sorted(runs)], unreviewed)


def _phrases_at(db: Transaction, info: SnapshotInfo) -> list[tuple[Phrase, int | None]]:
    """The lexicon's phrases of every status, each with the run that last proposed it."""
    [taken] = list_changes(db, info.lexicon_id, kind="snapshot", subject=str(info.number))
    logged = list_changes(db, info.lexicon_id, kind="phrase")
    states = {each.change.subject: each.change.new for each in logged if each.id < taken.id}
    return [
        (Phrase(*(state[name] for name in PHRASE_FIELDS)), state["run_id"])
        for state in states.values()
        if state
    ]

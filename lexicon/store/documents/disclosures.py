"""The record of held-out sentences that a person has been shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from cuebook.corpus.fingerprints import Fingerprint, find_copies
from cuebook.lexicon.store.db.transactions import Stamp, Transaction
from cuebook.lexicon.store.log.history import list_events, record_event
from cuebook.lexicon.store.seen import load_seen, save_seen

_EVENT = "held-out sentences shown"


@dataclass(frozen=True)
class Disclosure:
    """One showing of `sentences`. `documents` counts those asked about that it drew on."""

    stamp: Stamp
    sentences: int
    documents: int


def record_disclosure(
    db: Transaction, corpus: str, documents: Sequence[Fingerprint], sentences: int
) -> None:
    record_event(db, _EVENT, corpus, {"seen_id": save_seen(db, documents), "sentences": sentences})


def find_disclosures(db: Transaction, documents: Sequence[Fingerprint]) -> list[Disclosure]:
    """The showings that drew on these documents or copies of them, in any corpus. Oldest first."""
    events = list_events(db, _EVENT)
    shared = {
        seen_id: len(find_copies(documents, load_seen(db, seen_id)))
        for seen_id in {event.details["seen_id"] for event in events}
    }
    found = (
        Disclosure(e.stamp, e.details["sentences"], shared[e.details["seen_id"]]) for e in events
    )
    return [each for each in found if each.documents]

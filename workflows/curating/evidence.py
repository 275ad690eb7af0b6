"""Recording that a person has looked at a corpus while working on a lexicon."""

from cuebook.lexicon.curation.evidence import Consultation, record_seen
from cuebook.lexicon.store.db.database import Store
from cuebook.workflows.results import counted


def record_consultation(store: Store, consultation: Consultation, command: str) -> tuple[str, ...]:
    """Record the documents as having fed the lexicon. Returns a note if any of them is new."""
    count, lexicon = record_seen(store, consultation, command), consultation.lexicon
    if not count or lexicon is None:
        return ()
    documents, corpus = counted(count, "training document"), consultation.concordance.corpus.name
    return (f"{documents} of {corpus} recorded as seen by {lexicon.name}",)

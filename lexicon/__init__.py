"""Patterns, the matcher, phrases, snapshots and their store."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "Entry",
    "Occurrence",
    "Phrase",
    "Run",
    "Snapshot",
    "Store",
    "Wording",
    "load_corpus",
    "load_snapshot",
    "read_bundle",
    "spot_phrases",
    "starter_snapshot",
    "write_bundle",
]

if TYPE_CHECKING:
    from cuebook.lexicon.entries import Entry, Wording
    from cuebook.lexicon.exchange.bundles import read_bundle, write_bundle
    from cuebook.lexicon.matching.find import Occurrence, spot_phrases
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.runs import Run
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.starter import starter_snapshot
    from cuebook.lexicon.store.db.database import Store
    from cuebook.lexicon.store.documents.corpora import load_corpus
    from cuebook.lexicon.store.snapshots import load_snapshot
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "exchange.bundles": "read_bundle write_bundle",
            "matching.find": "Occurrence spot_phrases",
            "phrases": "Phrase",
            "runs": "Run",
            "snapshots": "Snapshot",
            "starter": "starter_snapshot",
            "store.documents.corpora": "load_corpus",
            "store.db.database": "Store",
            "store.snapshots": "load_snapshot",
            "entries": "Entry Wording",
        },
    )

"""Naming patterns by their entries, in listings of single phrases."""

from cuebook.lexicon.entries import entries_of
from cuebook.lexicon.snapshots import Snapshot


def headwords_of(*snapshots: Snapshot) -> dict[str, str]:
    """The headword of each pattern that is not its own, from the snapshots that have entries."""
    return {
        pattern: entry.headword
        for snapshot in snapshots
        if snapshot.entries
        for entry in entries_of(snapshot)
        for pattern in entry.patterns
        if entry.headword != pattern
    }

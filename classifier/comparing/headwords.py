"""Naming patterns by their entries, in listings of single phrases."""

from cuebook.lexicon.snapshots import Snapshot


def headwords_of(*snapshots: Snapshot) -> dict[str, str]:
    """The headword of each pattern that is not its own. Where they differ, the last one's."""
    return {
        pattern: entry.headword
        for snapshot in snapshots
        for entry in snapshot.entries
        for pattern in entry.patterns
        if entry.headword != pattern
    }

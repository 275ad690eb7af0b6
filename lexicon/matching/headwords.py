"""Naming matches by the headwords of their entries."""

from cuebook.lexicon.entries import covering_entries, derived_headword
from cuebook.lexicon.snapshots import Snapshot


class Headwords(dict[str, str]):
    """By pattern, the headword that `entries_of` gives its entry, derived when first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._entries = {p: entry for entry in covering_entries(snapshot) for p in entry.patterns}

    def __missing__(self, pattern: str) -> str:
        entry, snapshot = self._entries[pattern], self._snapshot
        self[pattern] = headword = entry.headword or derived_headword(
            entry.patterns[0], snapshot.word_classes, snapshot.language
        )
        return headword

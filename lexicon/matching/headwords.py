"""Naming matches by the headwords of their entries."""

from cuebook.lexicon.entries import covering_entries, headword_of
from cuebook.lexicon.snapshots import Snapshot


class Headwords(dict[str, str]):
    """By pattern, the headword that `entries_of` gives its entry, derived when first asked for."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._entries = {p: entry for entry in covering_entries(snapshot) for p in entry.patterns}

    def __missing__(self, pattern: str) -> str:
        self[pattern] = headword = headword_of(self._entries[pattern], self._snapshot)
        return headword

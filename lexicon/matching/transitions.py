"""The matcher's transitions: a hash table that answers for a whole array of keys at once."""

import numpy as np

from cuebook.corpus.arrays import Ints, hash_slots

_EMPTY = -1


class Edges:
    """Maps distinct non-negative keys to positive targets, by linear probing."""

    def __init__(self, keys: Ints, targets: Ints) -> None:
        # At most a quarter full, so that most absent keys are settled by the first probe.
        self._bits = max(4, (4 * len(keys)).bit_length())
        self._keys = np.full(2**self._bits, _EMPTY, np.int64)
        self._targets = np.zeros(2**self._bits, np.int32)
        slots = hash_slots(keys, self._bits)
        while len(keys):
            free = self._keys[slots] == _EMPTY
            self._keys[slots[free]] = keys[free]
            placed = self._keys[slots] == keys
            self._targets[slots[placed]] = targets[placed]
            keys, targets, slots = keys[~placed], targets[~placed], self._next(slots[~placed])

    def __reduce__(self) -> tuple[type["Edges"], tuple[Ints, Ints]]:
        """Workers are sent the entries alone, which are a fraction of the table."""
        used = self._keys != _EMPTY
        return Edges, (self._keys[used], self._targets[used])

    def follow(self, keys: Ints) -> tuple[Ints, Ints]:
        """The indices of the keys that are in the table, and their targets."""
        slots = hash_slots(keys, self._bits)
        held = self._keys.take(slots)
        found = held == keys
        asking = ((held != _EMPTY) ^ found).nonzero()[0]
        while len(asking):
            slots[asking] = further = self._next(slots.take(asking))
            held = self._keys.take(further)
            found[asking] = hit = held == keys.take(asking)
            asking = asking[(held != _EMPTY) ^ hit]
        hits = found.nonzero()[0]
        return hits, self._targets.take(slots.take(hits)).astype(np.int64)

    def _next(self, slots: Ints) -> Ints:
        following: Ints = (slots + 1) & (len(self._keys) - 1)
        return following

"""Counts by integer key, which add up across shards: exactly, or in bounded memory."""

from dataclasses import dataclass

import numpy as np

from cuebook.corpus.arrays import Ints, run_starts


@dataclass(frozen=True)
class KeyCounts:
    """Sorted keys, each once, with their counts."""

    keys: Ints
    counts: Ints

    @classmethod
    def of_sorted(cls, keys: Ints, weights: Ints | None = None) -> "KeyCounts":
        """How often each key occurs, or the sum of its weights."""
        starts = run_starts(keys).nonzero()[0]
        if weights is None:
            return cls(keys[starts], np.diff(starts, append=len(keys)))
        return cls(keys[starts], np.add.reduceat(weights, starts, dtype=np.int64))

    def __add__(self, other: "KeyCounts") -> "KeyCounts":
        keys = np.concatenate([self.keys, other.keys])
        # A stable sort merges two sorted runs in linear time.
        order = np.argsort(keys, kind="stable")
        return self.of_sorted(keys[order], np.concatenate([self.counts, other.counts])[order])


@dataclass(frozen=True)
class HeavyHitters:
    """The commonest keys, as a Misra-Gries summary that can be merged (Agarwal et al. 2012).

    A sum holds at most `capacity` keys. The true count of any key, held or not, is at most `error`
    above what is held. The error is at most the total of all counts divided by the capacity.
    """

    held: KeyCounts
    capacity: int
    error: int = 0

    def __len__(self) -> int:
        return len(self.held.keys)

    def __add__(self, other: "HeavyHitters") -> "HeavyHitters":
        held, cut = self.held + other.held, 0
        if (excess := len(held.keys) - self.capacity) > 0:
            cut = int(np.partition(held.counts, excess - 1)[excess - 1])
            kept = (held.counts > cut).nonzero()[0]
            held = KeyCounts(held.keys.take(kept), held.counts.take(kept) - cut)
        return HeavyHitters(held, self.capacity, self.error + other.error + cut)

    def possibly_reaching(self, count: int) -> Ints:
        """The keys whose true count may be `count` or more, which must exceed the error."""
        return self.held.keys[self.held.counts >= count - self.error]

"""Counts by integer key, which add up exactly across shards."""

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

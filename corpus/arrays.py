"""Array types, and index arithmetic for rows of unequal length."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)


def offsets(lengths: Ints | Bools) -> Ints:
    """Where each of these rows starts when they are laid end to end, and where the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:], dtype=np.int64)
    return bounds


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for each pair, joined."""
    bounds = offsets(lengths)
    indices: Ints = np.repeat(starts - bounds[:-1], lengths)
    indices += np.arange(bounds[-1])
    return indices


def run_starts(values: Ints) -> Bools:
    """True at each value that differs from the one before it."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def distinct(values: Ints) -> Ints:
    """The values, sorted, each once. On large integer arrays this outruns `np.unique`."""
    values = np.sort(values)
    return values[run_starts(values)]


def hash_slots(keys: Ints, bits: int) -> Ints:
    """Each key's slot in a hash table of `2**bits` slots, by Fibonacci hashing."""
    spread = keys.astype(np.int64, copy=False).view(np.uint64) * _FIBONACCI
    spread >>= np.uint64(64 - bits)
    return spread.view(np.int64)

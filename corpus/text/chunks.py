"""Cutting text at its spaces and finding the chunks that repeat, without a string for each one.

Nine chunks in ten of a long text repeat an earlier one, and so need not be tokenised again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuebook.corpus.arrays import Ints, hash_slots, offsets, ranges

_SPACE = ord(" ")
# Chunks are compared a block of 8 bytes at a time, each read as one integer.
_BLOCK = 8
_FIRST_BYTES = np.array([256**size - 1 for size in range(_BLOCK + 1)], np.uint64)
# Tokenising so few chunks again is quicker than comparing another block of them.
_FEW = 32


@dataclass(frozen=True)
class Chunks:
    """Text i is the `spellings` that `numbers[bounds[i]:bounds[i + 1]]` index, joined by spaces.

    The spellings are in order of first use. A few are listed more than once.
    """

    spellings: list[str]
    numbers: Ints
    bounds: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Chunks":
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        # The padding lets a whole block be read from any place in the last chunk.
        data = np.frombuffer(b" ".join([b"", *encoded, bytes(_BLOCK)]), np.uint8)
        starts = (data == _SPACE).nonzero()[0]
        starts += 1
        text_starts = offsets(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1) + 1
        bounds = np.searchsorted(starts, text_starts)

        # A chunk includes the space after it, so that none is the beginning of another.
        starts, sizes = starts[:-1], np.diff(starts)
        original = _originals(data, starts, sizes)
        listed = (original == np.arange(len(original))).nonzero()[0]
        numbers = np.empty(len(original), np.int64)
        numbers[listed] = np.arange(len(listed))
        spelt = data.take(ranges(starts.take(listed), sizes.take(listed))).tobytes()
        spellings = spelt.decode("utf-8", "surrogatepass").split(" ")[:-1]
        return cls(spellings, numbers.take(original), bounds)


def _originals(data: np.ndarray, starts: Ints, sizes: Ints) -> Ints:
    """For each chunk, the index of the first with the same bytes, or now and then its own."""
    blocks = np.ndarray(len(data) - _BLOCK + 1, "<u8", data, strides=(1,))

    def block(starts: Ints, sizes: Ints) -> Ints:
        read: Ints = (blocks[starts] & _FIRST_BYTES.take(sizes, mode="clip")).view(np.int64)
        return read

    original = _first_alike(block(starts, sizes))
    unread = (sizes > _BLOCK).nonzero()[0]
    read = _BLOCK
    while len(unread) > _FEW:
        left = sizes.take(unread) - read
        alike = _first_alike(block(starts.take(unread) + read, left), original.take(unread))
        original[unread] = unread.take(alike)
        unread, read = unread.take((left > _BLOCK).nonzero()[0]), read + _BLOCK
    original[unread] = unread
    return original


def _first_alike(keys: Ints, groups: Ints | None = None) -> Ints:
    """For each key, the index of the first equal one in its group.

    A slot of the hash table holds only its first key. Any other key there gets its own index.
    """
    bits, own = len(keys).bit_length(), np.arange(len(keys), dtype=np.int32)
    slots = hash_slots(keys if groups is None else keys + hash_slots(groups, 64), bits)
    table = np.full(2**bits, len(keys), np.int32)
    np.minimum.at(table, slots, own)
    first = table.take(slots).astype(np.int64)
    differs = keys.take(first) != keys
    if groups is not None:
        differs |= groups.take(first) != groups
    collided = differs.nonzero()[0]
    first[collided] = collided
    return first

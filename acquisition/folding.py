"""Folding patterns that match the same sentences into one, and ranking what is left."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.shards import Shard, Shards, summed
from cuebook.corpus.arrays import Floats, Ints
from cuebook.lexicon.matcher import Matcher

# Two related patterns are one phrase when their sentences overlap this much (Jaccard).
_SAME = 0.8
# What is left of a phrase's rank when a better one already finds all its sentences.
_REPEATED = 0.03


def overlaps(shards: Shards, matcher: Matcher, kin: Sequence[Collection[str]]) -> sparse.csr_array:
    """Patterns by patterns: the sentences that two share, if they also share a word's `kin`."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for index, names in enumerate(kin):
        for name in names:
            groups[name].append(index)
    rows = np.array([index for members in groups.values() for index in members], np.int64)
    columns = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    has = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), (len(kin), len(groups)))
    shared: sparse.csr_array = summed(shards, partial(_shared_sentences, matcher, has @ has.T))
    return shared


def fold(shared: sparse.csr_array, preference: Floats) -> Ints:
    """The patterns that stay: those to which no pattern that matches nearly alike is preferred."""
    sizes, pairs = shared.diagonal(), shared.tocoo()
    alike = pairs.data >= _SAME * (sizes[pairs.row] + sizes[pairs.col] - pairs.data)
    place = np.argsort(np.argsort(-preference, kind="stable"))
    kept = sizes > 0
    kept[pairs.row[alike & (place[pairs.col] < place[pairs.row])]] = False
    return np.flatnonzero(kept)


def discount_repeats(shared: sparse.csr_array, worth: Floats) -> Floats:
    """`worth`, lowered for each pattern by how much it nests in, or around, a worthier one."""
    sizes, repeated = shared.diagonal(), np.zeros(len(worth))
    result = np.zeros(len(worth))
    waiting = [(-value, index) for index, value in enumerate(worth.tolist())]
    heapq.heapify(waiting)
    while waiting:
        negative, index = heapq.heappop(waiting)
        value = float(worth[index] * (1 - (1 - _REPEATED) * repeated[index]))
        if value < -negative:
            heapq.heappush(waiting, (-value, index))
            continue
        result[index] = value
        row = slice(shared.indptr[index], shared.indptr[index + 1])
        others = shared.indices[row]
        nesting = shared.data[row] / np.maximum(np.minimum(sizes[others], sizes[index]), 1)
        jaccard = shared.data[row] / (sizes[others] + sizes[index] - shared.data[row])
        repeated[others] = np.maximum(repeated[others], nesting * np.minimum(1, 0.6 + 2 * jaccard))
    return result


def _shared_sentences(
    matcher: Matcher, related: sparse.csr_array, shard: Shard
) -> sparse.csr_array:
    matches = matcher.matrix(shard.tokens).astype(np.int32)
    return sparse.csr_array((matches.T @ matches).multiply(related), dtype=np.int64)

"""Folding patterns that match the same sentences into one, and ranking what is left."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.phrasing import Steps
from cuebook.acquisition.shards.source import Shard, Shards, summed
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally

# Two related patterns are one phrase when their sentences overlap this much (Jaccard).
_SAME = 0.8
# The G² by which a narrower pattern must differ from a wider one.
_DIFFERS = 2.7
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
    ones = np.ones(len(rows), np.int64)
    has = sparse.csr_array((ones, (rows, columns)), (len(kin), len(groups)))
    shared: sparse.csr_array = summed(shards, partial(_shared_sentences, matcher, has))
    # Two patterns have been counted once for each kin that they share.
    pairs = shared.tocoo()
    if shared.nnz:
        shared.data //= has[pairs.row].multiply(has[pairs.col]).sum(axis=1)
    return shared.sorted_indices()


def fold(shared: sparse.csr_array, preference: Floats) -> Ints:
    """The patterns that stay: those to which no pattern that matches nearly alike is preferred."""
    sizes, pairs = shared.diagonal(), shared.tocoo()
    alike = pairs.data >= _SAME * (sizes[pairs.row] + sizes[pairs.col] - pairs.data)
    place = np.argsort(np.argsort(-preference, kind="stable"))
    kept = sizes > 0
    kept[pairs.row[alike & (place[pairs.col] < place[pairs.row])]] = False
    return np.flatnonzero(kept)


def needless(shared: sparse.csr_array, counts: Tally, wordings: Sequence[Steps]) -> Bools:
    """Which patterns only narrow a wider one, to no purpose.

    A narrower pattern has a purpose if its sentences differ, in gold or in some role, from the
    rest of the wider one's. One that adds a word class, with no gap, is a phrase of its own, and so
    is one that spells out a broad class.
    """
    cues = [[step for step in steps if step and step.is_cue] for steps in wordings]
    loose = [
        None in s or any(c.kin[0] != "@" for c in own)
        for s, own in zip(wordings, cues, strict=True)
    ]
    broad = [any(cue.is_broad for cue in own) for own in cues]
    cores = [tuple(cue.kin for cue in own) for own in cues]
    sizes, pairs = shared.diagonal(), shared.tocoo()
    numbers: dict[tuple[str, ...], int] = {}
    core = np.array([numbers.setdefault(each, len(numbers)) for each in cores], np.int64)
    inside = (pairs.data == sizes[pairs.row]) & (pairs.data < sizes[pairs.col])
    strays = np.array(loose, bool)[pairs.row] & ~np.array(broad, bool)[pairs.col]
    inside &= strays | (core[pairs.row] == core[pairs.col])
    rows = pairs.row[inside]
    narrow, wide = counts[rows], counts[pairs.col[inside]]
    gold = log_likelihood_ratio(narrow.gold, narrow.sentences, wide.gold, wide.sentences)
    labelled = [part.roles.sum(axis=1, keepdims=True) for part in (narrow, wide)]
    roles = log_likelihood_ratio(narrow.roles, labelled[0], wide.roles, labelled[1])
    found = np.zeros(len(sizes), bool)
    found[rows[np.maximum(np.abs(gold), roles.max(axis=1, initial=0)) < _DIFFERS]] = True
    return found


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


def _shared_sentences(matcher: Matcher, has: sparse.csr_array, shard: Shard) -> sparse.csr_array:
    """Each sentence is split into a row for each kin, so that unrelated patterns never meet."""
    matches = matcher.matrix(shard.tokens).tocoo()
    by_kin = has[matches.col].tocoo()
    cells = matches.row[by_kin.row].astype(np.int64) * has.shape[1] + by_kin.col
    used, rows = np.unique(cells, return_inverse=True)
    places = rows, matches.col[by_kin.row]
    split = sparse.csr_array((by_kin.data, places), (len(used), has.shape[0]))
    return sparse.csr_array(split.T @ split)

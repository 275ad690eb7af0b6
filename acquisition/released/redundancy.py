"""Finding patterns that add nothing to another: near-duplicates, and needless narrowings."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.phrasing import Steps
from cuebook.acquisition.shards.source import Shard, Shards, summed
from cuebook.corpus.arrays import Bools, Floats
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally

# Two related patterns are near-duplicates from this Jaccard similarity of their sentences.
_DUPLICATE_JACCARD = 0.8
# The G² by which a narrower pattern must differ from a wider one (about p < .05, one-sided).
_MIN_DIFFERENCE = 2.7


def overlaps(
    shards: Shards, matcher: Matcher, concepts: Sequence[Collection[str]]
) -> sparse.csr_array:
    """Patterns by patterns: how many sentences both match. The diagonal has each one's own count.

    Only related patterns are counted: those with one of their `concepts` in common. Two different
    phrases that happen to stand in the same sentences are not redundant.
    """
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for index, names in enumerate(concepts):
        for name in names:
            groups[name].append(index)
    rows = np.array([index for members in groups.values() for index in members], np.int64)
    columns = np.repeat(np.arange(len(groups)), [len(members) for members in groups.values()])
    ones = np.ones(len(rows), np.int64)
    has_concept = sparse.csr_array((ones, (rows, columns)), (len(concepts), len(groups)))
    shared: sparse.csr_array = summed(shards, partial(_shared_sentences, matcher, has_concept))
    # Two patterns have been counted once for each concept that they share.
    pairs = shared.tocoo()
    if shared.nnz:
        shared.data //= has_concept[pairs.row].multiply(has_concept[pairs.col]).sum(axis=1)
    return shared.sorted_indices()


def near_duplicates(shared: sparse.csr_array, *, preference: Floats) -> Bools:
    """Which patterns match nothing, or nearly the same sentences as one of higher `preference`."""
    sizes, pairs = shared.diagonal(), shared.tocoo()
    either = sizes[pairs.row] + sizes[pairs.col] - pairs.data
    alike = pairs.data >= _DUPLICATE_JACCARD * either
    rank = np.argsort(np.argsort(-preference, kind="stable"))
    duplicate: Bools = sizes == 0
    duplicate[pairs.row[alike & (rank[pairs.col] < rank[pairs.row])]] = True
    return duplicate


def subsumed(shared: sparse.csr_array, counts: Tally, wordings: Sequence[Steps]) -> Bools:
    """Which patterns match a subset of a wider pattern's sentences, and signal nothing different.

    A narrower pattern signals something different if its sentences differ, in gold or in some role,
    from the rest of the wider one's. It is kept without that test if it adds a word class and has
    no gap, or if it spells out a broad class, since it is then a phrase in its own right.
    """
    contents = [[step for step in steps if step and step.is_content] for steps in wordings]
    has_gap = np.array([None in steps for steps in wordings], bool)
    has_unclassed = np.array([not all(s.in_word_class for s in each) for each in contents], bool)
    has_broad = np.array([any(s.is_broad for s in each) for each in contents], bool)
    # Patterns with the same concepts in the same order get the same number.
    numbers: dict[tuple[str, ...], int] = {}
    sequences = (tuple(symbol.concept for symbol in each) for each in contents)
    sequence = np.array([numbers.setdefault(each, len(numbers)) for each in sequences], np.int64)

    sizes, pairs = shared.diagonal(), shared.tocoo()
    narrow, wide = pairs.row, pairs.col
    proper_subset = (pairs.data == sizes[narrow]) & (pairs.data < sizes[wide])
    loose = (has_gap | has_unclassed)[narrow] & ~has_broad[wide]
    tested = proper_subset & (loose | (sequence[narrow] == sequence[wide]))
    narrow, wide = narrow[tested], wide[tested]
    found = np.zeros(len(sizes), bool)
    found[narrow[_difference(counts[narrow], counts[wide]) < _MIN_DIFFERENCE]] = True
    return found


def _difference(narrow: Tally, wide: Tally) -> Floats:
    """The highest G², over gold and the roles, of each narrow pattern within its wide one."""
    gold = log_likelihood_ratio(narrow.gold, narrow.sentences, wide.gold, wide.sentences)
    labelled = [part.roles.sum(axis=1, keepdims=True) for part in (narrow, wide)]
    roles = log_likelihood_ratio(narrow.roles, labelled[0], wide.roles, labelled[1])
    return np.asarray(np.maximum(np.abs(gold), roles.max(axis=1, initial=0)))


def _shared_sentences(
    matcher: Matcher, has_concept: sparse.csr_array, shard: Shard
) -> sparse.csr_array:
    """One shard's overlaps. A sentence has a row per concept, so only related patterns meet."""
    matches = matcher.matrix(shard.tokens).tocoo()
    by_concept = has_concept[matches.col].tocoo()
    cells = matches.row[by_concept.row].astype(np.int64) * has_concept.shape[1] + by_concept.col
    used, rows = np.unique(cells, return_inverse=True)
    places = rows, matches.col[by_concept.row]
    split = sparse.csr_array((by_concept.data, places), (len(used), has_concept.shape[0]))
    return sparse.csr_array(split.T @ split)

"""Stock sentences, which are matched once however often they occur.

A matcher cannot tell apart the words that none of its patterns has, nor most numbers. So "we thank
Smith for grant 12" repeats "we thank Jones for grant 7", and one search does for both.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cuebook.corpus.arrays import Bools, Ints, distinct, offsets, ranges
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.text.tokens import Tokens, is_number
from cuebook.lexicon.matching.tally import Tally, tally

# Text is repetitive if this share of its tokens is in sentences that repeat an earlier one, going
# by the words that have at least so many uses.
_REPEATED_SHARE, _USUAL_WORD = 0.1, 20


@dataclass(frozen=True)
class Repeats:
    """`tokens` has each distinct sentence once, and `original` gives each sentence's place there.

    `original` is None if every sentence stands for itself.
    """

    tokens: Tokens
    original: Ints | None = None

    @classmethod
    def of(cls, tokens: Tokens, kinds: Ints | None) -> "Repeats":
        """Words count as equal if they have the same `kinds`. With None, nothing is compared."""
        if kinds is None:
            return cls(tokens)
        firsts, original = _distinct_rows(kinds.take(tokens.ids), tokens.bounds)
        return cls(tokens.select(firsts), original)

    def summed(self, values: Ints | Bools) -> Ints:
        """For each distinct sentence, the sum of the `values` of its copies."""
        whole = values.astype(np.int64)
        return whole if self.original is None else self._copies() @ whole

    def expanded(self, sentences: Ints) -> tuple[Ints, Ints]:
        """For each copy of each of these distinct sentences: an index into them, and the copy."""
        if self.original is None:
            return np.arange(len(sentences)), sentences
        copies = self._copies()
        counts = np.diff(copies.indptr).take(sentences)
        places = ranges(copies.indptr.take(sentences), counts)
        return np.repeat(np.arange(len(sentences)), counts), copies.indices.take(places)

    def tally(self, matrix: sparse.sparray, labels: Labels) -> Tally:
        """The `tally` of all sentences, from a matrix of 0 and 1 for the distinct ones."""
        if self.original is None:
            return tally(matrix, labels)
        by_pattern = sparse.csr_array(matrix.T, dtype=np.int64)
        each = tally(self._copies().T, labels)
        return Tally(
            by_pattern @ each.sentences,
            self._documents(by_pattern, labels),
            by_pattern @ each.gold,
            (by_pattern @ sparse.csr_array(each.role_units)).toarray(),
        )

    def _copies(self) -> sparse.csr_array:
        """Distinct sentences by all sentences: 1 where the second is a copy of the first."""
        assert self.original is not None
        size = len(self.original)
        cells = np.ones(size, np.int64), self.original, np.arange(size + 1)
        return sparse.csc_array(cells, shape=(len(self.tokens), size)).tocsr()

    def _documents(self, by_pattern: sparse.csr_array, labels: Labels) -> Ints:
        """In how many documents each pattern is.

        Thousands of patterns are in the very same stock sentences. The documents that have those
        are found once for them all, and each pattern adds the documents of its other sentences.
        """
        copies, size = self._copies(), labels.documents
        cells = np.ones(copies.nnz, bool), labels.document[copies.indices], copies.indptr
        homes = sparse.csr_array(cells, shape=(len(self.tokens), size))
        is_stock = np.diff(copies.indptr) > 1
        stock = by_pattern[:, is_stock].astype(bool)
        firsts, group = _distinct_rows(stock.indices, stock.indptr)
        shared = stock[firsts] @ homes[is_stock]
        own = (by_pattern[:, ~is_stock].astype(bool) @ homes[~is_stock]).tocoo()
        counts = np.diff(shared.indptr).astype(np.int64)
        known = distinct(np.repeat(np.arange(len(firsts)), counts) * size + shared.indices)
        wanted = group[own.row] * size + own.col
        is_new = np.append(known, -1)[np.searchsorted(known, wanted)] != wanted
        documents: Ints = counts[group] + np.bincount(own.row[is_new], minlength=len(group))
        return documents


def is_repetitive(tokens: Tokens) -> bool:
    """A quick guess at whether `Repeats` would save time."""
    uses = np.bincount(tokens.ids, minlength=len(tokens.vocabulary))
    usual = np.flatnonzero(uses >= _USUAL_WORD).tolist()
    usual = [word for word in usual if not is_number(tokens.vocabulary[word])]
    codes = np.zeros(len(uses), np.uint64)
    codes[usual] = _random_codes(len(usual))
    _, firsts = np.unique(_row_sums(codes.take(tokens.ids), tokens.bounds), return_index=True)
    return bool(tokens.lengths[firsts].sum() < (1 - _REPEATED_SHARE) * len(tokens.ids))


def _distinct_rows(values: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """The rows that stand for all, in order, and for each row the place of its equal among them.

    Row i is `values[bounds[i]:bounds[i + 1]]`. Rows are grouped by a hash and then compared, and
    one that differs from the first of its group stands for itself.
    """
    lengths, rows = np.diff(bounds), np.arange(len(bounds) - 1)
    position = ranges(np.zeros_like(lengths), lengths)
    codes = _random_codes(int(values.max(initial=0)) + 1).take(values)
    codes *= _random_codes(int(lengths.max(initial=0)), seed=1).take(position)
    _, firsts, group = np.unique(_row_sums(codes, bounds), return_index=True, return_inverse=True)
    equal = np.where(lengths[firsts[group]] == lengths, firsts[group], rows)
    differs = values != values.take(np.repeat(bounds[equal], lengths) + position)
    unequal = np.searchsorted(bounds, differs.nonzero()[0], side="right") - 1
    equal[unequal] = unequal
    return np.flatnonzero(equal == rows), offsets(equal == rows)[equal]


def _random_codes(count: int, seed: int = 0) -> NDArray[np.uint64]:
    return np.random.default_rng(seed).integers(2**64, size=count, dtype=np.uint64)


def _row_sums(codes: NDArray[np.uint64], bounds: Ints) -> NDArray[np.uint64]:
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes, out=sums[1:])
    return np.diff(sums[bounds])

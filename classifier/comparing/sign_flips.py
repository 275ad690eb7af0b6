"""Paired tests and intervals by document: the sign-flip (randomisation) test.

If two systems are equally good, each document's difference between them could as well have had the
other sign. So the observed total is set against the totals under many choices of signs. Unlike the
percentile bootstrap, this keeps its error rate when the documents are few.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, stdtrit

from cuebook.corpus.arrays import Bools, Floats

ERROR_RATE = 0.05
# Five documents all agree by chance one time in 16, which is more often than the error rate.
FEWEST_DOCUMENTS = 6
_POWER = 0.8
# Up to this many documents, every choice of signs is tried.
_ENUMERATED = 13
_CHOICES = 2 ** (_ENUMERATED - 1)
_DOCUMENTS_AT_ONCE = 1024
_DECIMALS = 10


@dataclass(frozen=True)
class SignFlips:
    """Differences between two systems on several measures, under many choices of signs.

    `differences` and `counts` are documents by measures, and a measure is the ratio of their sums.
    `flipped` and `flipped_counts` are choices by measures: the sums over the documents whose sign
    is reversed. The first choice reverses none.
    """

    differences: Floats
    counts: Floats
    flipped: Floats
    flipped_counts: Floats

    @classmethod
    def of(cls, differences: Floats, counts: Floats) -> "SignFlips":
        # Sorted, so that neither the order of the documents nor that of the systems matters.
        order = np.lexsort(np.hstack([differences, counts, np.abs(differences)]).T)
        order = order[counts[order].any(axis=1)]
        differences, counts = differences[order], counts[order]
        sums = _flipped_sums(np.hstack([differences, counts]))
        return cls(differences, counts, *np.hsplit(sums, 2))

    def interval(self, measure: int) -> tuple[float, float]:
        """The 95% interval: every difference that the test would not reject (Hartigan 1969).

        It is infinite where the documents are too few.
        """
        part, size = self.flipped[:, measure], self.flipped_counts[:, measure]
        rest = self.differences[:, measure].sum() - part
        rest_size = self.counts[:, measure].sum() - size
        # A choice speaks for the differences between that of its flipped and its other documents.
        ends = np.array([part / np.maximum(size, 1), rest / np.maximum(rest_size, 1)])
        divided = (size > 0) & (rest_size > 0)
        lows = np.sort(np.where(divided, ends.min(axis=0), -np.inf))
        highs = np.sort(np.where(divided, ends.max(axis=0), np.inf))
        low, high = lows[self._allowed], highs[-1 - self._allowed]
        return round(float(low), _DECIMALS) + 0.0, round(float(high), _DECIMALS) + 0.0

    def significant(self, weights: Floats) -> Bools:
        """Which measures differ, with a 5% chance that any tied one is among them.

        This is the step-down method of Westfall and Young (1993), which allows for the measures'
        correlation. They share the error rate in proportion to `weights`.
        """
        found = np.zeros(len(weights), bool)
        if len(self.differences) < FEWEST_DOCUMENTS:
            return found
        statistics = self._statistics()
        observed = self._p_values(statistics[0]) / weights
        while not found.all():
            new = ~found & (observed < self._threshold(statistics[:, ~found], weights[~found]))
            if not new.any():
                break
            found |= new
        return found

    def detectable(self, weights: Floats) -> Floats:
        """For each measure, the true difference that `significant` would find 4 times in 5.

        This is the usual estimate from the standard error, and infinite with too few documents.
        """
        documents, totals = (self.counts > 0).sum(axis=0), np.maximum(self.counts.sum(axis=0), 1)
        if len(self.differences) < FEWEST_DOCUMENTS:
            return np.full(len(weights), np.inf)
        freedom = np.maximum(documents - 1, 1)
        residuals = self.differences - self.counts * self.differences.sum(axis=0) / totals
        error = np.sqrt((residuals**2).sum(axis=0) * documents / freedom) / totals
        levels = (self._threshold(self._statistics(), weights) * weights).clip(1e-6, ERROR_RATE)
        sizes = (stdtrit(freedom, 1 - levels / 2) + stdtrit(freedom, _POWER)) * error
        return np.where(documents < FEWEST_DOCUMENTS, np.inf, sizes.round(_DECIMALS))

    @property
    def _allowed(self) -> int:
        """How many of the choices may be as extreme as a significant observation."""
        return int(ERROR_RATE * len(self.flipped))

    def _statistics(self) -> Floats:
        """Choices by measures: the squared total over the sum of squares, which rises with |t|."""
        squares = (self.differences**2).sum(axis=0)
        totals = self.differences.sum(axis=0) - 2 * self.flipped
        return np.asarray((totals**2 / np.where(squares > 0, squares, 1)).round(_DECIMALS - 2))

    def _p_values(self, statistics: Floats) -> Floats:
        """Those of the paired t test. They only put the measures on one scale, to be weighted."""
        documents = len(self.differences)
        return np.asarray(betainc((documents - 1) / 2, 0.5, (1 - statistics / documents).clip(0)))

    def _threshold(self, statistics: Floats, weights: Floats) -> float:
        """The weighted p value below which the least of all measures falls in 5% of the choices."""
        at, candidates = self._allowed, np.full(len(statistics), np.inf)
        for weight in np.unique(weights):
            greatest = statistics[:, weights == weight].max(axis=1)
            # Only the most extreme choices can set the threshold, and p values are slow.
            top = np.argpartition(-greatest, at)[: at + 1]
            candidates[top] = np.minimum(candidates[top], self._p_values(greatest[top]) / weight)
        return float(np.partition(candidates, at)[at])


def _flipped_sums(by_document: Floats) -> Floats:
    documents = len(by_document)
    if documents <= _ENUMERATED:
        # Reversing every sign gives the same two-sided test, so the last document keeps its own.
        choices = np.arange(2 ** max(documents - 1, 0))[:, None] >> np.arange(documents) & 1
        return np.asarray(choices.astype(np.float64) @ by_document)
    random, sums = np.random.default_rng(0), np.zeros((_CHOICES, by_document.shape[1]))
    for start in range(0, documents, _DOCUMENTS_AT_ONCE):
        part = by_document[start : start + _DOCUMENTS_AT_ONCE]
        sums += random.integers(2, size=(_CHOICES, len(part)), dtype=bool).astype(np.float64) @ part
    sums[0] = 0
    return sums

"""How much a pattern adds to those already chosen: the criterion by which cues are chosen.

This is forward selection in ridge regression (orthogonal least squares; Chen, Billings and Luo
1989), of gold and of each role on the patterns. It needs only the numbers of sentences that each
two patterns share, which one pass over the corpus counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.shards.source import Shard, Shards, summed
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.cores import one_blas_thread
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally

# The ridge penalty, in sentences. It makes the gain of a rare pattern count for less.
_RIDGE = 40.0
# A role's squared error is divided by its share of the sentences to this power. At 1 the gain is
# Pearson's chi-squared, which would spend most cues on the rarest roles.
_RARITY_POWER = 0.5
# The least gain that pays for another phrase.
_MIN_GAIN = 0.2
# The penalty leaves some gain for a copy of a chosen pattern. So a pattern is barred from this
# Jaccard similarity of their sentences, or if it only narrows the other and the share of no label
# differs by more than this.
_DUPLICATE, _SAME_SHARE = 0.85, 0.05
# The regression prepares so many likely choices at once, which is faster than one at a time.
_BATCH = 64


@dataclass(frozen=True)
class Overlaps:
    """Patterns by patterns: how many sentences both match, and how many of those have a role.

    `with_role` is None where it would be the same as `sentences`.
    """

    sentences: sparse.csr_array
    with_role: sparse.csr_array | None

    def __add__(self, other: "Overlaps") -> "Overlaps":
        with_role = None if self.with_role is None else self.with_role + other.with_role
        return Overlaps(self.sentences + other.sentences, with_role)


def count_overlaps(shards: Shards, matcher: Matcher, grader: Grader) -> Overlaps:
    """The overlaps of the matcher's patterns."""
    all_labelled = round(grader.totals.roles.sum()) == grader.totals.sentences[0]
    return summed(shards, partial(_overlaps, matcher, all_labelled))


def select_by_gain(
    counts: Tally,
    overlaps: Overlaps,
    grader: Grader,
    *,
    given: Sequence[int],
    limit: int,
    worth: Floats | float = 1,
) -> list[int]:
    """The patterns to add to those `given`, best first, while they pay and up to `limit` in all.

    `worth` multiplies each pattern's gain.
    """
    limit, totals, regressions = min(limit, len(counts)), grader.totals, []
    if grader.meaning == "gold":
        hits = np.column_stack([counts.gold, counts.sentences - counts.gold])
        overall = np.array([totals.gold[0], totals.sentences[0] - totals.gold[0]])
        regressions.append(_Regression(overlaps.sentences, hits, overall, limit))
    if np.count_nonzero(totals.roles) > 1:
        shared = overlaps.sentences if overlaps.with_role is None else overlaps.with_role
        regressions.append(_Regression(shared, counts.roles, totals.roles[0], limit))
    chosen: list[int] = []
    # A pattern that is barred has no worth.
    worth = worth * np.ones(len(counts))
    shares = np.column_stack([counts.gold, counts.roles]) / np.maximum(counts.sentences, 1)[:, None]
    with one_blas_thread():
        while len(chosen) < limit and regressions:
            if len(chosen) < len(given):
                best, likely = given[len(chosen)], np.array(given[len(chosen) :][:_BATCH])
            else:
                # The last bits of a sum differ between machines, and must not decide a rank.
                gains = (worth * sum(each.gains() for each in regressions)).round(5)
                if gains[best := int(gains.argmax())] < _MIN_GAIN:
                    break
                if not regressions[0].is_prepared(best):
                    likely = np.argpartition(-gains, min(_BATCH, len(gains) - 1))[:_BATCH]
            chosen.append(best)
            worth[_copies(best, overlaps.sentences, sizes=counts.sentences, shares=shares)] = 0
            for regression in regressions:
                regression.add(best, likely=likely)
    return chosen[len(given) :]


def _copies(pattern: int, shared: sparse.csr_array, *, sizes: Ints, shares: Floats) -> Ints:
    """The patterns that say nothing which this one does not, and itself."""
    others, both = _row(shared, pattern)
    theirs = sizes.take(others)
    duplicates = others[both >= _DUPLICATE * (theirs + sizes[pattern] - both)]
    narrower = others[both == theirs]
    alike = np.abs(shares[narrower] - shares[pattern]).max(axis=1).round(9) <= _SAME_SHARE
    return np.concatenate([[pattern], duplicates, narrower[alike]])


class _Regression:
    """A least-squares fit of labels that takes in one pattern at a time, by Cholesky updates.

    It holds each pattern's variance, and its covariance with each label, that the patterns taken
    so far leave unexplained.
    """

    def __init__(
        self, shared: sparse.csr_array, hits: Floats | Ints, overall: Floats | Ints, limit: int
    ) -> None:
        self._shared, self._sentences = shared, float(overall.sum())
        self._sizes = shared.diagonal().astype(np.float64)
        prior = overall / self._sentences
        weights = np.where(prior > 0, prior, np.inf) ** -_RARITY_POWER
        # Scaled so that a pattern which says nothing has an expected gain of 1.
        weights /= weights @ (prior * (1 - prior))
        excess = (hits - np.outer(self._sizes, prior)) * np.sqrt(weights)
        self._covariance = np.ascontiguousarray(excess.T)
        self._variance = self._sizes - self._sizes**2 / self._sentences + _RIDGE
        self._factor, self._taken = np.zeros((limit, len(hits))), 0
        self._prepared: dict[int, Floats] = {}
        self._prepared_at = 0

    def gains(self) -> Floats:
        """By how much each pattern would lower the squared error."""
        gains: Floats = np.einsum("ij,ij->j", self._covariance, self._covariance) / self._variance
        return gains

    def is_prepared(self, pattern: int) -> bool:
        return pattern in self._prepared

    def add(self, pattern: int, *, likely: Ints) -> None:
        """Take in a pattern. Those that are `likely` to come next affect the speed alone."""
        if pattern not in self._prepared:
            self._prepare(np.append(likely, pattern))
        since = self._factor[self._prepared_at : self._taken]
        deviation = np.sqrt(self._variance[pattern])
        column = self._factor[self._taken]
        np.divide(self._prepared[pattern] - since[:, pattern] @ since, deviation, out=column)
        self._covariance -= (self._covariance[:, pattern, None] / deviation) * column
        self._variance -= column**2
        np.maximum(self._variance, _RIDGE, out=self._variance)
        self._taken += 1

    def _prepare(self, patterns: Ints) -> None:
        """Find the unexplained covariance of these patterns with every pattern.

        For one that was prepared before, only the patterns taken since are allowed for.
        """
        wanted = list(dict.fromkeys(patterns.tolist()))
        again = [pattern for pattern in wanted if pattern in self._prepared]
        fresh = [pattern for pattern in wanted if pattern not in self._prepared]
        taken, since = self._factor[: self._taken], self._factor[self._prepared_at : self._taken]
        rows = np.outer(self._sizes[fresh] / -self._sentences, self._sizes)
        for row, pattern in zip(rows, fresh, strict=True):
            others, both = _row(self._shared, pattern)
            row[others] += both
        rows -= taken[:, fresh].T @ taken
        explained = zip(again, since[:, again].T @ since, strict=True)
        self._prepared = {pattern: self._prepared[pattern] - part for pattern, part in explained}
        self._prepared.update(zip(fresh, rows, strict=True))
        self._prepared_at = self._taken


def _row(shared: sparse.csr_array, pattern: int) -> tuple[Ints, Ints]:
    """The patterns that share sentences with this one, and how many."""
    cells = slice(shared.indptr[pattern], shared.indptr[pattern + 1])
    return shared.indices[cells], shared.data[cells]


def _overlaps(matcher: Matcher, all_labelled: bool, shard: Shard) -> Overlaps:
    def shared(counted: Bools) -> sparse.csr_array:
        copies = repeats.summed(counted)
        rows = np.flatnonzero(copies)
        once = matches if len(rows) == len(copies) else matches[rows]
        weighted = sparse.csr_array(once.T)
        weighted.data = copies[rows].astype(np.int32).take(weighted.indices)
        return weighted @ once

    repeats, labelled = shard.repeats(matcher), shard.labels.labelled
    matches = matcher.matrix(repeats.tokens).astype(np.int32)
    return Overlaps(shared(np.ones_like(labelled)), None if all_labelled else shared(labelled))

"""95% intervals, by bootstrap over documents (Efron and Tibshirani 1993)."""

import numpy as np

from cuebook.corpus.arrays import Floats

_RESAMPLES = 2000
_CELLS_AT_ONCE = 2**22


def _resampled_sums(by_document: Floats) -> Floats:
    """The column sums of each of many draws, with replacement, of the rows of `by_document`.

    Columns are drawn together, so a difference between two of them is a paired one.
    """
    # Sorted, so that the order in which the documents came does not matter.
    by_document = by_document[np.lexsort(by_document.T)]
    documents, random = len(by_document), np.random.default_rng(0)
    step = max(1, _CELLS_AT_ONCE // max(documents, 1))
    sums = []
    for done in range(0, _RESAMPLES, step):
        size = min(step, _RESAMPLES - done)
        drawn = random.integers(documents, size=(size, documents))
        drawn += documents * np.arange(size)[:, None]
        times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        sums.append(times @ by_document)
    return np.concatenate(sums)


def ratio_interval(hits: Floats, totals: Floats) -> tuple[float, float]:
    """The percentile interval of `hits.sum() / totals.sum()`, given both for every document.

    For a paired difference, pass the difference of two systems' hits. With one document there is
    nothing to resample, and the interval is all that is possible.
    """
    counted = np.column_stack([hits, totals])[totals > 0]
    if len(counted) < 2:
        return 0.0, 1.0
    sums = _resampled_sums(counted)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return round(float(low), 12), round(float(high), 12)

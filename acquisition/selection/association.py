"""How strongly a pattern goes with a label."""

import numpy as np
from numpy.typing import ArrayLike

from cuebook.corpus.arrays import Floats


def log_likelihood_ratio(
    hits: ArrayLike, matches: ArrayLike, all_hits: ArrayLike, sentences: ArrayLike
) -> Floats:
    """Dunning's (1993) G², negative where the label is rarer among the matches than overall.

    G² = 2 * sum(observed * ln(observed / expected)), over the four cells of the table of matching
    against having the label. Of all `sentences`, `all_hits` have the label; of the `matches`,
    `hits` have it.
    """
    a, n, k, total = (np.asarray(x, np.float64) for x in (hits, matches, all_hits, sentences))
    cells = _x_log_x(a) + _x_log_x(n - a) + _x_log_x(k - a) + _x_log_x(total - n - k + a)
    margins = _x_log_x(n) + _x_log_x(total - n) + _x_log_x(k) + _x_log_x(total - k)
    ratio = 2 * np.maximum(cells - margins + _x_log_x(total), 0)
    # The last bits of a logarithm differ between machines, and must not decide a rank.
    return np.round(np.where(a * total >= n * k, ratio, -ratio), 5)


def _x_log_x(x: Floats) -> Floats:
    product: Floats = x * np.log(np.maximum(x, 1e-12))
    return product

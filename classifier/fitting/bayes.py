"""The naive Bayes classifier of Kupiec et al. (1995), as Teufel and Moens (1999) use it."""

import numpy as np

from cuebook.classifier.features.matrix import Features, group_of
from cuebook.classifier.steps import Step
from cuebook.corpus.arrays import Bools, Floats

_SMOOTHING = 1.0


def bayes_roles(features: Features, shares: Floats, *, phrases: int) -> Step:
    """Fit naive Bayes, taking each group of `features` as one categorical feature.

    `shares` is sentences by outcomes. A weight is ln(P(value | outcome) / P(value)), where the
    first is smoothed towards the second. The `phrases` get no weights of their own.
    """
    counts = features.matrix.T @ shares
    totals = shares.sum(axis=0)
    groups = [group_of(name) for name in features.names]
    values = np.array([groups.count(group) for group in groups], np.float64)[:, None]
    overall = (counts.sum(axis=1, keepdims=True) + 1) / (totals.sum() + values)
    prior_weight = _SMOOTHING * values
    weights = np.log((counts + prior_weight * overall) / (totals + prior_weight) / overall)
    bias = np.log((totals + 0.5) / (totals + 0.5).sum())
    return Step(features.names, weights, bias, np.zeros((phrases, len(totals))))


def bayes_extraction(
    features: Features, gold: Bools, *, phrases: int, weights: Floats | None = None
) -> Step:
    """Fit naive Bayes to gold against the rest, with the log-odds of gold as its one output."""
    shares = np.column_stack([gold, ~gold]) * (1.0 if weights is None else weights[:, None])
    both = bayes_roles(features, shares, phrases=phrases)
    odds = both.weights[:, :1] - both.weights[:, 1:]
    return Step(features.names, odds, both.bias[:1] - both.bias[1:], np.zeros((phrases, 1)))

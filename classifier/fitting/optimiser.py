"""Logistic regression with a penalty for each feature and fractional targets.

scikit-learn's has one penalty for all features, and neither offsets nor a sequence.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.classifier.fitting.design import Design
from cuebook.corpus.arrays import Bools, Floats
from cuebook.corpus.cores import one_blas_thread

# Takes sentences-by-outputs scores, and further free parameters. Gives the loss and both gradients.
Loss = Callable[[Floats, Floats], tuple[float, Floats, Floats]]

# A search ends when a step lowers the loss by less than this share of it.
_TOLERANCE = 1e-6
_MAX_STEPS = 300
# Whitening more columns than this costs more than the steps that it saves.
WHITENED = 400


@dataclass(frozen=True)
class Free:
    """Parameters beside the weights, with the typical size of a step in each.

    `valleys` are directions along which the loss is nearly flat, and which L-BFGS would need
    hundreds of steps to find. Each row is a typical step along one: first in the weights of the
    first column, which is the bias, and then in these parameters.
    """

    scales: Floats
    start: Floats | float = 0.0
    valleys: Floats | None = None


_NONE_FREE = Free(np.zeros(0))


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def fit_binary(features: sparse.csr_array, targets: Floats, penalties: Floats) -> Floats:
    """A weight for each feature. The loss adds half of `penalties` times their squares."""

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        softplus = np.logaddexp(0, scores)
        value = softplus.sum() - targets @ scores[:, 0]
        return float(value), np.exp(scores - softplus) - targets[:, None], free

    rate = np.array([targets.mean()])
    return minimise(features, penalties, rate, loss, whitened=WHITENED)[0][:, 0]


def fit_multinomial(features: sparse.csr_array, targets: Floats, penalties: Floats) -> Floats:
    """Features by outputs. `targets` has a row for each sentence, whose sum is its weight."""
    weights = targets.sum(axis=1, keepdims=True)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        shares = softmax(scores)
        value = -(targets * np.log(shares + 1e-300)).sum()
        return float(value), weights * shares - targets, free

    rates = targets.mean(axis=0)
    return minimise(features, penalties, rates, loss, whitened=WHITENED, whiten_outputs=True)[0]


def fit_partial_multinomial(
    features: sparse.csr_array, allowed: Bools, penalties: Floats
) -> Floats:
    """As `fit_multinomial`, where a sentence is known only to have one of its `allowed` outputs."""

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        shares = softmax(scores)
        total = (shares * allowed).sum(axis=1, keepdims=True) + 1e-300
        return float(-np.log(total).sum()), shares - shares * allowed / total, free

    rates = (allowed / allowed.sum(axis=1, keepdims=True)).mean(axis=0)
    return minimise(features, penalties, rates, loss)[0]


def minimise(
    features: sparse.csr_array,
    penalties: Floats,
    rates: Floats,
    loss: Loss,
    free: Free = _NONE_FREE,
    *,
    bias: Floats | float = 0.0,
    whitened: int = 0,
    whiten_outputs: bool = False,
    tolerance: float = _TOLERANCE,
    max_steps: int = _MAX_STEPS,
) -> tuple[Floats, Floats]:
    """The weights and the free parameters with the least penalised loss, by L-BFGS.

    The weights of the first column start from `bias`, and the others from 0. Steps are scaled by
    an estimate of the curvature, for which `rates` has each output's mean target. The `whitened`
    commonest columns are searched along the eigenvectors of their Gram matrix, which takes far
    fewer steps where features are correlated. `whiten_outputs` does the same for the outputs of a
    softmax, by their covariance.
    """
    from scipy.optimize import minimize

    design, outputs = Design(features), len(rates)
    common, roots = design.by_use[:whitened], np.sqrt(penalties)[:, None]
    valleys = np.zeros((0, outputs + len(free.scales))) if free.valleys is None else free.valleys
    with one_blas_thread():
        # Each column is scaled so that its penalty is 1, which no rotation changes.
        curvature = design.squares() / penalties
        gram = design.gram(len(common)) / (roots[common] * roots[common].T)
        curvature[common], rotation = np.linalg.eigh(gram)
        variances, mixing = np.maximum(rates * (1 - rates), 1e-3), np.eye(outputs)
        if whiten_outputs:
            variances, mixing = np.linalg.eigh(np.diag(rates) - np.outer(rates, rates))
        scales = 1 / np.sqrt(1 + np.outer(np.maximum(curvature, 0), variances) / 2)
        ends = np.cumsum([scales.size, len(free.scales), len(valleys)])

        def unpacked(point: Floats) -> tuple[Floats, Floats]:
            weights = (point[: ends[0]].reshape(scales.shape) * scales) @ mixing.T
            weights[common] = rotation @ weights[common]
            weights /= roots
            along = point[ends[1] :] @ valleys
            weights[:1] += bias + along[:outputs]
            return weights, free.start + point[ends[0] : ends[1]] * free.scales + along[outputs:]

        def objective(point: Floats) -> tuple[float, Floats]:
            weights, parameters = unpacked(point)
            value, by_score, by_free = loss(design.times(weights), parameters)
            pull = penalties[:, None] * weights
            by_weight = design.transposed_times(by_score) + pull
            by_valley = valleys @ np.append(by_weight[0], by_free)
            by_weight /= roots
            by_weight[common] = rotation.T @ by_weight[common]
            gradients = (by_weight @ mixing * scales).ravel(), by_free * free.scales, by_valley
            return value + float(np.vdot(pull, weights)) / 2, np.concatenate(gradients)

        options = {"maxiter": max_steps, "ftol": tolerance, "maxcor": 8}
        found = minimize(objective, np.zeros(ends[2]), jac=True, method="L-BFGS-B", options=options)
        return unpacked(found.x)

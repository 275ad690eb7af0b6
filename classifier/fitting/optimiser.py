"""Logistic regression with a penalty for each feature and fractional targets.

scikit-learn's has one penalty for all features, and neither offsets nor a sequence.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Bools, Floats

# Takes sentences-by-outputs scores, and further free parameters. Gives the loss and both gradients.
Loss = Callable[[Floats, Floats], tuple[float, Floats, Floats]]

_TOLERANCE = 1e-6
_MAX_STEPS = 300
_WHITENED, _WHITENED_STEPS = 800, 60


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def fit_binary(features: sparse.csr_array, targets: Floats, penalties: Floats) -> Floats:
    """A weight for each feature. The loss adds half of `penalties` times their squares."""

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        value = np.logaddexp(0, scores).sum() - targets @ scores[:, 0]
        return float(value), sigmoid(scores) - targets[:, None], free

    return minimise(features, penalties, np.array([targets.mean()]), loss)[0][:, 0]


def fit_multinomial(features: sparse.csr_array, targets: Floats, penalties: Floats) -> Floats:
    """Features by outputs. `targets` has a row for each sentence, whose sum is its weight."""
    weights = targets.sum(axis=1, keepdims=True)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        shares = softmax(scores)
        value = -(targets * np.log(shares + 1e-300)).sum()
        return float(value), weights * shares - targets, free

    return minimise(features, penalties, targets.mean(axis=0), loss)[0]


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
    free_scales: Floats | None = None,
    *,
    tolerance: float = _TOLERANCE,
) -> tuple[Floats, Floats]:
    """The weights and the free parameters with the least penalised loss, by L-BFGS.

    `rates` has each output's mean target. With `free_scales`, the typical size of a step in each
    free parameter, it makes the problem well conditioned.
    """
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    features = sparse.csr_array(features, dtype=np.float64)
    transposed = features.T.tocsr()
    curvature = np.outer((features * features).sum(axis=0), np.maximum(rates * (1 - rates), 1e-3))
    scales = 1 / np.sqrt(penalties[:, None] + curvature / 2)
    steps = np.concatenate([scales.ravel(), np.zeros(0) if free_scales is None else free_scales])

    def unpacked(point: Floats) -> tuple[Floats, Floats]:
        values = point * steps
        return values[: scales.size].reshape(scales.shape), values[scales.size :]

    def objective(point: Floats) -> tuple[float, Floats]:
        weights, free = unpacked(point)
        value, by_score, by_free = loss(features @ weights, free)
        pull = penalties[:, None] * weights
        gradient = np.concatenate([(transposed @ by_score + pull).ravel(), by_free])
        return value + float((pull * weights).sum()) / 2, gradient * steps

    options = {"maxiter": _MAX_STEPS, "ftol": tolerance, "maxcor": 8}
    # Threads would change the order of sums, and so the last digits of the weights.
    with threadpool_limits(1):
        found = minimize(
            objective, np.zeros(len(steps)), jac=True, method="L-BFGS-B", options=options
        )
    return unpacked(found.x)


def minimise_whitened(
    features: sparse.csr_array,
    penalties: Floats,
    rates: Floats,
    loss: Loss,
    free_scales: Floats | None = None,
) -> tuple[Floats, Floats]:
    """As `minimise`, in far fewer steps where there are many sentences and correlated features.

    The commonest columns are searched along the eigenvectors of their Gram matrix.
    """
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    uses = np.bincount(features.indices, minlength=features.shape[1])
    order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    common, roots = min(_WHITENED, len(order)), np.sqrt(penalties[order])
    # Each column is scaled so that its penalty is 1, which no rotation changes.
    scaled = sparse.csr_array(features[:, order] @ sparse.diags_array(1 / roots), dtype=np.float64)
    # Threads would change the order of sums, and so the last digits of the weights.
    with threadpool_limits(1):
        curvature = np.asarray((scaled * scaled).sum(axis=0))
        block = scaled[:, :common]
        curvature[:common], rotation = np.linalg.eigh((block.T @ block).toarray())
        variances = np.maximum(rates * (1 - rates), 1e-3)
        scales = 1 / np.sqrt(1 + np.outer(np.maximum(curvature, 0), variances) / 2)
        steps = np.append(scales, [] if free_scales is None else free_scales)

        def unpacked(point: Floats) -> tuple[Floats, Floats]:
            values = point * steps
            weights = values[: scales.size].reshape(scales.shape)
            weights[:common] = rotation @ weights[:common]
            return weights, values[scales.size :]

        def objective(point: Floats) -> tuple[float, Floats]:
            weights, free = unpacked(point)
            value, by_score, by_free = loss(scaled @ weights, free)
            gradient = scaled.T @ by_score + weights
            gradient[:common] = rotation.T @ gradient[:common]
            return value + float((weights**2).sum()) / 2, np.append(gradient, by_free) * steps

        options = {"maxiter": _WHITENED_STEPS, "ftol": _TOLERANCE, "maxcor": 8}
        start = np.zeros(len(steps))
        found, free = unpacked(
            minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
        )
    weights = np.zeros((features.shape[1], len(rates)))
    weights[order] = found / roots[:, None]
    return weights, free

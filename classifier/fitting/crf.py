"""Roles as a sequence: a linear-chain conditional random field (Lafferty et al. 2001)."""

import numpy as np
from scipy import sparse

from cuebook.classifier.fitting.optimiser import minimise
from cuebook.corpus.arrays import Bools, Floats, Ints, offsets

_TRANSITION_PENALTY = 1.0
# Scattered labels show few transitions, so these are drawn strongly towards `role_persistence`.
_PARTIAL_PENALTY = 20.0
# Labels at most so many sentences apart show how far roles come in runs. Their agreement is
# smoothed by so many pairs, which have this kappa.
_NEARBY, _PRIOR_PAIRS, _PRIOR_KAPPA = 5, 10, 0.25
# Persistence rises between these two log odds ratios of agreement. Position explains a lower one.
_AGREEMENT, _PERSISTENCE = (1.0, 2.4), (0.5, 3.0)
# A run of sentences pools their weights, so penalties double with this much persistence.
_DOUBLING = 1.7
# Few labels do not repay the last steps of a fit.
_PARTIAL_TOLERANCE = 1e-4
# Sentences further than this from every label are left out, and longer chains than this are cut.
_REACH, _LONGEST_CHAIN = 12, 80


class Chains:
    """Documents laid out so that the nth sentences of all of them are one block of rows."""

    def __init__(self, bounds: Ints) -> None:
        lengths = np.diff(bounds)
        place = np.empty(len(lengths), np.int64)
        place[np.argsort(-lengths, kind="stable")] = np.arange(len(lengths))
        position = np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)
        widths = np.bincount(position, minlength=1)
        self._starts = offsets(widths).tolist()
        self._row = offsets(widths)[position] + np.repeat(place, lengths)
        # The sentences that have one before them.
        self.following = np.flatnonzero(position > 0)

    def marginals(
        self, scores: Floats, transitions: Floats, signs: Floats | None = None
    ) -> tuple[Floats, Floats, float]:
        """By forward-backward: each role's probability in each sentence, the expected number of
        each transition, and the log of the normalising constant.

        `signs` has a factor for each sentence, the same throughout a document, on the two sums.
        """
        tops = scores.max(axis=1, keepdims=True)
        emitted = np.empty(scores.shape)
        emitted[self._row] = np.exp(scores - tops) + 1e-200
        moves, starts = np.exp(transitions), self._starts
        blocks = list(zip(starts[:-2], starts[1:-1], starts[2:], strict=True))

        forward, norms = emitted.copy(), np.empty((len(scores), 1))
        norms[: starts[1]] = forward[: starts[1]].sum(axis=1, keepdims=True)
        forward[: starts[1]] /= norms[: starts[1]]
        for earlier, start, end in blocks:
            block = forward[start:end]
            block *= forward[earlier : earlier + end - start] @ moves
            block /= block.sum(axis=1, keepdims=True, out=norms[start:end])

        backward, passed = np.ones(scores.shape), emitted / norms
        for earlier, start, end in reversed(blocks):
            passed[start:end] *= backward[start:end]
            np.matmul(passed[start:end], moves.T, out=backward[earlier : earlier + end - start])
        logs = np.log(norms)
        if signs is not None:
            factors = np.empty(norms.shape)
            factors[self._row, 0] = signs
            passed, logs, tops = passed * factors, logs * factors, tops * signs[:, None]
        expected = forward[self._row[self.following - 1]].T @ passed[self._row[self.following]]
        return (forward * backward)[self._row], expected * moves, float(logs.sum() + tops.sum())


def fit_sequence(
    features: sparse.csr_array, targets: Floats, bounds: Ints, penalties: Floats
) -> tuple[Floats, Floats]:
    """Weights, features by roles, and the score of going from each role to each."""
    chains, roles = Chains(bounds), targets.shape[1]
    observed = targets[chains.following - 1].T @ targets[chains.following]

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        transitions = free.reshape(roles, roles)
        shares, expected, total = chains.marginals(scores, transitions)
        pull = _TRANSITION_PENALTY * transitions
        value = total - (targets * scores).sum() + ((pull / 2 - observed) * transitions).sum()
        return float(value), shares - targets, (expected - observed + pull).ravel()

    scales = 1 / np.sqrt(_TRANSITION_PENALTY + observed.ravel())
    weights, free = minimise(features, penalties, targets.mean(axis=0), loss, scales)
    return weights, free.reshape(roles, roles)


def fit_partial_sequence(
    features: sparse.csr_array, allowed: Bools, bounds: Ints, penalties: Floats
) -> tuple[Floats, Floats]:
    """As `fit_sequence`, where a sentence is known only to have one of its `allowed` roles.

    It maximises the marginal likelihood of all the sequences that the labels allow (Tsuboi et al.
    2008). An unlabelled sentence allows every role, and still informs its neighbours.
    """
    labelled, roles = np.asarray(~allowed.all(axis=1)), allowed.shape[1]
    known = (allowed / allowed.sum(axis=1, keepdims=True))[labelled]
    persistence = role_persistence(known, np.flatnonzero(labelled), bounds)
    rows, bounds = _near_labels(labelled, bounds)
    size, usual = len(rows), persistence * np.eye(roles)
    unlabelled = 1 - len(known) / size
    penalties = penalties * 2 ** (unlabelled * persistence / _DOUBLING)
    on_transitions = _TRANSITION_PENALTY + unlabelled * _PARTIAL_PENALTY
    # One pass does both sums: over all sequences, and in a copy of each chain over those allowed.
    chains = Chains(np.concatenate([bounds, size + bounds[1:]]))
    signs, barred = np.repeat([1.0, -1.0], size), np.where(allowed[rows], 0, -np.inf)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        both = np.vstack([scores, scores + barred])
        shares, expected, value = chains.marginals(both, usual + free.reshape(roles, roles), signs)
        pull = on_transitions * free
        by_score = shares[:size] - shares[size:]
        return value + float(pull @ free) / 2, by_score, expected.ravel() + pull

    pairs = np.outer(known.sum(axis=0), known.mean(axis=0)) + np.diag(known.sum(axis=0))
    scales = 1 / np.sqrt(on_transitions + pairs.ravel())
    tolerance = _PARTIAL_TOLERANCE * max(unlabelled, 0.01)
    weights, free = minimise(
        features[rows], penalties, known.mean(axis=0), loss, scales, tolerance=tolerance
    )
    return weights, usual + free.reshape(roles, roles)


def role_persistence(shares: Floats, rows: Ints, bounds: Ints) -> float:
    """The score for keeping a role, from the log odds ratio that nearby labels agree.

    `shares` has the roles of the labelled `rows`. The likelihood alone would overrate persistence,
    since the phrases were chosen to fit these very labels.
    """
    document = np.searchsorted(bounds, rows, "right")
    near = (np.diff(rows) <= _NEARBY) & (np.diff(document) == 0)
    chance = min(float((shares.mean(axis=0) ** 2).sum()), 0.99)
    agreed = (shares[:-1] * shares[1:])[near].sum()
    agreed += _PRIOR_PAIRS * (chance + _PRIOR_KAPPA * (1 - chance))
    agreement = agreed / (near.sum() + _PRIOR_PAIRS)
    odds_ratio = agreement / (1 - agreement) * (1 - chance) / chance
    return float(np.interp(np.log(odds_ratio), _AGREEMENT, _PERSISTENCE))


def _near_labels(labelled: Bools, bounds: Ints) -> tuple[Ints, Ints]:
    """The sentences within reach of a label in their document, and the bounds of their chains.

    So the cost of a fit depends on the number of labels, and not on the size of the corpus.
    """
    index, before = np.arange(len(labelled)), offsets(labelled.astype(np.int64))
    start, end = (np.repeat(edges, np.diff(bounds)) for edges in (bounds[:-1], bounds[1:]))
    window = np.maximum(index - _REACH, start), np.minimum(index + _REACH + 1, end)
    rows = np.flatnonzero(before[window[1]] > before[window[0]])
    fresh = (np.diff(rows, prepend=-2) > 1) | (rows == start[rows])
    first = np.flatnonzero(fresh)
    place = np.arange(len(rows)) - first[np.cumsum(fresh) - 1]
    return rows, np.append(np.flatnonzero(place % _LONGEST_CHAIN == 0), len(rows))

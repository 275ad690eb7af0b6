"""Roles as a sequence: a linear-chain conditional random field (Lafferty et al. 2001)."""

import numpy as np
from scipy import sparse

from cuebook.classifier.fitting.optimiser import minimise
from cuebook.corpus.arrays import Floats, Ints, offsets

_TRANSITION_PENALTY = 1.0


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

    def marginals(self, scores: Floats, transitions: Floats) -> tuple[Floats, Floats, float]:
        """By forward-backward: each role's probability in each sentence, the expected number of
        each transition, and the log of the normalising constant."""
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
        expected = forward[self._row[self.following - 1]].T @ passed[self._row[self.following]]
        total = float(np.log(norms).sum() + tops.sum())
        return (forward * backward)[self._row], expected * moves, total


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

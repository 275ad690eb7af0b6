"""Roles as a sequence: a linear-chain conditional random field (Lafferty et al. 2001)."""

import numpy as np
from scipy import sparse

from cuebook.classifier.fitting.optimiser import WHITENED, Free, minimise
from cuebook.corpus.arrays import Bools, Floats, Ints, offsets
from cuebook.corpus.cores import one_blas_thread

_TRANSITION_PENALTY = 1.0
# A fit starts from this share of the transitions' mutual information. Features explain the rest.
_START_SHARE = 0.7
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
        starts = offsets(widths)
        # Each sentence's row in the blocks, and each row's sentence.
        self._row = starts[position] + np.repeat(place, lengths)
        self._sentence = np.argsort(self._row)
        # The sentences that have one before them. Their rows are all after the first block's.
        self.following = np.flatnonzero(position > 0)
        self._first = int(starts[1])
        self._previous = self._row[self._sentence[self._first :] - 1]
        # Each block after the first, with the rows that lead to it.
        self._blocks = [
            (slice(earlier, earlier + end - start), slice(start, end))
            for earlier, start, end in zip(*(starts[n:].tolist() for n in range(3)), strict=False)
        ]

    def marginals(
        self, scores: Floats, transitions: Floats, signs: Floats | None = None
    ) -> tuple[Floats, Floats, float]:
        """By forward-backward: each role's probability in each sentence, the expected number of
        each transition, and the log of the normalising constant.

        `signs` has a factor for each sentence, the same throughout a document, on the two sums.
        """
        emitted = scores.take(self._sentence, axis=0)
        # NumPy is slow to reduce short rows, hence this transposed copy, and sums as products.
        tops, ones = emitted.T.copy().max(axis=0)[:, None], np.ones((scores.shape[1], 1))
        emitted -= tops
        np.exp(emitted, out=emitted)
        emitted += 1e-200
        moves = np.exp(transitions)

        forward, norms, first = emitted.copy(), np.empty(tops.shape), slice(self._first)
        forward[first] /= np.dot(forward[first], ones, out=norms[first])
        for earlier, rows in self._blocks:
            block = forward[rows]
            block *= forward[earlier].dot(moves)
            block /= block.dot(ones, out=norms[rows])

        backward, passed, back = np.ones(scores.shape), emitted, moves.T.copy()
        passed /= norms
        for earlier, rows in reversed(self._blocks):
            block = passed[rows]
            block *= backward[rows]
            block.dot(back, out=backward[earlier])
        logs = np.log(norms) + tops
        if signs is not None:
            factors = signs[self._sentence, None]
            passed *= factors
            logs *= factors
        expected = forward.take(self._previous, axis=0).T @ passed[self._first :]
        forward *= backward
        return forward.take(self._row, axis=0), expected * moves, float(logs.sum())


def fit_sequence(
    features: sparse.csr_array, targets: Floats, bounds: Ints, penalties: Floats
) -> tuple[Floats, Floats]:
    """Weights, features by roles, and the score of going from each role to each.

    The first feature must be the bias.
    """
    chains, roles = Chains(bounds), targets.shape[1]
    with one_blas_thread():
        observed = targets[chains.following - 1].T @ targets[chains.following]

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        transitions = free.reshape(roles, roles)
        shares, expected, total = chains.marginals(scores, transitions)
        pull = _TRANSITION_PENALTY * transitions
        value = total - np.vdot(targets, scores) + np.vdot(pull / 2 - observed, transitions)
        shares -= targets
        return float(value), shares, (expected - observed + pull).ravel()

    rates, pairs = targets.mean(axis=0), observed + 0.5
    information = np.log(pairs * pairs.sum() / np.outer(pairs.sum(axis=1), pairs.sum(axis=0)))
    transitions = Free(
        scales=1 / np.sqrt(_TRANSITION_PENALTY + observed.ravel()),
        start=_START_SHARE * information.ravel(),
        valleys=_valleys(roles),
    )
    logs = np.log(rates + 1e-4)
    weights, free = minimise(
        features,
        penalties,
        rates,
        loss,
        transitions,
        bias=logs - logs.mean(),
        whitened=WHITENED,
        whiten_outputs=True,
    )
    return weights, free.reshape(roles, roles)


def _valleys(roles: int) -> Floats:
    """Steps that take from a role's bias what they add to every transition from it, or to it.

    They change a sequence's score only at its ends, so little but the penalty decides them.
    """
    each, every = np.eye(roles), np.ones(roles)
    steps = np.block([[-each, np.kron(each, every)], [-each, np.kron(every, each)]])
    return np.asarray(steps / np.sqrt(roles * _TRANSITION_PENALTY))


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
        features[rows], penalties, known.mean(axis=0), loss, Free(scales), tolerance=tolerance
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

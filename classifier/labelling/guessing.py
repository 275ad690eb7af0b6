"""Guessing roles while a person labels. Start reading here.

The guesser is multinomial logistic regression on n-grams and position, smoothed along each
document by a hidden Markov model. It needs no lexicon, so it can learn again after every answer.
A *row* is a sentence's index, counted through the documents.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np
from scipy import sparse

from cuebook.classifier.fitting.crf import Chains, role_persistence
from cuebook.classifier.fitting.optimiser import minimise, softmax
from cuebook.classifier.labelling.choosing import choose_rows
from cuebook.classifier.labelling.pool import Pool
from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.scoring.measures import confusion_matrix, macro_f1
from cuebook.classifier.starter import starter_model
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.documents import NO_ROLE, Corpus
from cuebook.corpus.labels.arrays import Labels

# Each row's roles, in the order in which they were given. No roles means "read, and has none".
Answers = Mapping[int, tuple[str, ...]]

_NO_ANSWERS: Answers = MappingProxyType({})
_PENALTY, _BIAS_PENALTY, _TOLERANCE = 1.0, 0.3, 1e-4
# Between these values of `role_persistence`, the chance that a role is simply carried on.
_PERSISTENCE, _REPEATS = (0.5, 3.0), (0.0, 0.65)
# Labels given to the matches of phrases are a biased sample. Each weighs this much, and those of
# one role together weigh no more than so many answers.
_PHRASE_WEIGHT, _MAX_PHRASE_WEIGHT = 0.3, 10
# With this many answers, the starter's log probabilities count half.
_STARTER_HALVED = 200
# Common names for the starter's role of purpose that its scheme does not list.
_PURPOSES = dict.fromkeys(("aim", "goal", "objective"), "purpose")
_WORDINGS, _CURVE_POINTS, _FIRST_POINT = 4, 6, 10


@dataclass(frozen=True)
class Guess:
    """A sentence's most probable role, and the wordings in it that speak most for that role.

    The role is `NO_ROLE` where it is most probable that the sentence has none.
    """

    role: str
    probability: float
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class CurvePoint:
    """The guesser's held-out scores after so many `labels`, with the accuracy's 95% interval."""

    labels: int
    accuracy: float
    low: float
    high: float
    macro_f1: float


@dataclass(frozen=True)
class Guesses:
    """What the guesser has learnt from one set of answers.

    `probabilities` is the pool's rows by `roles`, and `weights` its features by `roles`. The last
    role is `NO_ROLE` if some answer gave none. `in_context` also heeds the answers about nearby
    sentences. That helps a guess, but would draw the queue to those neighbours, which teach least.
    `informed` is false while there is nothing to tell the roles apart by.
    """

    pool: Pool
    roles: tuple[str, ...]
    probabilities: Floats
    in_context: Floats
    weights: Floats
    role_counts: Floats
    answered: Ints
    informed: bool
    seed: int

    def guess(self, row: int) -> Guess | None:
        """The guess for a training sentence, or None if there is nothing to go by."""
        if not self.informed:
            return None
        best = int(self.in_context[row].argmax())
        phrases = self.pool.wordings(row, self.weights[:, best], count=_WORDINGS)
        return Guess(self.roles[best], float(self.in_context[row, best]), phrases)

    def next_rows(self, count: int, *, exclude: Collection[int] = ()) -> list[int]:
        """The training rows to label next, best first. None is answered or in `exclude`."""
        return choose_rows(
            self.pool,
            self.probabilities[: self.pool.size],
            role_counts=self.role_counts,
            answered=self.answered,
            exclude=exclude,
            count=count,
            seed=self.seed,
        )


class Guesser:
    """Learns roles from a few answers about the sentences of `training`.

    The labels in the documents are ignored, and nothing is learnt from `held_out`.
    """

    def __init__(self, training: Corpus, held_out: Corpus | None = None, *, seed: int = 0) -> None:
        self._pool, self._seed = Pool.of(training, held_out), seed
        self._features, self._chains = (
            self._pool.features,
            Chains(self._pool.prepared.labels.bounds),
        )

    def fit(
        self, answers: Answers, roles: Sequence[str], *, from_phrases: Answers = _NO_ANSWERS
    ) -> Guesses:
        """Learn from the answers, and with less weight from labels given to a phrase's matches."""
        named = roles = tuple(roles)
        if NO_ROLE not in roles and not all(answers.values()):
            roles += (NO_ROLE,)
            answers = {row: given or (NO_ROLE,) for row, given in answers.items()}
        matched = {row: given for row, given in from_phrases.items() if row not in answers}
        own, borrowed = _shares(answers, roles), _shares(matched, roles)
        borrowed *= np.minimum(_PHRASE_WEIGHT, _MAX_PHRASE_WEIGHT / (borrowed.sum(axis=0) + 1e-9))
        targets, rows = np.vstack([own, borrowed]), np.array([*answers, *matched], np.int64)

        prior = self._starter_scores(named)
        informed = prior is not None or np.count_nonzero(targets.sum(axis=0)) > 1
        scores = np.zeros((self._features.shape[0], len(roles)))
        if prior is not None:
            # The starter cannot tell which sentences have no role.
            scores += prior.max(axis=1, keepdims=True).mean()
            scores[:, : len(named)] = prior
            scores *= _STARTER_HALVED / (_STARTER_HALVED + own.sum())
        weights = np.zeros((self._features.shape[1], len(roles)))
        if targets.any():
            bias, weights = _regression(self._features[rows], targets, offsets=scores[rows])
            scores += bias + self._features @ weights
        probabilities = in_context = scores
        if roles:
            probabilities, in_context = self._smoothed(scores, rows[: len(own)], own)
        return Guesses(
            pool=self._pool,
            roles=roles,
            probabilities=probabilities,
            in_context=in_context,
            weights=weights,
            role_counts=targets.sum(axis=0),
            answered=np.array(list(answers), np.int64),
            informed=bool(informed),
            seed=self._seed,
        )

    def curve(
        self,
        answers: Answers,
        held_out_answers: Answers,
        roles: Sequence[str],
        *,
        sizes: Sequence[int] | None = None,
    ) -> list[CurvePoint]:
        """The scores on the held-out rows that have a role, after the first n answers.

        `held_out_answers` counts its rows through the held-out documents. By default each size is
        double the one before, and the last is all the answers.
        """
        truth = _shares(held_out_answers, roles) > 0
        scored = truth.any(axis=1)
        if not scored.any() or not answers:
            return []
        rows = self._pool.size + np.array(list(held_out_answers), np.int64)[scored]
        truth, document = truth[scored], self._pool.prepared.labels.document[rows]
        labels = Labels(np.array([0, len(rows)]), np.zeros(len(rows), bool), truth)
        if sizes is None:
            halved = (len(answers) >> times for times in range(1, _CURVE_POINTS))
            sizes = [len(answers), *(size for size in halved if size >= _FIRST_POINT)]
        points, given = [], list(answers.items())
        for size in sorted({min(size, len(given)) for size in sizes}):
            probabilities = self.fit(dict(given[:size]), roles).probabilities
            predicted = probabilities[rows, : len(roles)].argmax(axis=1)
            right = truth[np.arange(len(rows)), predicted]
            hits, totals = np.bincount(document, right), np.bincount(document)
            low, high = ratio_interval(hits.astype(np.float64), totals.astype(np.float64))
            f1 = macro_f1(confusion_matrix(labels, predicted))
            points.append(CurvePoint(size, float(right.mean()), low, high, f1))
        return points

    def _smoothed(self, scores: Floats, rows: Ints, shares: Floats) -> tuple[Floats, Floats]:
        """The roles' probabilities given the neighbours' scores; and given their answers too."""
        order = [at for at in np.argsort(rows) if shares[at].any()]
        if not order:
            return softmax(scores), softmax(scores)
        rows, shares = rows[order], shares[order]
        persistence = role_persistence(shares, rows, self._pool.prepared.labels.bounds)
        repeats = np.interp(persistence, _PERSISTENCE, _REPEATS)
        prior = (shares.sum(axis=0) + 1) / (len(shares) + shares.shape[1])
        transitions = np.log((1 - repeats) * prior + repeats * np.eye(len(prior)))
        # Neighbours share words and position, so their evidence is discounted.
        emitted = (scores - np.log(prior)) * (1 - repeats / 3)
        bounds = self._pool.prepared.labels.bounds
        emitted[bounds[:-1][np.diff(bounds) > 0]] += np.log(prior)
        free = self._chains.marginals(emitted, transitions)[0]
        emitted[rows] = np.where(shares > 0, emitted[rows], -np.inf)
        return free, self._chains.marginals(emitted, transitions)[0]

    def _starter_scores(self, roles: Sequence[str]) -> Floats | None:
        """The starter's log probabilities, if the corpus is in its language and has its roles.

        A role that it does not know has a small, even probability.
        """
        model = starter_model()
        singular = (role.casefold().removesuffix("s") for role in roles)
        known = [model.snapshot.scheme.find_role(_PURPOSES.get(name, name)) for name in singular]
        enough = len(set(known) - {None}) > max(len(roles) / 2, 1)
        if not enough or self._pool.prepared.corpus.language != model.snapshot.language:
            return None
        mapping = np.array([[own == role for role in known] for own in model.roles], np.float64)
        return np.asarray(np.log(self._starter_roles @ mapping + 0.02))

    @cached_property
    def _starter_roles(self) -> Floats:
        probabilities = starter_model().predict(self._pool.prepared).roles
        assert probabilities is not None
        return probabilities


def _shares(answers: Answers, roles: Sequence[str]) -> Floats:
    """Answers by roles: each of a sentence's n roles counts 1/n."""
    rows = [[role in given for role in roles] for given in answers.values()]
    has_role = np.array(rows, np.float64).reshape(len(answers), len(roles))
    return np.asarray(has_role / np.maximum(has_role.sum(axis=1, keepdims=True), 1))


def _regression(
    features: sparse.csr_array, targets: Floats, *, offsets: Floats
) -> tuple[Floats, Floats]:
    """The bias and the weights that, added to `offsets`, best predict the targets."""
    sizes, used = targets.sum(axis=1, keepdims=True), np.unique(features.indices)

    def loss(scores: Floats, free: Floats) -> tuple[float, Floats, Floats]:
        shares = softmax(scores + offsets)
        return float(-(targets * np.log(shares + 1e-300)).sum()), sizes * shares - targets, free

    design = sparse.hstack([sparse.csr_array(np.ones_like(sizes)), features[:, used]], format="csr")
    penalties = np.append(_BIAS_PENALTY, np.full(len(used), _PENALTY))
    fitted = minimise(design, penalties, targets.mean(axis=0), loss, tolerance=_TOLERANCE)[0]
    weights = np.zeros((features.shape[1], targets.shape[1]))
    weights[used] = fitted[1:]
    return fitted[0], weights

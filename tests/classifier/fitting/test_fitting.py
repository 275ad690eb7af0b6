"""The numerical core, against a library or against brute force."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, f1_score

from cuebook.classifier.fitting.crf import Chains, fit_sequence
from cuebook.classifier.fitting.design import Design
from cuebook.classifier.fitting.optimiser import fit_binary, fit_multinomial
from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.scoring.measures import measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.labels.arrays import Labels


@pytest.mark.parametrize("outputs", [2, 4])
def test_regression_agrees_with_scikit_learn(outputs):
    random = np.random.default_rng(0)
    features = random.normal(size=(300, 6))
    scores = features @ random.normal(size=(6, outputs)) + random.gumbel(size=(300, outputs))
    labels = scores.argmax(axis=1)
    theirs = LogisticRegression(C=1 / 3, fit_intercept=False, tol=1e-8).fit(features, labels).coef_
    design, penalties = sparse.csr_array(features), np.full(6, 3.0)
    if outputs == 2:
        ours = fit_binary(design, labels.astype(float), penalties)[None]
    else:
        ours = fit_multinomial(design, np.eye(outputs)[labels], penalties).T
    assert ours == pytest.approx(theirs, abs=0.02)


def test_forward_backward_agrees_with_enumeration():
    random, bounds = np.random.default_rng(1), np.array([0, 3, 3, 4, 8])
    scores, transitions = random.normal(size=(8, 3)), random.normal(size=(3, 3))
    shares, moves, total = np.zeros((8, 3)), np.zeros((3, 3)), 0.0
    for start, end in ((0, 3), (3, 4), (4, 8)):
        paths, rows = np.array(list(product(range(3), repeat=end - start))), np.arange(start, end)
        weights = np.exp(
            scores[rows, paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        )
        total += np.log(weights.sum())
        for path, weight in zip(paths, weights / weights.sum(), strict=True):
            shares[rows, path] += weight
            np.add.at(moves, (path[:-1], path[1:]), weight)
    for ours, expected in zip(
        Chains(bounds).marginals(scores, transitions), (shares, moves, total), strict=True
    ):
        assert ours == pytest.approx(expected)


def test_a_random_field_reaches_the_least_loss():
    # Roles come in long runs, which makes the bias and the transitions hard to tell apart.
    random, bounds = np.random.default_rng(3), np.arange(0, 1201, 60)
    targets = np.eye(4)[np.repeat(random.choice(4, 150, p=[0.55, 0.3, 0.1, 0.05]), 8)]
    hints = (random.random((1200, 4)) < 0.1 + 0.3 * targets).astype(float)
    features, penalties = np.column_stack([np.ones(1200), hints]), np.array([0.01, 8, 8, 8, 8])
    chains = Chains(bounds)
    observed = targets[chains.following - 1].T @ targets[chains.following]

    def loss(point):
        weights, moves = point[:20].reshape(5, 4), point[20:].reshape(4, 4)
        shares, expected, total = chains.marginals(features @ weights, moves)
        pull = penalties[:, None] * weights
        value = total - (targets * (features @ weights)).sum() - (observed * moves).sum()
        value += ((pull * weights).sum() + (moves**2).sum()) / 2
        return value, np.append(features.T @ (shares - targets) + pull, expected - observed + moves)

    least = minimize(loss, np.zeros(36), jac=True, method="BFGS").fun
    found = np.append(*fit_sequence(sparse.csr_array(features), targets, bounds, penalties))
    assert loss(found)[0] == pytest.approx(least, abs=0.01)


@pytest.mark.parametrize("rows", [0, 1, 200])
@pytest.mark.parametrize("size", [0, 2, 7, 50])
def test_a_design_multiplies_as_its_matrix_does(rows, size):
    random = np.random.default_rng(rows)
    densities = random.permutation([0, 0, 0.01, 0.02, 0.04, 0.05, 0.2, 0.5, 0.9, 1])
    matrix = random.normal(size=(rows, 10)) * (random.random((rows, 10)) < densities)
    weights, values = random.normal(size=(10, 3)), random.normal(size=(rows, 3))
    design = Design(sparse.csr_array(matrix))
    assert design.times(weights) == pytest.approx(matrix @ weights)
    assert design.transposed_times(values) == pytest.approx(matrix.T @ values)
    assert design.squares() == pytest.approx((matrix**2).sum(axis=0))
    first = matrix[:, design.by_use[:size]]
    assert design.gram(size) == pytest.approx(first.T @ first)
    overlaps = design.overlaps(sparse.csr_array(values), size)
    assert overlaps.toarray() == pytest.approx(values.T @ first)


def outcomes(bounds, gold, has_role, probabilities, role):
    size = len(gold)
    labels = Labels(np.array(bounds), np.array(gold, bool), np.array(has_role, bool))
    zeros = np.zeros(size, int)
    roles = tuple("abcd"[: labels.has_role.shape[1]])
    return Outcomes(labels, roles, probabilities, np.array(role), zeros, zeros, zeros > 0)


def test_the_papers_measures_on_a_case_worked_by_hand():
    found = measure(
        outcomes(
            bounds=[0, 4, 7],
            gold=[0, 1, 0, 1, 1, 0, 0],
            has_role=[[0, 0], [1, 1], [0, 0], [1, 0], [0, 1], [0, 0], [0, 0]],
            # In the first document, the tie for second place goes to the earlier sentence.
            probabilities=np.array([0.1, 0.9, 0.5, 0.5, 0.2, 0.1, 0.1]),
            role=[0, 1, 0, 0, 0, 0, 0],
        )
    )
    assert (found.extraction.hits, found.extraction.gold) == (2, 3)
    assert found.extraction.baseline == pytest.approx(2 / 3)
    roles = found.roles
    assert (roles.accuracy, roles.baseline) == pytest.approx((2 / 3, 2 / 3))
    assert (roles.of_extracted, roles.overall) == pytest.approx((1 / 2, 1 / 3))
    assert roles.confusion == [[1, 0], [1, 1]]


def test_macro_f1_and_kappa_agree_with_scikit_learn():
    random = np.random.default_rng(2)
    truth = random.integers(4, size=200)
    guess = np.where(random.random(200) < 0.5, truth, random.integers(3, size=200))
    roles = measure(outcomes([0, 90, 200], [0] * 200, np.eye(4)[truth], None, guess)).roles
    assert roles.macro_f1 == pytest.approx(f1_score(truth, guess, average="macro"))
    assert roles.kappa == pytest.approx(cohen_kappa_score(truth, guess))


def test_intervals_resample_documents_in_whatever_order_they_come():
    totals = np.full(40, 10.0)
    hits = np.where(np.arange(40) % 2, 10.0, 0.0)
    low, high = ratio_interval(hits, totals)
    # Forty coins, not four hundred.
    assert high - low == pytest.approx(2 * 1.96 * (0.25 / 40) ** 0.5, abs=0.03)
    assert ratio_interval(np.sort(hits), totals) == (low, high)
    assert ratio_interval(hits[:1], totals[:1]) == (0, 1)

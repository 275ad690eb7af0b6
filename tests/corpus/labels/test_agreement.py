import random

import pytest
from sklearn.metrics import cohen_kappa_score

from cuebook.corpus.labels.agreement import cohens_kappa


def test_kappa_agrees_with_scikit_learn():
    draw = random.Random(0)
    first = draw.choices("abcd", weights=[5, 3, 1, 1], k=200)
    second = [each if draw.random() < 0.6 else draw.choice("abce") for each in first]
    pairs = list(zip(first, second, strict=True))
    assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(first, second))


def test_kappa_is_undefined_where_chance_agrees_every_time():
    assert cohens_kappa([("a", "a")] * 3) is None

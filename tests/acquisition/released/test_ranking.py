import numpy as np
import pytest
from scipy import sparse

from cuebook.acquisition.mining.vocabulary import count_vocabulary
from cuebook.acquisition.released import ranking
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.shards.source import HeldShards
from cuebook.corpus.labels.schemes import default_scheme
from support.mined import steps, tally_of
from support.samples import planted_corpus


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("@WE @SHOW", "the @SHOW"),
        ("the @SHOW", "the kettle"),
        ("@WE @SHOW", "@WE @SHOW kettle"),
        ("the @SHOW", "@SHOW"),
        ("@WE @SHOW", "@WE * @SHOW"),
        ("@WE @SHOW", "@WE @BROAD"),
        ("@WE @SHOW that", "@WE @SHOW a"),
    ],
)
def test_legibility(better, worse):
    assert 1 >= ranking.legibility(steps(better)) > ranking.legibility(steps(worse)) > 0


def test_completeness_prefers_the_fuller_and_plainer_wording():
    patterns = ["in the kettle", "the kettle", "the kettle that", "kettle"]
    values = [ranking.completeness(False, steps(pattern)) for pattern in patterns]
    assert values == sorted(set(values), reverse=True)
    assert ranking.completeness(True, steps("the kettle")) < values[1]


def test_of_equally_associated_patterns_the_telling_widespread_and_general_comes_first():
    rows = {
        "usual": ("the moves", (20, 20, 20)),
        "illegible": ("moves", (20, 20, 20)),
        "of quality 0": ("the moves", (20, 20, 1)),
        "in few documents": ("the moves", (20, 3, 20)),
        "about a subject": ("the kettle", (20, 20, 20)),
    }
    scores = ranking.review_scores(
        association=np.full(len(rows), 100.0),
        steps=[steps(pattern) for pattern, _ in rows.values()],
        counts=tally_of(*(counts for _, counts in rows.values())),
        grader=Grader(default_scheme(), tally_of((2000, 50, 100))),
        vocabulary=count_vocabulary(HeldShards.of(planted_corpus({})), "en"),
    )
    assert dict(zip(rows, scores / scores[0], strict=True)) == pytest.approx(
        {
            "usual": 1,
            "illegible": 0.35,
            "of quality 0": 0.25,
            "in few documents": 0.5,
            "about a subject": 0.1,
        }
    )


def test_a_pattern_inside_a_better_one_falls_behind_a_weaker_one_that_finds_new_sentences():
    shared = sparse.csr_array([[6, 6, 0], [6, 10, 0], [0, 0, 5]])
    scores = ranking.discount_overlaps(shared, np.array([90.0, 100.0, 10.0]))
    assert scores == pytest.approx([2.7, 100, 10])

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection import gain
from cuebook.acquisition.selection.grading import Grader
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.matching.tally import tally, totals


def test_each_choice_is_the_one_that_refitting_from_scratch_finds_best():
    rng = np.random.default_rng(0)
    matches = (rng.random((900, 12)) < 0.3).astype(np.int64)
    matches[:, 1] = matches[:, 0] | (rng.random(900) < 0.2)
    gold = matches @ np.linspace(1, 0, 12) + rng.normal(size=900) > 2.5
    labels = Labels(np.array([0, 900]), gold, np.zeros((900, 7), bool))
    chosen = gain.select_by_gain(
        tally(sparse.csr_array(matches), labels),
        gain.Overlaps(sparse.csr_array(matches.T @ matches), None),
        Grader(default_scheme(), totals(labels)),
        given=[0],
        limit=6,
    )

    def explained(columns):
        x = matches[:, columns] - matches[:, columns].mean(axis=0)
        return gold @ x @ np.linalg.solve(x.T @ x + gain._RIDGE * np.eye(len(columns)), x.T @ gold)

    expected = [0]
    while len(expected) < 6:
        expected.append(max({*range(12)} - {*expected}, key=lambda i: explained([*expected, i])))
    assert chosen == expected[1:]

import numpy as np
import pytest
from scipy import sparse

from cuebook.acquisition.released.redundancy import near_duplicates, subsumed
from support.mined import steps, tally_of


def test_of_near_duplicates_the_preferred_one_stays():
    shared = sparse.csr_array([[10, 9, 5], [9, 9, 5], [5, 5, 5]])
    found = near_duplicates(shared, preference=np.array([2.0, 3.0, 1.0]))
    assert found.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("narrow", "gold", "dropped"),
    [
        ("the @SHOW", 10, True),
        ("@SHOW kettle", 10, True),
        ("@WE * @SHOW", 10, True),
        ("the @SHOW", 19, False),
        ("@WE @SHOW", 10, False),
    ],
)
def test_a_narrower_pattern_needs_other_labels_or_a_further_class(narrow, gold, dropped):
    shared = sparse.csr_array([[100, 20], [20, 20]])
    counts = tally_of((100, 30, 50), (20, 15, gold))
    assert subsumed(shared, counts, [steps("@SHOW"), steps(narrow)]).tolist() == [False, dropped]

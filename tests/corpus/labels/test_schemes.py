import json

import pytest

from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.schemes import Scheme, default_scheme

SCHEME = default_scheme()


def test_the_default_scheme_has_sixteen_classes_and_round_trips():
    assert len(SCHEME.classes) == 16
    assert Scheme.from_json(json.loads(json.dumps(SCHEME.to_json()))) == SCHEME


@pytest.mark.parametrize("name", SCHEME.classes)
def test_a_class_is_read_in_any_case_and_order(name):
    turned = " – ".join(reversed(name.split("-")))
    assert SCHEME.parse_class(name.lower()) == SCHEME.parse_class(turned) == name


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Related work", "RWRK"),
        ("pu-pr", "PU/PR"),
        ("PU-PR-method", "SOLU-PU/PR"),
        (" zero", "ZERO"),
    ],
)
def test_long_names(label, expected):
    assert SCHEME.parse_class(label) == expected


@pytest.mark.parametrize("label", ["", "-", "SOLU-SOLU", "TOPI-RESU", "SOLU-ZERO", "SOLV"])
def test_what_is_no_class_is_refused_with_the_choices(label):
    with pytest.raises(InputError, match="use one of BACK"):
        SCHEME.parse_class(label)


def test_a_pair_is_no_role():
    with pytest.raises(InputError, match="no role"):
        SCHEME.parse_role("BACK-RWRK")

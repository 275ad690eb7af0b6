"""The linear classifier: a weight for each phrase, beside its grades and the sentence's place."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.classifier.features import Features, group_of
from cuebook.classifier.regression import fit_binary, fit_multinomial
from cuebook.classifier.sequence import fit_sequence
from cuebook.classifier.steps import Step
from cuebook.corpus.arrays import Floats, offsets
from cuebook.corpus.labels import Labels

# Roles are read as a sequence where at least this share of the sentences has one.
_SEQUENCE = 0.8
_BIAS_PENALTY = 0.01


@dataclass(frozen=True)
class Penalties:
    structure: float
    grades: float
    phrases: float


EXTRACTION = Penalties(4, 30, 15)
ROLES = Penalties(8, 30, 6)
SEQUENCE = Penalties(3, 30, 8)


def linear_extraction(features: Features, matches: sparse.csr_array, labels: Labels) -> Step:
    design, penalties = _design(features, matches, EXTRACTION)
    weights = fit_binary(design, labels.gold.astype(np.float64), penalties)
    return _step(features, weights[:, None])


def linear_roles(features: Features, matches: sparse.csr_array, labels: Labels) -> Step:
    rows = np.flatnonzero(labels.labelled)
    in_sequence = len(rows) >= _SEQUENCE * len(labels.labelled)
    design, penalties = _design(features, matches, SEQUENCE if in_sequence else ROLES)
    design, targets = design[rows], labels.shares[rows]
    if not in_sequence:
        return _step(features, fit_multinomial(design, targets, penalties))
    bounds = offsets(np.bincount(labels.document[rows]))
    return _step(features, *fit_sequence(design, targets, bounds, penalties))


def _design(
    features: Features, matches: sparse.csr_array, penalties: Penalties
) -> tuple[sparse.csr_array, Floats]:
    """A column for the bias, then the features, then the phrases, and the penalty on each."""
    ones = sparse.csr_array(np.ones((matches.shape[0], 1)))
    graded = np.array([group_of(name) in ("quality", "rhetorics") for name in features.names], bool)
    return sparse.hstack([ones, features.matrix, matches], format="csr"), np.concatenate(
        [
            [_BIAS_PENALTY],
            np.where(graded, penalties.grades, penalties.structure),
            np.full(matches.shape[1], penalties.phrases),
        ]
    )


def _step(features: Features, weights: Floats, transitions: Floats | None = None) -> Step:
    split = len(features.names) + 1
    return Step(features.names, weights[1:split], weights[0], weights[split:], transitions)

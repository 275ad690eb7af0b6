"""One step of a model. Both classifiers come down to weights that add up."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import Features
from cuebook.corpus.arrays import Floats

_DECIMALS = 4


@dataclass(frozen=True)
class Step:
    """A linear scoring function: bias + features @ weights + matches @ phrase_weights.

    Extraction has one output, the log-odds of gold. The role step has one for each role.
    `weights` is `features` by outputs, `phrase_weights` the snapshot's phrases by outputs, and
    `transitions`, where roles form a sequence, roles by the roles that follow them.
    """

    features: tuple[str, ...]
    weights: Floats
    bias: Floats
    phrase_weights: Floats
    transitions: Floats | None = None

    def __post_init__(self) -> None:
        # So that a model is the same before and after it is stored, and small.
        for field in ("weights", "bias", "phrase_weights", "transitions"):
            if (values := getattr(self, field)) is not None:
                object.__setattr__(self, field, np.round(values, _DECIMALS) + 0.0)

    def weights_for(self, features: Features) -> Floats:
        """`weights` in the order of `features`, with zeros for those that the step does not use."""
        row = {name: index for index, name in enumerate(self.features)}
        padded = np.vstack([self.weights, np.zeros(len(self.bias))])
        return padded[[row.get(name, -1) for name in features.names]]

    def scores(self, features: Features, matches: sparse.csr_array) -> Floats:
        """Each sentence's score for each output, before the sigmoid or softmax."""
        total = features.matrix @ self.weights_for(features) + matches @ self.phrase_weights
        return np.asarray(total + self.bias)

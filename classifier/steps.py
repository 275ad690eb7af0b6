"""One step of a model. Both classifiers come down to weights that add up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import Features
from cuebook.classifier.features.structure import DIVISIONS, FEATURES_OF, KINDS, Shape, Structure
from cuebook.corpus.arrays import Floats

_DECIMALS = 4


@dataclass(frozen=True)
class Fallback:
    """A step's `weights` and `means` where divisions are lacking. `shift` adds to its bias."""

    weights: Floats
    shift: Floats
    means: Mapping[str, float]

    def __post_init__(self) -> None:
        _round(self, "weights", "shift")


@dataclass(frozen=True)
class ShortText:
    """A step's `weights` and `transitions` for a short text. `shift` adds to its bias."""

    weights: Floats
    shift: Floats
    transitions: Floats

    def __post_init__(self) -> None:
        _round(self, "weights", "shift", "transitions")


@dataclass(frozen=True)
class Step:
    """A linear scoring function: bias + features @ weights + matches @ phrase_weights.

    Extraction has one output, the log-odds of gold. The role step has one for each role.
    `weights` is `features` by outputs, `phrase_weights` the snapshot's phrases by outputs, and
    `transitions`, where roles form a sequence, roles by the roles that follow them.

    `structure` has the kinds that the step was trained with, and it is shown no others. `expected`
    are those that hardly a training document lacked. A document that lacks divisions is scored by
    the `fallbacks` for those that it has. In one that lacks an expected title, abstract or
    citations, their features take their `means` in training. A step that learnt from both
    abstracts and papers has other weights for a `short` text without divisions.
    """

    features: tuple[str, ...]
    weights: Floats
    bias: Floats
    phrase_weights: Floats
    transitions: Floats | None = None
    structure: Structure = frozenset(KINDS)
    expected: Structure = frozenset()
    means: Mapping[str, float] = field(default_factory=dict)
    fallbacks: Mapping[Structure, Fallback] = field(default_factory=dict)
    short: ShortText | None = None

    def __post_init__(self) -> None:
        _round(self, "weights", "bias", "phrase_weights", "transitions")

    @property
    def weighed(self) -> Structure:
        """The kinds of structure that some feature with a weight depends on."""
        names = list(compress(self.features, np.count_nonzero(self.weights, axis=1)))
        return frozenset(k for k in KINDS if any(n.startswith(FEATURES_OF[k]) for n in names))

    def missed(self, shape: Shape) -> Structure:
        """The kinds of structure that the step misses in a document of this shape.

        In a short one it misses no divisions that many training documents lacked too.
        """
        wanted = self.expected | self.structure & DIVISIONS if shape.long else self.expected
        return wanted - shape.kinds

    def for_shape(self, shape: Shape) -> "Step":
        """The step that scores a document of this shape."""
        if (short := self.short) and shape.is_short_text(self.structure):
            moved = self.bias + short.shift
            return replace(self, weights=short.weights, bias=moved, transitions=short.transitions)
        if not (missed := self.missed(shape)):
            return self
        weights, bias, means = self.weights, self.bias, self.means
        fallback = self.fallbacks.get(shape.kinds & self.structure & DIVISIONS)
        if fallback and missed & DIVISIONS:
            weights, bias, means = fallback.weights, bias + fallback.shift, fallback.means
        lacking = missed - DIVISIONS
        starts = tuple(start for kind in lacking for start in FEATURES_OF[kind])
        absent = np.array([n in means and n.startswith(starts) for n in self.features], bool)
        typical = np.array([means.get(name, 0) for name in self.features]) * absent
        return replace(self, weights=weights * ~absent[:, None], bias=bias + typical @ weights)

    def weights_for(self, features: Features) -> Floats:
        """`weights` in the order of `features`, with zeros for those that the step does not use."""
        row = {name: index for index, name in enumerate(self.features)}
        padded = np.vstack([self.weights, np.zeros(len(self.bias))])
        return padded[[row.get(name, -1) for name in features.names]]

    def scores(
        self, features: Features, matches: sparse.csr_array, shapes: Sequence[Shape] = ()
    ) -> Floats:
        """Each sentence's score for each output, before the sigmoid or softmax.

        `shapes` has that of each sentence's document. Without it, none is taken to be lacking.
        """
        total = np.asarray(features.matrix @ self.weights_for(features) + self.bias)
        for shape in set(shapes):
            if (step := self.for_shape(shape)) is not self:
                rows = np.flatnonzero([each == shape for each in shapes])
                total[rows] = features.matrix[rows] @ step.weights_for(features) + step.bias
        return np.asarray(total + matches @ self.phrase_weights)


def _round(frozen: object, *names: str) -> None:
    """Round these arrays, so that a model is small, and the same before and after it is stored."""
    for name in names:
        if (values := getattr(frozen, name)) is not None:
            object.__setattr__(frozen, name, np.round(values, _DECIMALS) + 0.0)

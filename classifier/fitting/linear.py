"""The linear classifier, with a weight for each feature and for each phrase.

Extraction is logistic regression. Roles are multinomial logistic regression, or a linear-chain
conditional random field where every sentence has one, whether or not it is known. All have L2
penalties.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse

from cuebook.classifier.features.matrix import BY_ZONE, Features
from cuebook.classifier.fitting.crf import Chains, fit_partial_sequence, fit_sequence
from cuebook.classifier.fitting.optimiser import (
    fit_binary,
    fit_multinomial,
    fit_partial_multinomial,
    softmax,
)
from cuebook.classifier.folds import Fold, map_folds
from cuebook.classifier.steps import Step
from cuebook.corpus.arrays import Bools, Floats, Ints, offsets
from cuebook.corpus.labels.arrays import Labels

_Kind = Literal["extraction", "roles", "sequence", "partial"]
_Penalties = Mapping[str, float | None]

# Roles are read as a sequence where at least this share of the sentences has one.
_SEQUENCE = 0.8
_BIAS_PENALTY = 0.01
# A common phrase is in this share of the sentences.
_COMMON = 0.05
# Where few sentences have a role, a common phrase's strength is raised by this much.
_COMMON_BONUS = 1.5
# Tuning tries these factors on the penalties, and takes the first of equally good ones.
_INNER_FOLDS, _TUNING_FACTORS = 4, (1.0, 0.5, 2.0)
# The support without which acquisition would not have found a phrase.
_MIN_SUPPORT = 3

# The L2 penalty on a feature is that of the longest key with which its name begins. A feature with
# none is left out. "phrase" is the penalty on a phrase of ordinary strength.
_EXTRACTION: _Penalties = {
    "phrase": 40, "": 15, "quality": 50, BY_ZONE: 8, "rhetorics": 50, "context": 5,
    "abstract": 2,
}  # fmt: skip
# A few hundred labelled sentences cannot bear the finer features of place and theme.
_ROLES: _Penalties = {
    "phrase": 8, "quality": 30, BY_ZONE: 4, "rhetorics": 30, "context:opening": 2,
    "context:closing": 2, "location:zone": 2, "location:log": 2, "location:through": 2,
    "header:group": 2, "thematic:central": 2, "thematic:central,": None, "title:likeness": 2,
    "title:likeness,": None, "form:citation": 2, "length:log": 2, "grammar": 2,
}  # fmt: skip
_ROLE_SEQUENCE: _Penalties = {"phrase": 10, "": 8, "quality": 30, "rhetorics": 30}
_PENALTIES = {
    "extraction": _EXTRACTION,
    "roles": _ROLES,
    "sequence": _ROLE_SEQUENCE,
    "partial": {**_ROLES, "phrase": 20, "": 8, "thematic:central,": 8},
}


@dataclass(frozen=True)
class _Task:
    """The training data of one step, with a row for each sentence.

    `targets` has one column for extraction, and otherwise one for each role. In a `partial`
    sequence, an unlabelled sentence has a row of zeros. With `one_of`, a sentence has just one of
    the roles in its row, and otherwise all of them.
    """

    features: Features
    matches: sparse.csr_array
    targets: Floats
    document: Ints
    kind: _Kind
    one_of: bool = False

    def select(self, rows: Ints) -> "_Task":
        parts = (self.features.rows(rows), self.matches[rows], self.targets[rows])
        return _Task(*parts, self.document[rows], self.kind, self.one_of)

    @property
    def extracts(self) -> bool:
        return self.kind == "extraction"

    @property
    def allowed(self) -> Bools:
        """Sentences by roles: those that each may have, which are all if it is unlabelled."""
        return np.asarray((self.targets > 0) | ~self.targets.any(axis=1, keepdims=True))

    @property
    def bounds(self) -> Ints:
        return offsets(np.bincount(self.document))


def linear_extraction(
    features: Features, matches: sparse.csr_array, labels: Labels, *, tune: bool = False
) -> Step:
    """Fit the extraction step. With `tune`, cross-validation scales the penalties."""
    targets = labels.gold.astype(np.float64)[:, None]
    task = _Task(features, matches, targets=targets, document=labels.document, kind="extraction")
    return _fit(task, _best_factor(task) if tune else 1)


def linear_roles(
    features: Features,
    matches: sparse.csr_array,
    labels: Labels,
    *,
    tune: bool = False,
    one_of: bool = False,
) -> Step:
    """Fit the role step. With `one_of`, a label of several roles means any one of them."""
    kind = _kind_of_roles(labels)
    task = _Task(features, matches, labels.shares, labels.document, kind=kind, one_of=one_of)
    if kind != "partial":
        task = task.select(np.flatnonzero(labels.labelled))
    return _fit(task, _best_factor(task) if tune else 1)


def _kind_of_roles(labels: Labels) -> _Kind:
    """Whether roles form a sequence, a `partial` one with unknown stretches, or none."""
    labelled = labels.labelled
    if labelled.mean() >= _SEQUENCE:
        return "sequence"
    # Where only key sentences have a role, those in between have none, and not an unknown one.
    if labels.gold[labelled].mean() > 0.5 and (labels.gold_known & ~labelled).any():
        return "roles"
    begun = (labels.by_document(labelled) > 0)[labels.document]
    return "sequence" if labelled[begun].mean() >= _SEQUENCE else "partial"


def _fit(task: _Task, factor: float) -> Step:
    """Fit the bias and the weights of features and phrases. `factor` multiplies every penalty."""
    found = {name: _penalty(name, _PENALTIES[task.kind]) for name in task.features.names}
    used = {name: penalty for name, penalty in found.items() if penalty}
    columns = [index for index, name in enumerate(found) if name in used]
    ones = sparse.csr_array(np.ones((len(task.targets), 1)))
    design = sparse.hstack([ones, task.features.matrix[:, columns], task.matches], format="csr")
    on_phrases = (_PENALTIES[task.kind]["phrase"] or 1) / _strengths(task)
    penalties = np.concatenate([[_BIAS_PENALTY], list(used.values()), on_phrases]) * factor

    transitions = None
    if task.extracts:
        weights = fit_binary(design, task.targets[:, 0], penalties)[:, None]
    elif task.kind == "sequence" and not task.one_of:
        weights, transitions = fit_sequence(design, task.targets, task.bounds, penalties)
    elif task.kind != "roles" and not task.allowed.all():
        weights, transitions = fit_partial_sequence(design, task.allowed, task.bounds, penalties)
    elif task.one_of:
        weights = fit_partial_multinomial(design, task.allowed, penalties)
    else:
        weights = fit_multinomial(design, task.targets, penalties)
    split = len(used) + 1
    return Step(
        features=tuple(used),
        weights=weights[1:split],
        bias=weights[0],
        phrase_weights=weights[split:],
        transitions=transitions,
    )


def _penalty(name: str, penalties: _Penalties) -> float | None:
    keys = [key for key in penalties if name.startswith(key)]
    return penalties[max(keys, key=len)] if keys else None


def _strengths(task: _Task) -> Floats:
    """How far each phrase's counts depart from the corpus's, with 1 for an ordinary phrase.

    The measure is the absolute log odds ratio of gold, or the Kullback-Leibler divergence of the
    phrase's roles from the corpus's. The phrase's penalty is divided by it, so one that departs
    further is allowed a larger weight (Wang and Manning 2012).
    """
    if task.kind == "partial" and task.targets.any():
        task = task.select(np.flatnonzero(task.targets.any(axis=1)))
    counts, sentences = task.matches.T @ task.targets, task.matches.sum(axis=0)
    prior = np.maximum(task.targets.mean(axis=0), 1e-9)
    if task.extracts:
        expected = (sentences - counts[:, 0]) * prior[0] / max(1 - prior[0], 1e-9)
        departure = np.abs(np.log((counts[:, 0] + 0.5) / (expected + 0.5)))
    else:
        shares = (counts + 3 * prior) / (sentences[:, None] + 3)
        departure = np.maximum((shares * np.log(shares / prior)).sum(axis=1), 0)
    roots = np.sqrt(departure + 1e-3)
    strengths = (roots / roots[sentences > 0].mean()) ** 2 if sentences.any() else roots
    if task.kind in ("roles", "partial"):
        # With so few sentences, only the common phrases have counts that can be trusted.
        strengths = strengths + _COMMON_BONUS * np.minimum(
            sentences / (_COMMON * len(task.targets)), 1
        )
    return np.asarray(strengths)


def _best_factor(task: _Task) -> float:
    """The factor on the penalties that gives the least log loss in inner folds of documents."""
    sides = (task.document % _INNER_FOLDS == number for number in range(_INNER_FOLDS))
    folds = [
        Fold(training=np.flatnonzero(~held_out), held_out=np.flatnonzero(held_out))
        for held_out in sides
        if held_out.any() and not held_out.all()
    ]
    losses = sum(map_folds(_factor_losses, task, folds), np.zeros(len(_TUNING_FACTORS)))
    return _TUNING_FACTORS[int(losses.argmin())]


def _factor_losses(training: _Task, held_out: _Task) -> Floats:
    return np.array([_loss(_fit(_minable(training), f), held_out) for f in _TUNING_FACTORS])


def _minable(task: _Task) -> _Task:
    """The task without the phrases that are too rare in it to have been mined from it alone.

    They owe their place in the lexicon to the held-out fold, and would flatter weak penalties.
    """
    labelled = task.matches.T @ task.targets.sum(axis=1)
    kept = (labelled >= _MIN_SUPPORT) | (
        task.matches.sum(axis=0) * task.targets.sum(axis=1).mean() >= _MIN_SUPPORT
    )
    return replace(task, matches=sparse.csr_array(task.matches * kept))


def _loss(step: Step, task: _Task) -> float:
    """The step's total log loss on the task."""
    scores = step.scores(task.features, task.matches)
    if task.extracts:
        return float((np.logaddexp(0, scores) - task.targets * scores).sum())
    shares = softmax(scores)
    if step.transitions is not None:
        shares = Chains(task.bounds).marginals(scores, step.transitions)[0]
    return float(-(task.targets * np.log(shares + 1e-300)).sum())

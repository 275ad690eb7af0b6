"""The structure that a model of release 0.1.0 was trained with, as far as its weights show it.

Where they cannot show that a kind was lacking, it is taken to have been there, so that the model
reads documents as it always did.
"""

from dataclasses import replace

import numpy as np

from cuebook.classifier.features.position import ZONES, header_groups
from cuebook.classifier.features.structure import KINDS
from cuebook.classifier.model import Model
from cuebook.classifier.steps import Step
from cuebook.corpus.arrays import Floats

_Weights = dict[str, Floats]


def with_inferred_structure(model: Model) -> Model:
    """The model, whose steps are no longer shown what their training documents lacked."""

    def inferred(step: Step | None) -> Step | None:
        if step is None:
            return None
        weights = dict(zip(step.features, step.weights, strict=True))
        bayes = model.options.classifier == "bayes"
        lacked = _lacked_by_bayes(weights, step.bias) if bayes else _lacked_by_linear(weights)
        lacked |= {"headers"} if "sections" in lacked else set()
        lacked |= set() if "abstract" in step.weighed or model.options.abstract else {"abstract"}
        known = frozenset(KINDS) - lacked
        return replace(step, structure=known, expected=known & step.weighed - {"citations"})

    return replace(
        model,
        extraction_step=inferred(model.extraction_step),
        role_step=inferred(model.role_step),
        structure_known=False,
    )


def _lacked_by_linear(weights: _Weights) -> set[str]:
    """A feature that was always 0 has a weight of 0, and two that never differed have the same."""

    def unseen(*names: str) -> bool:
        return all(name in weights and not weights[name].any() for name in names)

    starts = ("location:log from start", "location:log from section start")
    one_section = _same(weights, *starts) or unseen("header:depth=1+", "header:depth=2+")
    # The reduced features of the role step meet paragraphs only through zones.
    no_zones = unseen("location:zone=opening") or unseen("quality:in opening, cue")
    later_paragraphs = [f"location:{zone}, paragraph=last" for zone in ZONES]
    found = {
        "paragraphs": unseen(*later_paragraphs) if later_paragraphs[0] in weights else no_zones,
        "sections": one_section or no_zones,
        "headers": unseen(*_named_headers()) and not np.any(weights.get("header:words", 0)),
        "title": unseen("title:likeness"),
        "citations": unseen("form:citation"),
    }
    if unseen("location:in paragraph=first") and not unseen("location:in paragraph=only"):
        found["paragraphs"] = False
    return {kind for kind, lacked in found.items() if lacked}


def _lacked_by_bayes(weights: _Weights, bias: Floats) -> set[str]:
    """All values of a feature that never occurred have the same weights, from smoothing alone."""
    ends = [
        f"location:relative={z}, {p}" for z in ("opening", "closing") for p in ("inner", "edge")
    ]
    no_zones = _same(weights, *ends)
    found = {
        "paragraphs": no_zones,
        "sections": no_zones,
        "headers": _same(weights, *_named_headers()),
        "title": "title:among best=yes" in weights and _only_no(weights, bias),
    }
    return {kind for kind, lacked in found.items() if lacked}


def _only_no(weights: _Weights, bias: Floats) -> bool:
    """Whether no sentence had title words.

    Then "no" speaks against no role. For gold it says nothing, and smoothing gives "yes" even odds.
    """
    no, yes = weights["title:among best=no"], weights["title:among best=yes"] + bias
    if len(no) > 1:
        return bool((no >= 0).all())
    return bool(abs(no[0]) < 0.01 and abs(yes[0]) < 1)


def _named_headers() -> list[str]:
    return [f"header:group={group}" for group in header_groups()[:-1]]


def _same(weights: _Weights, *names: str) -> bool:
    return all(name in weights and (weights[name] == weights[names[0]]).all() for name in names)

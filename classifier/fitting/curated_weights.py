"""Making a person's quality or class count in the linear model's predictions.

A phrase's own weight would learn to cancel a grade that the counts disagree with. So where a person
departs from what the training counts imply, the weight is moved after training.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cuebook.acquisition.selection.grading import class_members
from cuebook.classifier.features.grades import Regrading
from cuebook.classifier.steps import Step
from cuebook.lexicon.snapshots import Snapshot

# In log-odds: each step of quality above the counts', and a quality of -1 against them.
_RAISED, _NEGATIVE = 0.5, -1.5
# The bonus for a class from a whole list, whose phrases overlap and add up, and for a single one.
_LISTED, _SINGLED_OUT = 1.0, 2.0
_LISTS = ("imported", "model-written")


def with_peoples_qualities(step: Step, snapshot: Snapshot, regrading: Regrading) -> Step:
    """The extraction step, with a phrase's weight moved where a person's quality differs.

    A quality above the counts' makes the weight at least 0, and adds `_RAISED` for each level of
    difference. One below scales a positive weight down in proportion, and -1 adds `_NEGATIVE`.
    """
    own = np.array([phrase.quality_by == "person" for phrase in snapshot.phrases], bool)
    stated, counted = regrading.stated.quality, regrading.counted.quality
    learnt, floor = step.phrase_weights[:, 0], np.maximum(counted, 0)
    raised = np.maximum(learnt, 0) + _RAISED * (stated - floor)
    lowered = np.minimum(learnt, learnt * np.maximum(stated, 0) / np.maximum(floor, 1))
    lowered += _NEGATIVE * (stated < 0)
    weights = np.select(
        [own & (stated > counted), own & (stated < counted)], [raised, lowered], learnt
    )
    return replace(step, phrase_weights=weights[:, None])


def with_peoples_classes(
    step: Step, snapshot: Snapshot, regrading: Regrading, *, roles: Mapping[str, int]
) -> Step:
    """The role step, with a phrase's weights moved where a person's class differs from the counts'.

    The class's roles share a bonus. It is `_LISTED` for a phrase from a list. For one that was
    classed singly it is `_SINGLED_OUT` + ln(largest count / the role's count), so that even a rare
    role wins in a sentence with no other phrase. `roles` has those counts of training sentences.
    If the class shares no role with the counts' class, the learnt weights are dropped.
    """
    members = class_members(snapshot.scheme, roles)
    stated, counted = members[regrading.stated.class_], members[regrading.counted.class_]
    departs = np.array([phrase.class_by == "person" for phrase in snapshot.phrases], bool)
    departs &= regrading.stated.class_ != regrading.counted.class_
    contradicts = departs & counted.any(axis=1) & ~(stated * counted).any(axis=1)
    listed = np.array([phrase.origin in _LISTS for phrase in snapshot.phrases], bool)
    counts = np.array(list(roles.values())) + 1
    push = np.where(listed[:, None], _LISTED, _SINGLED_OUT + np.log(counts.max() / counts))
    push *= departs[:, None] * stated / np.maximum(stated.sum(axis=1, keepdims=True), 1)
    weights = step.phrase_weights * ~contradicts[:, None] + push
    return replace(step, phrase_weights=weights)

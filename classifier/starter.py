"""The model that comes with Cuebook."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np

from cuebook.classifier.features.grades import TRUSTED
from cuebook.classifier.model import Model
from cuebook.classifier.serialise import parse_model
from cuebook.classifier.training import train
from cuebook.corpus.arrays import Floats
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import NotFoundError
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.starter import starter_snapshot

# The starter's corpus is of one field, in which few key sentences are results. So this much of a
# role's rarity (minus the log of its share) is given back: always, and per model-written phrase.
_TO_PRIOR, _TO_PHRASE = 0.5, 0.5
# What a step of quality adds to the log-odds of gold, where there is no corpus to train on.
_QUALITY_STEP = 0.5


@cache
def starter_model() -> Model:
    """Trained on `starter@latest` and the very documents that fed it."""
    snapshot = starter_snapshot()
    text = (files("cuebook.data") / "starter" / "model.json").read_text(encoding="utf-8")
    model = parse_model(text, snapshot, snapshot.seen, "the starter model")
    # Its training papers are public, and have all the structure that its weights show.
    return replace(model, structure_known=True)


def train_starter(snapshot: Snapshot, corpus: Corpus) -> Model:
    """An ordinary model, made less sure that every field uses the roles as often as this corpus."""
    model = train(snapshot, corpus)
    if (step := model.role_step) is None:
        return model
    written = np.array([phrase.origin == "model-written" for phrase in snapshot.phrases])
    lean = _TO_PHRASE * _rarity(model) * _signalled(snapshot, model) * written[:, None]
    bias = step.bias + _TO_PRIOR * _rarity(model)
    return replace(
        model, role_step=replace(step, bias=bias, phrase_weights=step.phrase_weights + lean)
    )


def adapted_starter(snapshot: Snapshot) -> Model:
    """The starter model for other phrases, such as a fork's, without training.

    A phrase keeps the starter's weights for it, moved by any change to its quality or class.
    """
    model = starter_model()
    base, extraction, role = model.snapshot, model.extraction_step, model.role_step
    alike = (set(snapshot.scheme.roles), snapshot.language, snapshot.quality_meaning) == (
        set(model.roles),
        base.language,
        base.quality_meaning,
    )
    if not alike or extraction is None or role is None:
        raise NotFoundError(
            f"{snapshot.ref} has no model; make one with `cuebook train {snapshot.ref} --corpus C`"
        )
    known = {phrase.pattern: row for row, phrase in enumerate(base.phrases)}
    rows = np.array([known.get(phrase.pattern, -1) for phrase in snapshot.phrases], np.int64)

    def carried(values: Floats, default: float = 0) -> Floats:
        """The starter's row for each phrase of `snapshot`, or the default for a new one."""
        return np.concatenate([values, np.full((1, *values.shape[1:]), default)])[rows]

    signalled = _signalled(snapshot, model)
    reclassed = signalled - carried(_signalled(base, model))
    regraded = _qualities(snapshot) - carried(_qualities(base))
    for_gold = carried(extraction.phrase_weights) + _QUALITY_STEP * regraded
    for_roles = carried(role.phrase_weights) + (1 + _rarity(model)) * reclassed
    trusted = TRUSTED / np.maximum(signalled.sum(axis=1), 1)
    return replace(
        model,
        snapshot=snapshot,
        seen=tuple(dict.fromkeys((*model.seen, *snapshot.seen))),
        specificity=np.where(reclassed.any(axis=1), trusted, carried(model.specificity)),
        extraction_step=replace(extraction, phrase_weights=for_gold),
        role_step=replace(role, phrase_weights=for_roles),
    )


def _rarity(model: Model) -> Floats:
    counts = np.array(model.role_counts) + 1
    return np.asarray(np.log(counts.sum() / counts))


def _qualities(snapshot: Snapshot) -> Floats:
    return np.array([phrase.quality for phrase in snapshot.phrases], np.float64).reshape(-1, 1)


def _signalled(snapshot: Snapshot, model: Model) -> Floats:
    """Phrases by the model's roles: 1 where the phrase's class stands for the role."""
    classes = snapshot.scheme.classes
    rows = [[role in classes[p.class_] for role in model.roles] for p in snapshot.phrases]
    return np.array(rows, np.float64).reshape(-1, len(model.roles))

"""The models that come with Cuebook."""

from dataclasses import replace
from functools import cache

import numpy as np

from cuebook.classifier.features.grades import TRUSTED
from cuebook.classifier.model import Model
from cuebook.classifier.serialise import parse_model
from cuebook.corpus.arrays import Floats
from cuebook.corpus.errors import NotFoundError
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.starter import LATEST, NUMBERS, starter_folder, starter_snapshot

# What a step of quality adds to the log-odds of gold, where there is no corpus to train on.
_QUALITY_STEP = 0.5


def starter_model(number: int = LATEST) -> Model:
    """The model of `starter@latest`, or of an earlier version by number.

    It was trained on the very documents that fed the snapshot.
    """
    return _read(starter_snapshot(number).number)


def shipped_model(snapshot: Snapshot) -> Model | None:
    """The model that comes with the snapshot, if that has the content of a starter."""
    # The version that it names comes first, which saves reading the others.
    likeliest = sorted(NUMBERS, key=lambda number: number != snapshot.number)
    numbers = (each for each in likeliest if starter_snapshot(each).hash == snapshot.hash)
    return next(map(starter_model, numbers), None)


@cache
def _read(number: int) -> Model:
    snapshot = starter_snapshot(number)
    text = (starter_folder(number) / "model.json").read_text(encoding="utf-8")
    model = parse_model(text, snapshot, snapshot.seen, "the starter model")
    # Its training papers are public, and have all the structure that its weights show.
    return replace(model, structure_known=True)


def adapted_starter(snapshot: Snapshot) -> Model:
    """The starter model for other phrases, such as a fork's, without training.

    A phrase keeps the starter's weights for it, moved by any change to its quality or class.
    The starter is the version that has most of the phrases, or else the latest.
    """
    patterns = {phrase.pattern for phrase in snapshot.phrases}
    shared = {n: sum(p.pattern in patterns for p in starter_snapshot(n).phrases) for n in NUMBERS}
    model = starter_model(max(reversed(NUMBERS), key=shared.__getitem__))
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

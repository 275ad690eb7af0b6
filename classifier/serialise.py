"""A model as JSON: plain numbers, under the names of its features and its phrases."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from cuebook.classifier.features.structure import KINDS, Structure, in_order
from cuebook.classifier.features.teufel_moens import Collection
from cuebook.classifier.inferred_structure import with_inferred_structure
from cuebook.classifier.model import Model
from cuebook.classifier.options import Options
from cuebook.classifier.steps import Fallback, ShortText, Step
from cuebook.corpus.arrays import Floats
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.snapshots import Snapshot

FORMAT_VERSION = 2
_LARGEST_WEIGHT = 100


def dump_model(model: Model) -> str:
    """All of the model but its snapshot and its seen documents, which are kept beside it."""
    patterns = [phrase.pattern for phrase in model.snapshot.phrases]
    value = {
        "version": FORMAT_VERSION,
        "snapshot": model.snapshot.hash,
        "options": model.options.to_json(),
        "corpus": model.corpus,
        "structure_known": model.structure_known,
        **({"pooled": True} if model.pooled else {}),
        "roles": list(zip(model.roles, model.role_counts, strict=True)),
        "specificity": dict(zip(patterns, (model.specificity + 0.0).tolist(), strict=True)),
        "collection": model.collection and asdict(model.collection),
        "extraction": model.extraction_step and _step_json(model.extraction_step, patterns),
        "role": model.role_step and _step_json(model.role_step, patterns),
    }
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def parse_model(
    text: str, snapshot: Snapshot, seen: Sequence[Fingerprint], place: str = "the model"
) -> Model:
    """The model that `dump_model` wrote, given the snapshot that it was trained on."""
    patterns = [phrase.pattern for phrase in snapshot.phrases]
    try:
        value = json.loads(text)
        if value["version"] > FORMAT_VERSION:
            raise RefusedError(f"{place} was made by a newer Cuebook; upgrade to use it")
        if value["snapshot"] != snapshot.hash:
            raise RefusedError(f"{place} was trained on another snapshot than {snapshot.ref}")
        roles = {str(role): int(count) for role, count in value["roles"]}
        collection = value["collection"] and Collection(
            max(int(value["collection"]["documents"]), 0),
            {str(stem): max(int(n), 1) for stem, n in value["collection"]["spread"].items()},
        )
        model = Model(
            snapshot,
            Options(**value["options"]),
            str(value["corpus"]),
            tuple(seen),
            tuple(roles),
            tuple(roles.values()),
            _numbers([value["specificity"][pattern] for pattern in patterns], len(patterns)),
            collection or None,
            _step(value["extraction"], patterns, 1),
            _step(value["role"], patterns, len(roles)),
        )
        if value["version"] == 1:
            return with_inferred_structure(model)
        return replace(
            model, structure_known=bool(value["structure_known"]), pooled=bool(value.get("pooled"))
        )
    except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError) as e:
        raise InputError(f"{place} is damaged ({type(e).__name__}: {e}); train it again") from None


def _step_json(step: Step, patterns: Sequence[str]) -> dict[str, Any]:
    by_phrase = zip(patterns, step.phrase_weights.tolist(), strict=True)
    return {
        "bias": step.bias.tolist(),
        "features": dict(zip(step.features, step.weights.tolist(), strict=True)),
        "phrases": {pattern: weights for pattern, weights in by_phrase if any(weights)},
        "transitions": None if step.transitions is None else step.transitions.tolist(),
        "structure": in_order(step.structure),
        "expected": in_order(step.expected),
        "means": dict(step.means),
        "fallbacks": {
            " ".join(in_order(divisions)): _fallback_json(fallback, step.features)
            for divisions, fallback in step.fallbacks.items()
        },
        **({"short": _short_json(step.short, step.features)} if step.short else {}),
    }


def _short_json(short: ShortText, features: Sequence[str]) -> dict[str, Any]:
    by_feature = zip(features, short.weights.tolist(), strict=True)
    return {
        "features": {name: weights for name, weights in by_feature if any(weights)},
        "shift": short.shift.tolist(),
        "transitions": short.transitions.tolist(),
    }


def _fallback_json(fallback: Fallback, features: Sequence[str]) -> dict[str, Any]:
    by_feature = zip(features, fallback.weights.tolist(), strict=True)
    return {
        "features": {name: weights for name, weights in by_feature if any(weights)},
        "shift": fallback.shift.tolist(),
        "means": dict(fallback.means),
    }


def _step(value: Mapping[str, Any] | None, patterns: Sequence[str], outputs: int) -> Step | None:
    if value is None:
        return None
    if not outputs:
        raise ValueError("a step has no outputs")
    features, transitions = value["features"], value["transitions"]
    by_phrase = [value["phrases"].get(pattern, [0] * outputs) for pattern in patterns]
    return Step(
        tuple(features),
        _numbers(list(features.values()), len(features), outputs),
        _numbers(value["bias"], outputs),
        _numbers(by_phrase, len(patterns), outputs),
        None if transitions is None else _numbers(transitions, outputs, outputs),
        structure=_structure(value.get("structure", KINDS)),
        expected=_structure(value.get("expected", ())),
        means=_means(value.get("means", {})),
        fallbacks={
            _structure(divisions.split()): _fallback(each, list(features), outputs)
            for divisions, each in value.get("fallbacks", {}).items()
        },
        short=_short(value["short"], list(features), outputs) if "short" in value else None,
    )


def _short(value: Mapping[str, Any], features: Sequence[str], outputs: int) -> ShortText:
    weights = [value["features"].get(name, [0] * outputs) for name in features]
    return ShortText(
        weights=_numbers(weights, len(features), outputs),
        shift=_numbers(value["shift"], outputs),
        transitions=_numbers(value["transitions"], outputs, outputs),
    )


def _fallback(value: Mapping[str, Any], features: Sequence[str], outputs: int) -> Fallback:
    weights = [value["features"].get(name, [0] * outputs) for name in features]
    return Fallback(
        _numbers(weights, len(features), outputs),
        _numbers(value["shift"], outputs),
        _means(value["means"]),
    )


def _structure(kinds: Sequence[str]) -> Structure:
    if not set(kinds) <= set(KINDS):
        raise ValueError("a kind of structure is unknown")
    return frozenset(kinds)


def _means(value: Mapping[str, float]) -> dict[str, float]:
    return dict(zip(value, _numbers(list(value.values()), len(value)).tolist(), strict=True))


def _numbers(values: Any, *shape: int) -> Floats:
    array = np.array(values, np.float64).reshape(shape)
    if not (np.abs(array) <= _LARGEST_WEIGHT).all():
        raise ValueError("a weight is out of range")
    return array

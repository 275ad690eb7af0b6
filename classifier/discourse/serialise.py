"""A summarizer as JSON, and as a model in the store."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from cuebook.classifier.discourse.bayes import BINS, PositionBayes
from cuebook.classifier.discourse.decision_tree import DecisionTree, Rule
from cuebook.classifier.discourse.gaussians import Gaussians
from cuebook.classifier.discourse.hmm import STATES, MarkovChain
from cuebook.classifier.discourse.methods import Learned, Summarizer
from cuebook.classifier.model import Model
from cuebook.classifier.serialise import dump_model, parse_model
from cuebook.corpus.arrays import Floats
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.models import ModelInfo, StoredModel

FORMAT_VERSION = 1
# A stored model's kind is this and its method.
KIND = "discourse-"
_LARGEST_FACTOR = 1e6


def as_stored(summarizer: Summarizer, name: str, corpus: str, annotator: str | None) -> StoredModel:
    value = {
        "version": FORMAT_VERSION,
        "method": summarizer.method,
        "length_factor": summarizer.length_factor,
        "learned": _learned_json(summarizer.learned),
    }
    payload = json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)
    snapshot = summarizer.snapshot
    ref, hashed = (snapshot.ref, snapshot.hash) if snapshot else ("", "")
    key = hashlib.sha256(payload.encode()).hexdigest()
    kind = KIND + summarizer.method
    info = ModelInfo(name, ref, hashed, kind, corpus, key, {"annotator": annotator})
    return StoredModel(info, summarizer.seen, payload)


def from_stored(stored: StoredModel, snapshots: Callable[[str], Snapshot]) -> Summarizer:
    """`snapshots` finds a snapshot by its reference."""
    place = f"the model {stored.info.name!r}"
    if not stored.info.kind.startswith(KIND):
        raise RefusedError(
            f"{place} classifies sentences, not trees; make one with `cuebook discourse train`"
        )
    try:
        value = json.loads(stored.payload)
        # A model of sentences has no method, and numbers its versions apart.
        if "method" in value and value["version"] > FORMAT_VERSION:
            raise RefusedError(f"{place} was made by a newer Cuebook; upgrade to use it")
        method, parts = value["method"], value["learned"]
        learned: Learned | None = None
        if method == "combined":
            snapshot = snapshots(stored.info.snapshot_ref)
            learned = parse_model(json.dumps(parts), snapshot, stored.seen, place)
        elif method == "bayes":
            learned = PositionBayes(_array(parts["priors"], BINS), _gaussians(parts, 2 * BINS))
        elif method == "hmm":
            start, moves = _array(parts["start"], STATES), parts["transitions"]
            learned = MarkovChain(start, _array(moves, STATES, STATES), _gaussians(parts, STATES))
        elif method == "tree":
            learned = _decision_tree(parts["rules"])
        factor = float(_array(value["length_factor"]))
        if not 0 <= factor <= _LARGEST_FACTOR:
            raise ValueError("the length factor is out of range")
        return Summarizer(method, learned, factor, stored.seen)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{place} is damaged ({cause}); train it again") from None


def _learned_json(learned: Learned | None) -> Any:
    if learned is None:
        return None
    if isinstance(learned, Model):
        return json.loads(dump_model(learned))
    if isinstance(learned, DecisionTree):
        return {"rules": learned.rules}
    arrays = {"means": learned.gaussians.means, "covariance": learned.gaussians.covariance}
    if isinstance(learned, PositionBayes):
        arrays |= {"priors": learned.priors}
    else:
        arrays |= {"start": learned.start, "transitions": learned.transitions}
    return {name: array.tolist() for name, array in arrays.items()}


def _array(values: Any, *shape: int) -> Floats:
    array = np.array(values, np.float64).reshape(shape)
    if not np.isfinite(array).all():
        raise ValueError("a value is no number")
    return array


def _gaussians(parts: Mapping[str, Any], states: int) -> Gaussians:
    covariance = _array(parts["covariance"], 2, 2)
    np.linalg.cholesky(covariance)
    return Gaussians(_array(parts["means"], states, 2), covariance)


def _decision_tree(rows: Sequence[Any]) -> DecisionTree:
    rules = tuple(Rule(float(a), str(b), float(c), int(d), int(e)) for a, b, c, d, e in rows)
    leads = ((i, to) for i, r in enumerate(rules) if r.feature for to in (r.low, r.high))
    if not rules or not all(i < to < len(rules) for i, to in leads):
        raise ValueError("the rules form no tree")
    return DecisionTree(rules)

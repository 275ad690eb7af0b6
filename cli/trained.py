"""How a command gets a model: from the store if it is there, or else by training it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING

import typer

from cuebook.cli.context import resolve_snapshot
from cuebook.corpus.errors import InputError, RefusedError

if TYPE_CHECKING:
    from cuebook.classifier.features.prepared import PreparedCorpus
    from cuebook.classifier.model import Model
    from cuebook.classifier.options import GoldStandard, Kind, Options
    from cuebook.classifier.scoring.measures import Evaluation
    from cuebook.corpus.documents import Split
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.models import StoredModel


@dataclass(frozen=True)
class Trained:
    """`key` stands for the options and the training documents. `name` is None until it is saved."""

    model: Model
    key: str
    name: str | None = None

    def save(self, db: Transaction, name: str | None = None) -> str:
        """Store the model, unless the store has it and no new name is given. Returns its name."""
        from cuebook.classifier.serialise import dump_model
        from cuebook.lexicon.store import models

        if self.name and name in (None, self.name):
            return self.name
        model, snapshot, kind = self.model, self.model.snapshot, self.model.options.classifier
        if name is None:
            if stored := models.find_model(db, snapshot.ref, snapshot.hash, self.key):
                return stored.info.name
            taken = {info.name for info in models.list_models(db)}
            name = free_name(f"{snapshot.lexicon}-{snapshot.number}-{kind}", taken)
        info = models.ModelInfo(
            name, snapshot.ref, snapshot.hash, kind, model.corpus, self.key, model.options.to_json()
        )
        models.save_model(db, models.StoredModel(info, model.seen, dump_model(model)))
        return name

    def save_with(self, db: Transaction, corpus: str, evaluation: Evaluation) -> str:
        """Store the model and its evaluation on `corpus`. Returns the model's name."""
        from cuebook.lexicon.store.models import StoredEvaluation, save_evaluation

        name, snapshot = self.save(db), self.model.snapshot
        result = evaluation.to_json()
        save_evaluation(
            db, StoredEvaluation(snapshot.ref, snapshot.hash, name, corpus, evaluation.seen, result)
        )
        return name


def numbered_names(stem: str) -> Iterator[str]:
    """`stem`, `stem-2`, `stem-3` and so on, without end."""
    return chain([stem], (f"{stem}-{number}" for number in count(2)))


def free_name(stem: str, taken: set[str]) -> str:
    return next(name for name in numbered_names(stem) if name not in taken)


def model_options(
    classifier: Kind,
    extraction_features: str | None = None,
    role_features: str | None = None,
    abstract: bool = False,
    gold: GoldStandard = "both",
    tune: bool = False,
) -> Options:
    from cuebook.classifier.options import Options

    lists = [
        None if given is None else given.lower().replace(",", " ").split()
        for given in (extraction_features, role_features)
    ]
    try:
        return Options(classifier, lists[0], lists[1], abstract, gold, tune)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def load_prepared(db: Transaction, corpus: str, split: Split | None = None) -> PreparedCorpus:
    from cuebook.classifier.features.prepared import PreparedCorpus
    from cuebook.lexicon.store.corpora import corpus_fingerprints, load_corpus

    return PreparedCorpus.of(load_corpus(db, corpus, split), corpus_fingerprints(db, corpus, split))


def find_or_train(
    db: Transaction | None, snapshot: Snapshot, training: PreparedCorpus, options: Options
) -> Trained:
    """The stored model of exactly this training, or else a new one, not yet saved."""
    from cuebook.classifier.training import train, training_key
    from cuebook.lexicon.store.models import find_model

    key = training_key(training, options)
    if db and (stored := find_model(db, snapshot.ref, snapshot.hash, key)):
        return _opened(stored, snapshot)
    return Trained(train(snapshot, training, options), key)


def named_model(
    context: typer.Context, db: Transaction, name: str, snapshot: Snapshot | None = None
) -> Trained:
    """The model of this name. It must be `snapshot`'s, if that is given."""
    from cuebook.classifier.options import FEATURES
    from cuebook.lexicon.store.models import load_model

    stored = load_model(db, name)
    if stored.info.kind not in FEATURES:
        raise RefusedError(f"{name!r} is a model of discourse trees; use `cuebook discourse`")
    return _opened(stored, snapshot or resolve_snapshot(context, stored.info.snapshot_ref, db))


def newest_model(db: Transaction, snapshot: Snapshot, kind: Kind | None = None) -> Trained | None:
    """The model that was last trained on the snapshot, on whatever corpus."""
    from cuebook.classifier.options import FEATURES
    from cuebook.lexicon.store.models import list_models, load_model

    for info in reversed(list_models(db, snapshot.hash)):
        if info.snapshot_ref == snapshot.ref and info.kind in ([kind] if kind else FEATURES):
            return _opened(load_model(db, info.name), snapshot)
    return None


def _opened(stored: StoredModel, snapshot: Snapshot) -> Trained:
    from cuebook.classifier.serialise import parse_model

    name = stored.info.name
    model = parse_model(stored.payload, snapshot, stored.seen, f"the model {name!r}")
    return Trained(model, stored.info.key, name)

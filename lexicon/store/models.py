"""Trained models and their evaluations. What a model holds is the classifier's business."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import select

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.store.db.tables import changesets, evaluations, models
from cuebook.lexicon.store.db.transactions import STAMP_COLUMNS, Stamp, Transaction
from cuebook.lexicon.store.log.history import record_event
from cuebook.lexicon.store.names import check_name, not_found
from cuebook.lexicon.store.seen import load_seen, save_seen

_INFO = ("name", "snapshot_ref", "snapshot_hash", "kind", "corpus", "key", "settings")
_EVALUATION = ("snapshot_ref", "snapshot_hash", "model", "corpus", "seen", "result")


@dataclass(frozen=True)
class ModelInfo:
    """`key` stands for all but the snapshot that went into training, so that it is done once."""

    name: str
    snapshot_ref: str
    snapshot_hash: str
    kind: str
    corpus: str
    key: str
    settings: Mapping[str, Any]
    stamp: Stamp | None = None


@dataclass(frozen=True)
class StoredModel:
    """`payload` is JSON text."""

    info: ModelInfo
    seen: tuple[Fingerprint, ...]
    payload: str


@dataclass(frozen=True)
class StoredEvaluation:
    """`seen` says that some of the scored documents had fed the snapshot or model."""

    snapshot_ref: str
    snapshot_hash: str
    model: str
    corpus: str
    seen: bool
    result: Mapping[str, Any]
    stamp: Stamp | None = None


def save_model(db: Transaction, model: StoredModel, replace: bool = False) -> None:
    """Store a model. A name that is taken is refused unless `replace`."""
    name = model.info.name
    check_name("model", name)
    if replace:
        db.connection.execute(models.delete().where(models.c.name == name))
    elif db.connection.scalar(select(models.c.id).where(models.c.name == name)):
        raise RefusedError(f"there is already a model {name!r}; choose another name")
    db.insert(
        models,
        id=db.new_id(models),
        changeset_id=db.changeset(),
        seen_id=save_seen(db, model.seen),
        payload=model.payload,
        **{field: getattr(model.info, field) for field in _INFO},
    )


def list_models(db: Transaction, snapshot_hash: str | None = None) -> list[ModelInfo]:
    """Oldest first: all, or those of snapshots with this hash."""
    query = select(*STAMP_COLUMNS, *models.c[_INFO]).join_from(models, changesets)
    if snapshot_hash is not None:
        query = query.where(models.c.snapshot_hash == snapshot_hash)
    rows = db.connection.execute(query.order_by(models.c.id))
    return [replace(ModelInfo(*row[3:]), stamp=Stamp(*row[:3])) for row in rows]


def load_model(db: Transaction, name: str) -> StoredModel:
    known = {info.name: info for info in list_models(db)}
    if name not in known:
        raise not_found("model", name, known, "train one with `cuebook train`")
    query = select(models.c.seen_id, models.c.payload).where(models.c.name == name)
    row = db.connection.execute(query).one()
    return StoredModel(known[name], load_seen(db, row.seen_id), row.payload)


def rename_model(db: Transaction, old: str, new: str) -> None:
    """Its evaluations follow it. A name that is taken is refused."""
    check_name("model", new)
    known = [info.name for info in list_models(db)]
    if old not in known:
        raise not_found("model", old, known, "train one with `cuebook train`")
    if new in known:
        raise RefusedError(f"there is already a model {new!r}; choose another name")
    db.connection.execute(models.update().where(models.c.name == old).values(name=new))
    db.connection.execute(evaluations.update().where(evaluations.c.model == old).values(model=new))
    record_event(db, "model renamed", new, {"old": old, "new": new})


def find_model(
    db: Transaction, snapshot_ref: str, snapshot_hash: str, key: str | None = None
) -> StoredModel | None:
    """The newest model of a snapshot, with this key if one is given.

    The hash alone would not do: it leaves out who set each value, which training heeds.
    """
    for info in reversed(list_models(db, snapshot_hash)):
        if info.snapshot_ref == snapshot_ref and key in (None, info.key):
            return load_model(db, info.name)
    return None


def save_evaluation(db: Transaction, evaluation: StoredEvaluation) -> None:
    values = {field: getattr(evaluation, field) for field in _EVALUATION}
    db.insert(evaluations, id=db.new_id(evaluations), changeset_id=db.changeset(), **values)


def list_evaluations(
    db: Transaction, snapshot_hash: str | None = None, corpus: str | None = None
) -> list[StoredEvaluation]:
    """Oldest first."""
    query = select(*STAMP_COLUMNS, *evaluations.c[_EVALUATION]).join_from(evaluations, changesets)
    if snapshot_hash is not None:
        query = query.where(evaluations.c.snapshot_hash == snapshot_hash)
    if corpus is not None:
        query = query.where(evaluations.c.corpus == corpus)
    rows = db.connection.execute(query.order_by(evaluations.c.id))
    return [replace(StoredEvaluation(*row[3:]), stamp=Stamp(*row[:3])) for row in rows]

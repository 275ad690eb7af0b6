"""Sets of seen documents. Each is stored once, under its hash, and never changes."""

import hashlib
import json
from collections.abc import Iterable

from sqlalchemy import func, select

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.origins import MARKER
from cuebook.lexicon.store.db.tables import seen_documents, seen_sets
from cuebook.lexicon.store.db.transactions import Transaction


def seen_hash(fingerprints: Iterable[Fingerprint]) -> str:
    """The id of a set whose fingerprints are in their stored order."""
    hashed = hashlib.sha256()
    for each in fingerprints:
        hashed.update(json.dumps([each.digest, len(each.sketch), each.name]).encode() + each.sketch)
    return hashed.hexdigest()[:32]


def save_seen(db: Transaction, fingerprints: Iterable[Fingerprint]) -> str:
    """Store the set, if it is new, and return its id."""
    rows = sorted({(each.digest, each.sketch, each.name) for each in fingerprints})
    seen_id = seen_hash(Fingerprint(*row) for row in rows)
    if db.connection.scalar(select(seen_sets.c.id).where(seen_sets.c.id == seen_id)) is None:
        db.insert_rows(seen_documents, ((seen_id, at, *row) for at, row in enumerate(rows)))
        db.insert(seen_sets, id=seen_id, documents=len(rows))
    return seen_id


def load_seen(db: Transaction, seen_id: str) -> tuple[Fingerprint, ...]:
    """The fingerprints of a set, in order of digest."""
    columns = seen_documents.c
    query = select(columns.digest, columns.sketch, columns.name).where(columns.seen_id == seen_id)
    rows = db.connection.execute(query.order_by(columns.position))
    return tuple(Fingerprint(*row) for row in rows)


def count_seen(db: Transaction, seen_id: str) -> int:
    """How many real documents a set has."""
    columns = seen_documents.c
    real = (columns.seen_id == seen_id, ~columns.digest.startswith(MARKER))
    return int(db.connection.execute(select(func.count()).where(*real)).scalar_one())

"""Lexicons: their settings, word classes and seen documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import Row, select

from cuebook.corpus.documents import Setter
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint, joined_seen
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.lexicon.phrases import QualityMeaning
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.log.change_kinds import write_classes
from cuebook.lexicon.store.log.changes import Change, apply_changes, current_state, log_changes
from cuebook.lexicon.store.names import check_name, not_found
from cuebook.lexicon.store.seen import load_seen, save_seen
from cuebook.lexicon.word_classes import default_word_classes


class Parent(NamedTuple):
    """A snapshot that a lexicon was forked from or merged with: a base for later merges."""

    ref: str
    hash: str


@dataclass(frozen=True)
class Lexicon:
    """A lexicon's settings, as they were when it was read."""

    id: int
    name: str
    scheme: Scheme
    language: str
    quality_meaning: QualityMeaning
    parent: Parent | None
    merged: tuple[Parent, ...] = ()


def list_lexicons(db: Transaction) -> list[Lexicon]:
    rows = db.connection.execute(select(tables.lexicons).order_by(tables.lexicons.c.name))
    return [_lexicon(row) for row in rows]


def find_lexicon(db: Transaction, name: str) -> Lexicon | None:
    query = select(tables.lexicons).where(tables.lexicons.c.name == name)
    row = db.connection.execute(query).first()
    return None if row is None else _lexicon(row)


def get_lexicon(db: Transaction, name: str) -> Lexicon:
    if lexicon := find_lexicon(db, name):
        return lexicon
    names = (lexicon.name for lexicon in list_lexicons(db))
    raise not_found("lexicon", name, names, "start one with `cuebook acquire` or `phrase add`")


def create_lexicon(
    db: Transaction,
    name: str,
    scheme: Scheme | None = None,
    language: str = "en",
    quality_meaning: QualityMeaning = "gold",
    parent: Parent | None = None,
) -> Lexicon:
    """An empty lexicon; by default under `teufel`, with the language's word classes."""
    check_name("lexicon", name)
    if find_lexicon(db, name):
        raise RefusedError(f"there is already a lexicon {name!r}; choose another name")
    scheme = scheme or default_scheme()
    members = default_word_classes(language)
    lexicon = Lexicon(db.new_id(tables.lexicons), name, scheme, language, quality_meaning, parent)
    values = {**_settings(lexicon), "seen_id": save_seen(db, ())}
    db.insert(tables.lexicons, id=lexicon.id, **values)
    write_classes(db, lexicon.id, scheme)
    db.insert_rows(tables.word_classes, ((lexicon.id, n, m, "run") for n, m in members.items()))
    log_changes(db, lexicon.id, [Change("lexicon", "", None, {**values, "word_classes": members})])
    return lexicon


def ensure_lexicon(db: Transaction, name: str) -> Lexicon:
    """The lexicon of this name, created with the defaults if there is none."""
    return find_lexicon(db, name) or create_lexicon(db, name)


def update_lexicon(db: Transaction, lexicon: Lexicon, run: int | None = None) -> None:
    """Store the scheme, language, quality meaning and parents that `lexicon` now has."""
    _change_settings(db, lexicon, _settings(lexicon), run)


def with_pairs(scheme: Scheme, pairs: Iterable[tuple[str, str]]) -> Scheme:
    """`scheme` with those of the confusion pairs that it lacks in either order."""
    held = {frozenset(pair) for pair in scheme.pairs}
    return replace(scheme, pairs=(*scheme.pairs, *(p for p in pairs if frozenset(p) not in held)))


def lexicon_seen(db: Transaction, lexicon: Lexicon) -> tuple[Fingerprint, ...]:
    """Every document that has fed the lexicon."""
    query = select(tables.lexicons.c.seen_id).where(tables.lexicons.c.id == lexicon.id)
    return load_seen(db, db.connection.execute(query).scalar_one())


def add_seen(
    db: Transaction, lexicon: Lexicon, seen: Iterable[Fingerprint], run: int | None = None
) -> None:
    """Record more documents as having fed the lexicon."""
    set_seen(db, lexicon, (*seen, *lexicon_seen(db, lexicon)), run)


def set_seen(
    db: Transaction, lexicon: Lexicon, seen: Iterable[Fingerprint], run: int | None = None
) -> None:
    """Replace the record of seen documents. Of two with one digest, the later is kept."""
    _change_settings(db, lexicon, {"seen_id": save_seen(db, joined_seen(seen))}, run)


def load_word_classes(db: Transaction, lexicon: Lexicon) -> dict[str, tuple[str, ...]]:
    columns = tables.word_classes.c
    query = select(columns.name, columns.members).where(columns.lexicon_id == lexicon.id)
    rows = db.connection.execute(query.order_by(columns.name))
    return {name: tuple(members) for name, members in rows}


def set_word_classes(
    db: Transaction,
    lexicon: Lexicon,
    word_classes: Mapping[str, Iterable[str] | None],
    run: int | None = None,
) -> None:
    """Define checked word classes, or with None remove them. A run leaves a person's alone."""
    set_by: Setter = "person" if run is None else "run"
    changes = []
    for name, members in sorted(word_classes.items()):
        check_name("word class", name)
        old = current_state(db, lexicon.id, "word_class", name)
        if run is None or old is None or old["set_by"] == "run":
            new = None if members is None else {"members": list(members), "set_by": set_by}
            changes.append(Change("word_class", name, old, new))
    apply_changes(db, lexicon.id, changes, run)


def _change_settings(
    db: Transaction, lexicon: Lexicon, values: Mapping[str, Any], run: int | None
) -> None:
    old = current_state(db, lexicon.id, "lexicon")
    apply_changes(db, lexicon.id, [Change("lexicon", "", old, {**(old or {}), **values})], run)


def _settings(lexicon: Lexicon) -> dict[str, Any]:
    parent_ref, parent_hash = lexicon.parent or (None, None)
    return {
        "name": lexicon.name,
        "scheme": lexicon.scheme.to_json(),
        "language": lexicon.language,
        "quality_meaning": lexicon.quality_meaning,
        "parent_ref": parent_ref,
        "parent_hash": parent_hash,
        "merged": [list(each) for each in lexicon.merged],
    }


def _lexicon(row: Row[Any]) -> Lexicon:
    parent = Parent(row.parent_ref, row.parent_hash) if row.parent_ref else None
    scheme = Scheme.from_json(row.scheme)
    merged = tuple(Parent(*each) for each in row.merged)
    return Lexicon(row.id, row.name, scheme, row.language, row.quality_meaning, parent, merged)

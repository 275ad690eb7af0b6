"""Taking a table of phrases, or a snapshot from elsewhere, into a store. Nobody's work is lost."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import Table
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.curation.forks import fork_lexicon
from cuebook.lexicon.exchange.phrase_tables import (
    FIELDS,
    SETTERS,
    BadRow,
    Field,
    PhraseRow,
    parse_rows,
    same_value,
)
from cuebook.lexicon.origins import table_marker
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store import lexicons, phrases, snapshots
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.phrases import StoredPhrase
from cuebook.lexicon.word_classes import default_word_classes


@dataclass(frozen=True, slots=True)
class Difference:
    """A value on which a row and the lexicon disagree."""

    line: int
    place: str
    pattern: str
    field: str
    lexicon: object
    file: object


@dataclass(frozen=True)
class ImportPlan:
    """What an import would do.

    `conflicts` are people's values that the file contradicts. `kept` are values that stay because
    the file has nothing newer: its cell is as it was exported. `undefined` names the word classes
    that new phrases use and the lexicon lacks. `creates` says that the lexicon is new.
    `scheme` is the one that it will have.
    """

    added: tuple[Phrase, ...]
    updated: tuple[tuple[StoredPhrase, Phrase], ...]
    unchanged: int
    invalid: tuple[BadRow, ...]
    conflicts: tuple[Difference, ...]
    kept: tuple[Difference, ...]
    undefined: tuple[str, ...]
    creates: bool
    repairs: Repairs
    scheme: Scheme


def plan_import(
    db: Transaction | None,
    name: str,
    table: Table,
    quality: int | None = None,
    overwrite: bool = False,
    scheme: Scheme | None = None,
) -> ImportPlan:
    """Compare a table with the lexicon `name`, which need not exist, nor its store.

    `quality` is for new phrases that have none. With `overwrite`, the file wins every difference.
    `scheme` is the one that the lexicon is to have, if not its own or the default.
    """
    lexicon = lexicons.find_lexicon(db, name) if db else None
    scheme, repairs = scheme or (lexicon.scheme if lexicon else default_scheme()), Repairs()
    if not scheme.pairs:
        scheme = _with_pairs_of(table, scheme)
    rows, invalid = parse_rows(table, scheme, repairs, needs_quality=quality is None)
    held, word_classes = {}, default_word_classes(ENGLISH)
    if db and lexicon:
        held = phrases.find_phrases(db, lexicon, (row.pattern for row in rows))
        word_classes = lexicons.load_word_classes(db, lexicon)
    added, updated = [], []
    differences: dict[str, list[Difference]] = {"conflict": [], "keep": []}
    for row in rows:
        stored = held.get(row.pattern)
        if stored is None:
            added.append(_new_phrase(row, quality or 0))
            continue
        phrase = _updated(row, stored.phrase, overwrite, differences)
        if phrase != stored.phrase:
            updated.append((stored, phrase))
    used = {n for p in added if "@" in p.pattern for n in parse_pattern(p.pattern).class_names()}
    return ImportPlan(
        tuple(added),
        tuple(updated),
        unchanged=len(rows) - len(added) - len(updated),
        invalid=tuple(invalid),
        conflicts=tuple(differences["conflict"]),
        kept=tuple(differences["keep"]),
        undefined=tuple(sorted(used - word_classes.keys())),
        creates=lexicon is None,
        repairs=repairs,
        scheme=scheme,
    )


def apply_import(db: Transaction, name: str, plan: ImportPlan) -> None:
    """Carry out a plan that was made in this transaction. What it grades is of unknown origin."""
    lexicon = lexicons.ensure_lexicon(db, name)
    if lexicon.scheme != plan.scheme:
        lexicon = replace(lexicon, scheme=plan.scheme)
        lexicons.update_lexicon(db, lexicon)
    phrases.update_phrases(db, lexicon, plan.updated)
    phrases.add_phrases(db, lexicon, plan.added)
    decided = [new for old, new in plan.updated if replace(new, note=old.phrase.note) != old.phrase]
    if decided:
        lexicons.add_seen(db, lexicon, (table_marker(phrase.pattern) for phrase in decided))


def import_snapshot(db: Transaction, snapshot: Snapshot, name: str) -> tuple[Snapshot, bool]:
    """Start the lexicon `name` from a snapshot, which becomes its first. Also says if it was new.

    A lexicon that already has the snapshot is left alone, and any other is refused.
    """
    if lexicon := lexicons.find_lexicon(db, name):
        for info in snapshots.list_snapshots(db, lexicon):
            if info.hash == snapshot.hash:
                held = snapshots.load_snapshot(db, info.ref)
                if _provenance(held) == _provenance(snapshot):
                    return held, False
        raise RefusedError(
            f"there is already a lexicon {name!r}, without this snapshot; "
            "import it under another name with --into, and merge the two if you wish"
        )
    lexicon = fork_lexicon(db, name, snapshot)
    if name == snapshot.lexicon:
        # Here the snapshot's old name belongs to the new lexicon, which would be its own parent.
        lexicon = replace(lexicon, parent=None)
        lexicons.update_lexicon(db, lexicon)
    return snapshots.save_snapshot(db, lexicon, snapshot), True


def _with_pairs_of(table: Table, scheme: Scheme) -> Scheme:
    """Acquisition gives a scheme without pairs its confusion classes, so a table may do so too."""
    for label in sorted({row["class"][:200] for row in table.rows}):
        if not scheme.find_role(label):
            scheme = lexicons.with_pairs(scheme, islice(scheme.pairs_named(label), 1))
    return scheme


def _provenance(snapshot: Snapshot) -> tuple[object, ...]:
    """What a bundle holds beyond its hash."""
    listed = set(snapshot.phrases), set(snapshot.seen), set(snapshot.rejected)
    return *listed, snapshot.entries, snapshot.quality_meaning


def _new_phrase(row: PhraseRow, quality: int) -> Phrase:
    # Whatever fed the phrase, the table does not say, so its origin is unknown.
    values: dict[str, Any] = {"quality": quality, **{str(k): v for k, v in row.values.items()}}
    setters: dict[str, Any] = {by: _setter(row, name) for name, by in SETTERS.items()}
    return Phrase(row.pattern, origin="imported", **values, **setters)


def _updated(
    row: PhraseRow, held: Phrase, overwrite: bool, differences: dict[str, list[Difference]]
) -> Phrase:
    """`held` with what it takes from the row. Adds to `differences` on the way."""
    changes: dict[str, Any] = {}
    for name in FIELDS:
        verdict, value = _compare(row, held, name, overwrite)
        if verdict in differences:
            sides = (name.rstrip("_"), getattr(held, name), value)
            differences[verdict].append(Difference(row.line, row.place, row.pattern, *sides))
        if verdict == "take" or (verdict == "conflict" and overwrite):
            changes[name] = value
            if name in SETTERS:
                changes[SETTERS[name]] = _setter(row, name, held)
    return replace(held, **changes)


def _setter(row: PhraseRow, name: Field, held: Phrase | None = None) -> str:
    """A value is a person's unless the row says that a run set it and nobody has edited it."""
    if name not in row.values:
        return "person"
    value = row.values[name]
    agrees = held is not None and getattr(held, name) == value
    if agrees and getattr(held, SETTERS[name]) == "person":
        return "person"
    untouched = row.was(name, value) if row.exported else held is None or agrees
    return row.setters.get(name, "person") if untouched else "person"


def _compare(row: PhraseRow, held: Phrase, name: Field, overwrite: bool) -> tuple[str, object]:
    """The verdict on one value (take, keep, conflict or none), and the row's value."""
    old = getattr(held, name)
    by_person = getattr(held, SETTERS[name]) == "person" if name in SETTERS else bool(old)
    if name not in row.values:
        # To list a phrase is to accept it, but it takes a status to revive a rejected one.
        if name != "status" or row.exported or old == "accepted":
            return "none", None
        return "keep" if old == "rejected" else "take", "accepted"
    new = row.values[name]
    if same_value(old, new):
        return "take", old
    if row.was(name, new) and not overwrite:
        persons = row.setters.get(name) == "person"
        return "take" if persons and not by_person else "keep", new
    return "conflict" if by_person and not row.was(name, old) else "take", new

"""The review queue as a spreadsheet, and the decisions that come back in it.

Each row's `ref` names a phrase and its version. The log holds the values of that version, so a
cell that the reviewer changed can be told from one that a colleague has changed since.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cuebook.corpus.errors import CuebookError, InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.table_writing import Cell
from cuebook.corpus.io.tables import Row, read_table
from cuebook.corpus.labels.schemes import label_key
from cuebook.lexicon.curation.phrase_details import logged_phrase
from cuebook.lexicon.curation.review import Queue, conflict
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.exchange.phrase_tables import parse_quality, same_value
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.rates import gold_rate, singles_out_gold
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import Phrase, Status
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.history import list_changes
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.phrases import StoredPhrase, find_phrases, phrases_by_id

_EXAMPLES = ("example_1", "example_2")
_LONGEST_CONTEXT = 200
HEADERS = (
    *("entry", "pattern", "decision", "quality", "class", "note", "new_pattern", "status"),
    *("sentences", "documents", "gold", "precision", "roles", *_EXAMPLES, "ref"),
)
_COLUMNS = {
    name: (name,) for name in ("ref", "pattern", "decision", "quality", "class", "note", "status")
} | {"new_pattern": ("new pattern",)}
_REF = re.compile(r"p(\d{1,9})v(\d{1,9})", re.I)
_DECISIONS: dict[str, Status | None] = {
    **dict.fromkeys(("a", "accept", "accepted", "y", "yes"), "accepted"),
    **dict.fromkeys(("r", "reject", "rejected", "n", "no"), "rejected"),
    **dict.fromkeys(("", "s", "skip", "skipped")),
}


@dataclass(frozen=True)
class SheetPlan:
    """What a sheet asks for. `faults` says why each bad or stale row cannot be applied."""

    edits: tuple[tuple[StoredPhrase, Phrase], ...]
    unchanged: int
    faults: tuple[str, ...]


def sheet_rows(queue: Queue, concordance: Concordance | None) -> Iterator[list[Cell]]:
    """A row under `HEADERS` for each phrase. The members of a cluster share their `entry`."""
    listed = [
        (number, queue.phrases[id_])
        for number, entry in enumerate(queue.entries, 1)
        for id_ in entry.phrases
    ]
    patterns = [stored.phrase.pattern for _, stored in listed]
    evidence = _evidence_cells(concordance, patterns) if concordance else None
    for number, stored in listed:
        phrase = stored.phrase
        values = (phrase.pattern, "", phrase.quality, phrase.class_, phrase.note, "", phrase.status)
        cells = next(evidence) if evidence else [None] * 7
        yield [number, *values, *cells, f"p{stored.id}v{stored.version}"]


def _evidence_cells(concordance: Concordance, patterns: list[str]) -> Iterator[list[Cell]]:
    counts = concordance.tally(patterns)
    graded = singles_out_gold(concordance.totals)
    for row, hits in enumerate(concordance.hits_of_each(patterns)):
        evidence = counts.evidence(row, concordance.corpus.scheme.roles)
        precision = gold_rate(evidence) if graded else None
        roles = sorted(evidence.roles.items(), key=lambda item: -item[1])
        examples: list[Cell] = [
            f"{line.left[-_LONGEST_CONTEXT:]}«{line.match}»{line.right[:_LONGEST_CONTEXT]}"
            for line in map(concordance.line, concordance.examples(hits)[: len(_EXAMPLES)])
        ]
        yield [
            evidence.sentences,
            evidence.documents,
            evidence.gold,
            round(precision.value, 3) if precision else None,
            ", ".join(f"{role} {round(count, 1):g}" for role, count in roles),
            *examples,
            *[None] * (len(_EXAMPLES) - len(examples)),
        ]


def read_sheet(path: Path, repairs: Repairs) -> tuple[Row, ...]:
    return read_table(path, _COLUMNS, ("ref", "pattern", "decision"), repairs).rows


def plan_sheet(db: Transaction, lexicon: Lexicon, rows: tuple[Row, ...]) -> SheetPlan:
    """Check every row against the lexicon as it is now. Nothing is written."""
    refs = [_REF.fullmatch(row["ref"]) for row in rows]
    held = phrases_by_id(db, {int(ref[1]) for ref in refs if ref})
    edits: dict[int, tuple[StoredPhrase, Phrase]] = {}
    claimed: dict[str, int] = {}
    faults, unchanged = [], 0
    for row, ref in zip(rows, refs, strict=True):
        try:
            if row.fault:
                raise InputError(row.fault)
            if ref is None:
                raise InputError(
                    f"{row['ref']!r} is no ref of a queue; leave that column as it was written, "
                    "and bring in new phrases with `cuebook phrase import`"
                )
            id_, current = int(ref[1]), held.get(int(ref[1]))
            shown = _as_exported(db, lexicon, id_, int(ref[2]))
            edit = _edit(row, lexicon, shown)
            if edit == Edit() or (current and _is_done(edit, current.phrase)):
                unchanged += 1
                continue
            if current is None or current.phrase != shown:
                raise StaleError(conflict(db, id_, shown, current))
            phrase = edit.applied_to(shown)
            if id_ in edits and edits[id_][1] != phrase:
                raise InputError(f'an earlier row decides "{shown.pattern}" differently')
            if edit.pattern:
                owner = find_phrases(db, lexicon, [edit.pattern]).get(edit.pattern, current).id
                if owner != id_ or claimed.setdefault(pattern_key(edit.pattern), id_) != id_:
                    raise InputError(f'the lexicon would have "{edit.pattern}" twice')
            edits[id_] = (current, phrase)
        except CuebookError as error:
            faults.append(f"{row.place}: {error}")
    return SheetPlan(tuple(edits.values()), unchanged, tuple(faults))


def _is_done(edit: Edit, phrase: Phrase) -> bool:
    """True also of a sheet that is brought in a second time."""
    return edit.applied_to(phrase) == phrase


def _as_exported(db: Transaction, lexicon: Lexicon, id_: int, version: int) -> Phrase:
    logged = list_changes(db, lexicon.id, changeset=version, kind="phrase", subject=str(id_))
    if not logged or not (phrase := logged_phrase(logged[-1].change.new)):
        raise InputError(f"this row is not from a queue of {lexicon.name!r} in this store")
    return phrase


def _edit(row: Row, lexicon: Lexicon, shown: Phrase) -> Edit:
    """What the row says beyond `shown`. An empty quality or class says nothing."""
    if not same_value(row["pattern"].casefold(), shown.pattern.casefold()):
        raise InputError(
            f'this row is for "{shown.pattern}", not "{row["pattern"]}"; to change a pattern, '
            "leave that cell alone and fill in new_pattern"
        )
    if row["status"] and row["status"].casefold() != shown.status:
        raise InputError("the status only informs; write accept or reject under decision")
    if label_key(row["decision"]) not in _DECISIONS:
        raise InputError(f"{row['decision']!r} is no decision; write accept, reject or nothing")
    edit = Edit(status=_DECISIONS[label_key(row["decision"])])
    if row["quality"] and (quality := parse_quality(row["quality"])) != shown.quality:
        edit = replace(edit, quality=quality)
    if row["class"] and (class_ := lexicon.scheme.parse_class(row["class"])) != shown.class_:
        edit = replace(edit, class_=class_)
    if "note" in row.cells and not same_value(row["note"], shown.note):
        edit = replace(edit, note=row["note"])
    if row["new_pattern"]:
        pattern_key(row["new_pattern"])
        edit = replace(edit, pattern=row["new_pattern"])
    return edit

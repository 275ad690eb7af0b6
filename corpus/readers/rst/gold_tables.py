"""Tables that go with discourse trees: annotators' extracts, abstracts and genres."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cuebook.corpus.discourse.gold import (
    DERIVED,
    UNNAMED,
    discourse_of,
    with_derived_extract,
    with_extracts,
)
from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import MissingColumnError, Row, Table, read_table
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.labelled.table import is_gold
from cuebook.corpus.readers.rst.builder import tree_name
from cuebook.corpus.text.sentences import split_sentences

_COLUMNS = {
    "document": ("document", "doc", "document id", "doc id", "document name", "file", "file name"),
    "edu": ("edu", "edus", "edu id", "unit", "units", "segment", "segments", "extract"),
    "annotator": ("annotator", "judge", "analyst", "coder", "rater"),
    "gold": ("gold", "is gold", "selected", "chosen", "important"),
    "abstract": ("abstract", "summary"),
    "genre": ("genre",),
}
_RANGE = re.compile(r"([0-9]{1,9})(?:\.0+)?(?:[-–]([0-9]{1,9}))?")


@dataclass
class _Entry:
    """What the tables say of one document. A range of EDUs counts from 1, and keeps its place."""

    place: str
    extracts: dict[str, list[tuple[int, int, str]]] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)


@dataclass
class TreeTables:
    """The content of any number of tables, by document."""

    options: ReadOptions
    repairs: Repairs
    _entries: dict[str, _Entry] = field(default_factory=dict)
    _spellings: dict[str, str] = field(default_factory=dict)

    def read(self, path: Path) -> None:
        """Raises `MissingColumnError` if the file is no such table."""
        repairs = Repairs()
        columns = dict[str, Sequence[str]](_COLUMNS)
        named = {"document": self.options.document_column, "gold": self.options.gold_column}
        columns |= {column: (header,) for column, header in named.items() if header}
        table = read_table(path, columns, ["document"], repairs, self.options.encoding)
        if not {"edu", "abstract", "genre"} & table.columns.keys():
            raise MissingColumnError(f"{path}: no column is headed 'edu', 'abstract' or 'genre'")
        _check_unambiguous(table, path, self.options.encoding)
        self.repairs.add(repairs)
        name = annotator = ""
        for row in table.rows:
            # A spreadsheet's merged cells leave the rows below the first empty.
            annotator = row["annotator"] or ("" if row["document"] else annotator)
            name = row["document"] or name
            if not name or ("annotator" in table.columns and row["edu"] and not annotator):
                raise InputError(
                    f"{row.place}: the row names no {'annotator' if name else 'document'}"
                )
            self.repairs.note(
                "empty document cell read as the one above", row.place, not row["document"]
            )
            self._add(
                _key(name), self._spelt(annotator or UNNAMED, row), row, "gold" in table.columns
            )

    def know(self, annotators: Iterable[str]) -> None:
        """Keep these spellings of annotators' names."""
        self._spellings |= {_spelling(annotator): annotator for annotator in annotators}

    def _spelt(self, annotator: str, row: Row) -> str:
        first = self._spellings.setdefault(_spelling(annotator), annotator)
        self.repairs.note("annotator's name read as spelt before", row.place, first != annotator)
        return first

    def _add(self, name: str, annotator: str, row: Row, marked: bool) -> None:
        entry = self._entries.setdefault(name, _Entry(row.place))
        for column in ("abstract", "genre"):
            text = " ".join(row[column].split())
            if text and entry.texts.setdefault(column, text) != text:
                raise InputError(f"{row.place}: {name!r} already has another {column}; keep one")
        if row["edu"]:
            if annotator == DERIVED:
                raise InputError(
                    f"{row.place}: {DERIVED!r} is the name of derived extracts; "
                    "call the annotator something else"
                )
            ranges = _ranges(row)
            chosen = entry.extracts.setdefault(annotator, [])
            chosen += ranges if not marked or is_gold(row) else []

    def check_names(self, names: Iterable[str]) -> int:
        """How many of the tables' documents are among `names`. The others are noted as skipped."""
        known = set(map(_key, names))
        unused = [(name, e.place) for name, e in self._entries.items() if name not in known]
        for name, place in unused:
            self.repairs.note("table entry without a tree skipped", f"{place}, {name!r}")
        return len(self._entries) - len(unused)

    def applied_to(self, document: Document) -> Document:
        """The document with its extracts, its genre, its abstract and the gold derived from it."""
        entry = self._entries.get(_key(document.name))
        if entry is None:
            return document
        if genre := entry.texts.get("genre"):
            document = replace(document, discourse=replace(discourse_of(document), genre=genre))
        if abstract := entry.texts.get("abstract"):
            spans = split_sentences(abstract, self.options.language)
            sentences = tuple(Sentence(abstract[start:end]) for start, end in spans)
            document = replace(document, abstract=sentences)
            document = with_derived_extract(document, self.options.language)
        extracts: dict[str, set[int]] = {}
        for annotator, ranges in entry.extracts.items():
            extracts[annotator] = set()
            for first, last, place in ranges:
                if not 1 <= first <= last <= len(document.sentences):
                    raise InputError(
                        f"{place}: {document.name!r} has no EDU {last if first else 0}; "
                        f"its EDUs count from 1 to {len(document.sentences)}"
                    )
                extracts[annotator].update(range(first - 1, last))
        return with_extracts(document, extracts) if extracts else document


def _spelling(annotator: str) -> str:
    """`Ann`, `ann` and `Ann.` are one annotator."""
    return " ".join(unicodedata.normalize("NFKC", annotator).casefold().rstrip(".").split())


def _key(name: str) -> str:
    """A table may give the file's name or path, and macOS decomposes the accents in those."""
    return unicodedata.normalize("NFC", tree_name(re.split(r"[/\\]", name)[-1]))


def _check_unambiguous(table: Table, path: Path, encoding: str | None) -> None:
    """A row for every EDU, with marks in an unknown column, would make all of them gold."""
    if "edu" not in table.columns or "gold" in table.columns:
        return
    others = [header for header in table.headers if header and header not in table.columns.values()]
    for header in others:
        try:
            column = read_table(path, {"gold": (header,)}, encoding=encoding)
            marks = {is_gold(row) for row in column.rows}
        except InputError:
            continue
        if len(marks) > 1:
            raise InputError(
                f"{path}: the column {header!r} seems to mark the chosen EDUs; head it 'gold', "
                "with one annotator a row, or remove it"
            )


def _ranges(row: Row) -> list[tuple[int, int, str]]:
    cell = re.sub(r" ?([-–]) ?", r"\1", " ".join(row["edu"].split()))
    ranges = []
    for item in filter(None, re.split(r"[\s,;|\[\]]+", cell)):
        found = _RANGE.fullmatch(item)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise InputError(
                f"{row.place}: {item[:40]!r} is not an EDU's number or a range such as 3-5"
            )
        ranges.append((int(found[1]), int(found[2] or found[1]), row.place))
    return ranges

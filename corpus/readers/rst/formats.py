"""The formats of discourse trees, and how trees meet the tables that are given with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from cuebook.corpus.documents import Document
from cuebook.corpus.io.files import has_suffix
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import MissingColumnError
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.readers.rst.builder import tree_name
from cuebook.corpus.readers.rst.dis import DIS
from cuebook.corpus.readers.rst.gold_tables import TreeTables
from cuebook.corpus.readers.rst.rs3 import RS3
from cuebook.corpus.readers.rst.rsd import RSD

# Best first: of one document in several formats, the first is read.
TREE_FORMATS = (RS3, DIS, RSD)

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")


class _File(Protocol):
    @property
    def path(self) -> Path: ...
    @property
    def named(self) -> bool: ...


F = TypeVar("F", bound=_File)


def with_tree_tables(
    files: Sequence[tuple[F, Format | None]], options: ReadOptions, repairs: Repairs
) -> list[tuple[F, Format | None]]:
    """The files to read as documents, each with its format.

    Where there are trees, the tables of their extracts and abstracts leave the list, and the trees'
    formats apply them. Of files with one name, only those in the best format stay.
    """
    if not any(form in TREE_FORMATS for _, form in files):
        return list(files)
    tables = TreeTables(options, repairs)
    rest = [(file, form) for file, form in files if not _read_as_table(file, form, tables)]
    best: dict[str, int] = {}
    for file, form in rest:
        if form in TREE_FORMATS:
            name, rank = tree_name(file.path.name), TREE_FORMATS.index(form)
            best[name] = min(rank, best.get(name, rank))
    tables.check_names(best)
    kept: list[tuple[F, Format | None]] = []
    for file, form in rest:
        if form is None or form not in TREE_FORMATS:
            kept.append((file, form))
        elif form is TREE_FORMATS[best[tree_name(file.path.name)]]:
            kept.append((file, replace(form, read=partial(_read_with, tables, form))))
        else:
            repairs.note("tree of the same name in a second format skipped", file.path)
    return kept


def _read_as_table(file: _File, form: Format | None, tables: TreeTables) -> bool:
    tabular = has_suffix(file.path, *_TABLE_SUFFIXES)
    kind = form.name if form else None
    if kind == "cuebook" or not (tabular or kind in ("table", "tabbed", "text")):
        return False
    try:
        tables.read(file.path)
    except MissingColumnError as error:
        if tabular and kind != "table" and file.named:
            raise MissingColumnError(f"{error}; a table for trees needs these") from None
        if tabular and kind in (None, "tabbed", "text", *(each.name for each in TREE_FORMATS)):
            tables.repairs.note("table without the columns document and edu skipped", file.path)
            return True
        return False
    return True


def _read_with(
    tables: TreeTables, form: Format, path: Path, options: ReadOptions, repairs: Repairs
) -> Iterator[Document]:
    return map(tables.applied_to, form.read(path, options, repairs))

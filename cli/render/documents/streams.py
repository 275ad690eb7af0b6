"""Output that is printed document by document, as each is ready."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from cuebook.cli.render.output import plain, say
from cuebook.corpus.documents import Document
from cuebook.corpus.io.files import file_stem
from cuebook.corpus.io.table_writing import Cell, delimited_text

_ENCODER = json.JSONEncoder(allow_nan=False)


def json_lines(values: Iterable[object]) -> str:
    """Each value as a line of JSON."""
    return "".join([f"{_ENCODER.encode(value)}\n" for value in values])


def csv_lines(rows: Iterable[Sequence[Cell]]) -> str:
    """Rows of CSV without a header, safe in a spreadsheet and in a terminal."""
    safe = ([plain(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return delimited_text((), safe).removeprefix("\n")


def print_heading(file: str, document: Document, *, first: bool) -> None:
    say("\n" * (not first) + heading(file, document) + "\n")


def heading(file: str, document: Document) -> str:
    """The line above a document's table: its title or name, and where it is from."""
    name = document.title or document.name
    place = "standard input" if file == "-" else file
    return place if name == file_stem(Path(file)) else f"{' '.join(name.split())} ({place})"


def print_lines(parts: Iterable[str]) -> None:
    for part in parts:
        sys.stdout.write(part)


def print_apart(parts: Iterable[str]) -> None:
    """Blocks of lines, with an empty line between them."""
    for number, part in enumerate(parts):
        sys.stdout.write("\n" * bool(number) + part)


def print_csv(headers: Sequence[str], parts: Iterable[str]) -> None:
    """A header, and then the results of `csv_lines`."""
    sys.stdout.write(csv_lines([headers]))
    print_lines(parts)


def print_json_list(parts: Iterable[str]) -> None:
    """The results of `json_lines` as one JSON list."""
    opened = False
    for part in filter(None, parts):
        sys.stdout.write((",\n" if opened else "[\n") + part[:-1].replace("\n", ",\n"))
        opened = True
    sys.stdout.write("\n]\n" if opened else "[]\n")

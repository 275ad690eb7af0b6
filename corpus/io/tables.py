"""Rows of CSV, TSV, XLSX and JSON files, read as spreadsheets and scripts really save them."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import MAX_FILE_BYTES, decode, read_bytes
from cuebook.corpus.io.json_layouts import Record, unfolded, with_context
from cuebook.corpus.io.json_records import parse_records
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.labels.schemes import label_key

# Text that a spreadsheet would run as a formula, or that looks as if it were guarded already.
FORMULA = re.compile(r"['\s]*[=+\-@]")
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

MAX_WORKBOOK_BYTES = 256 * 2**20
MAX_WORKBOOK_CELLS = 20_000_000
_HEADER_DEPTH = 30
_DELIMITERS = "\t,;|"
_MAX_ROWS = 2**20

Columns = Mapping[str, Sequence[str]]
_Line = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a table.

    `place` is for messages. `row[column]` is empty where the table lacks the column.

    `fault` says why the row's cells cannot be trusted, if the reader asked for such rows.
    """

    line: int
    place: str
    cells: Mapping[str, str]
    fault: str = ""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


@dataclass(frozen=True)
class Table:
    """A table whose wanted columns have been looked for.

    `columns` gives the header of each wanted column that was found; `headers` lists all.
    """

    columns: Mapping[str, str]
    rows: tuple[Row, ...]
    headers: tuple[str, ...] = ()


class MissingColumnError(InputError):
    """No row of a table is a header with the columns that are needed."""


@dataclass(frozen=True)
class _Header:
    line: int
    cells: list[str]
    indexes: dict[str, int]


def read_table(
    path: Path,
    columns: Columns,
    required: Collection[str] = (),
    repairs: Repairs | None = None,
    encoding: str | None = None,
    keep_faulty: bool = False,
) -> Table:
    """The wanted columns of a file, whose kind is told by its content.

    `columns` maps each wanted column to its accepted headers, best first. Case, spacing and
    punctuation in headers do not matter. A row with too many cells is an error, unless
    `keep_faulty`.
    """
    repairs = repairs or Repairs()
    data = read_bytes(path)
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{path}: this is an old or encrypted Office file; save it as XLSX or CSV")
    if data.startswith(ZIP):
        return _workbook_table(data, path, columns, required, repairs)
    text = decode(data, path, repairs, encoding)
    if is_json(text) or (path.suffix.lower() in (".json", ".jsonl") and "{" in text[:1000]):
        return _json_table(text, path, columns, required, repairs)
    table = _delimited_table(text, path, columns, required, repairs)
    if not keep_faulty and (faulty := next((row for row in table.rows if row.fault), None)):
        raise InputError(f"{faulty.place}: {faulty.fault}")
    return table


def is_json(text: str) -> bool:
    return re.match(r'\s*(\[\s*\]\s*\Z|(\[\s*)?\{\s*["}])', text) is not None


def header_columns(start: str, columns: Columns) -> Collection[str]:
    """The wanted columns that the best header at the start of a delimited file names."""
    header = _delimiter_and_header(start, columns, ())[1]
    return header.indexes.keys() if header else ()


def _indexes(cells: Sequence[str], columns: Columns) -> dict[str, int]:
    keys = [label_key(cell) for cell in cells]
    indexes: dict[str, int] = {}
    for column, spellings in columns.items():
        for spelling in spellings:
            if (key := label_key(spelling)) in keys and keys.index(key) not in indexes.values():
                indexes[column] = keys.index(key)
                break
    return indexes


def _find_header(
    lines: Iterable[_Line], columns: Columns, required: Collection[str]
) -> _Header | None:
    """The first of the top rows that names the most columns."""
    top = islice((line for line in lines if any(line[1])), _HEADER_DEPTH)
    headers = [_Header(number, cells, _indexes(cells, columns)) for number, cells in top]
    usable = [h for h in headers if h.indexes and all(column in h.indexes for column in required)]
    return max(usable, key=lambda header: len(header.indexes), default=None)


def _missing(
    path: Path, columns: Columns, required: Collection[str], seen: Sequence[str]
) -> MissingColumnError:
    lacking = [c for c in required if c not in _indexes(seen, columns)] or list(columns)[:1]
    names = " or ".join(map(repr, columns[lacking[0]][:4]))
    found = f"found {', '.join(repr(c[:30]) for c in seen[:12] if c)}" if any(seen) else "no rows"
    return MissingColumnError(f"{path}: no column is headed {names} ({found})")


def _table(lines: Iterable[_Line], header: _Header, place: str, repairs: Repairs) -> Table:
    keys = [label_key(cell) for cell in header.cells]
    for index in header.indexes.values():
        if keys.count(keys[index]) > 1:
            raise InputError(
                f"{place} {header.line}: two columns are headed {header.cells[index]!r}; rename one"
            )
    rows = []
    for number, cells in lines:
        here = f"{place} {number}"
        if number == header.line or not any(cells):
            continue
        if number < header.line:
            repairs.note("row above the header skipped", here)
        elif cells == header.cells:
            repairs.note("repeated header skipped", here)
        else:
            named = {c: cells[i] if i < len(cells) else "" for c, i in header.indexes.items()}
            rows.append(Row(number, here, named))
    found = {column: header.cells[index] for column, index in header.indexes.items()}
    return Table(found, tuple(rows), tuple(header.cells))


def _split(text: str, delimiter: str, place: object = None, quoted: bool = True) -> Iterator[_Line]:
    """Each row with the line it starts on. Given a place, broken quoting is an error there."""
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text.replace("\r\r\n", "\n"), newline=None),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=place is not None,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    start = 1
    try:
        for cells in reader:
            if any(cells):
                yield start, [_unguarded(cell.strip("\ufeff\x1a").strip()) for cell in cells]
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{place}, line {start}: a quoted cell is not closed where it should be; "
            'put the whole cell in quotes and write each quote inside it as ""'
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _delimiter_and_header(
    text: str, columns: Columns, required: Collection[str]
) -> tuple[str, _Header | None]:
    stated = re.match(r'"?sep=([^\r\n"])"?[,;\t]*[\r\n]', text, re.I)
    start = text[: 2**17]
    tried = [
        (delimiter, _find_header(_split(start, delimiter), columns, required))
        for delimiter in (stated[1] if stated else _DELIMITERS)
    ]
    return max(tried, key=lambda t: (len(t[1].indexes), len(t[1].cells)) if t[1] else (0, 0))


def _delimited_table(
    text: str, path: Path, columns: Columns, required: Collection[str], repairs: Repairs
) -> Table:
    delimiter, header = _delimiter_and_header(text, columns, required)
    if header is None:
        tops = (cells for d in _DELIMITERS for _, cells in islice(_split(text[: 2**17], d), 5))
        seen = max(tops, key=lambda c: (len(_indexes(c, columns)), len(c) > 1), default=[])
        raise _missing(path, columns, required, seen)
    width = len(header.cells)
    lines = _tabbed_lines(text, path) if delimiter == "\t" else list(_split(text, delimiter, path))
    if text.lstrip('"')[:4].lower() == "sep=":
        lines = lines[1:]
    faults = {}
    for number, cells in lines:
        if number > header.line and any(cells[width:]):
            faults[number] = (
                f"{len(cells)} cells under {width} headers; "
                f"put a cell that holds {delimiter!r} in quotes"
            )
        if number > header.line and any(cells) and any(header.cells[len(cells) :]):
            repairs.note("short row filled with empty cells", f"{path}, line {number}")
    table = _table(lines, header, f"{path}, line", repairs)
    rows = (replace(r, fault=faults[r.line]) if r.line in faults else r for r in table.rows)
    return replace(table, rows=tuple(rows))


def _tabbed_lines(text: str, path: Path) -> list[_Line]:
    """Spreadsheets quote the cells of a TSV file, and scripts do not.

    Quotes are text if they are broken as quoting, or if they would swallow whole rows.
    """
    literal = list(_split(text, "\t", path, quoted=False))
    with suppress(InputError):
        lines = list(_split(text, "\t", path))
        widths = {len(cells) for _, cells in literal if any(cells)}
        spanning = any("\t" in cell and "\n" in cell for _, cells in lines for cell in cells)
        if text.startswith('"') or not spanning or len(widths) > 1:
            return lines
    return literal


def _json_table(
    text: str, path: Path, columns: Columns, required: Collection[str], repairs: Repairs
) -> Table:
    @cache
    def is_row(keys: tuple[str, ...]) -> bool:
        named = _indexes(keys, columns)
        return bool(named) and named.keys() >= set(required)

    values = list(parse_records(text, path, repairs))
    records: list[tuple[int, str, Record]] = []
    for number, (line, value) in enumerate(values, 1):
        place = f"{path}, line {line}"
        if not isinstance(value, dict):
            raise InputError(f"{place}: expected an object with a key for each column")
        if (inner := unfolded(value, lambda keys: is_row(tuple(keys)))) is None:
            records.append((line, place, value))
        elif len(values) == 1:
            records += ((n, f"{path}, item {n}", row) for n, row in enumerate(inner, 1))
        else:
            records += ((line, place, row) for row in with_context(inner, value, number))
    headers = list(dict.fromkeys(key for _, _, record in records for key in record))
    found = {column: headers[index] for column, index in _indexes(headers, columns).items()}
    if records and (not found or not all(column in found for column in required)):
        raise _missing(path, columns, required, headers)
    keys = {c: [h for h in headers if label_key(h) == label_key(found[c])] for c in found}
    rows = tuple(
        Row(n, place, {c: _text(next((r[k] for k in keys[c] if k in r), None)) for c in found})
        for n, place, r in records
    )
    return Table(found, rows, tuple(headers))


def _text(value: object) -> str:
    if isinstance(value, float) and value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value).strip()


def _workbook_table(
    data: bytes, path: Path, columns: Columns, required: Collection[str], repairs: Repairs
) -> Table:
    sheets = _sheets(data, path, repairs)
    headers = {title: _find_header(lines, columns, required) for title, lines in sheets.items()}
    usable = {title: header for title, header in headers.items() if header}
    if not usable:
        tops = (cells for lines in sheets.values() for _, cells in lines[:5])
        raise _missing(path, columns, required, max(tops, key=len, default=[]))
    title = max(usable, key=lambda title: len(usable[title].indexes))
    for other, lines in sheets.items():
        repairs.note(
            "other sheet skipped", f"{path}, sheet {other}", other != title and bool(lines)
        )
    place = f"{path}, sheet {title}, row" if len(sheets) > 1 else f"{path}, row"
    return _table(sheets[title], usable[title], place, repairs)


def _sheets(data: bytes, path: Path, repairs: Repairs) -> dict[str, list[_Line]]:
    """The rows that hold anything. A formula gives its saved result, or else its own text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path}: unpacks to over {MAX_WORKBOOK_BYTES >> 20} MB; split it")
        sheets = _cells(data, path, results=False)
        formulas = [
            (title, number, cells, index)
            for title, lines in sheets.items()
            for number, cells in lines.items()
            for index, cell in enumerate(cells)
            if cell.startswith("=")
        ]
        results = _cells(data, path, results=True) if formulas else {}
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever its parts raise on a damaged file.
        raise InputError(
            f"{path}: this is no readable XLSX workbook ({error}); save it as XLSX or CSV"
        ) from None
    for title, number, cells, index in formulas:
        if result := "".join(results[title].get(number, [])[index : index + 1]):
            cells[index] = result
        else:
            repairs.note("formula with no saved result read as text", f"{path}, row {number}")
    return {title: list(lines.items()) for title, lines in sheets.items()}


def _cells(data: bytes, path: Path, results: bool) -> dict[str, dict[int, list[str]]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    sheets: dict[str, dict[int, list[str]]] = {}
    size = 0
    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(io.BytesIO(data), read_only=True, data_only=results)) as book,
    ):
        for sheet in book.worksheets:
            # Some programs state a sheet's size wrongly, which would cut rows off.
            sheet.reset_dimensions()
            lines = sheets[sheet.title] = {}
            for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _MAX_ROWS), 1):
                # One stray cell far to the right brings all the empty ones before it.
                if (size := size + len(row)) > MAX_WORKBOOK_CELLS:
                    raise InputError(
                        f"{path}: spans more than {MAX_WORKBOOK_CELLS:,} cells; "
                        "delete unused columns, or save it as CSV"
                    )
                cells = ["" if value is None else unescape(_text(value)).strip() for value in row]
                if any(cells):
                    lines[number] = cells
    return sheets

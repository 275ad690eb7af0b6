"""Splitting CSV and TSV text into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import MAX_FILE_BYTES
from cuebook.corpus.io.workbooks import Line

# Text that a spreadsheet would run as a formula, or that looks as if it were guarded already.
FORMULA = re.compile(r"['\s]*[=+\-@]")


def delimited_lines(text: str, delimiter: str, path: Path) -> list[Line]:
    """The cells of each row of CSV or TSV text, with the line that it starts on."""
    return (
        _tabbed_lines(text, path) if delimiter == "\t" else list(split_rows(text, delimiter, path))
    )


def _tabbed_lines(text: str, path: Path) -> list[Line]:
    """Spreadsheets quote the cells of a TSV file, and scripts do not.

    Quotes are text if they are broken as quoting, or if they would swallow whole rows.
    """
    literal = list(split_rows(text, "\t", path, quoted=False))
    with suppress(InputError):
        lines = list(split_rows(text, "\t", path))
        widths = {len(cells) for _, cells in literal if any(cells)}
        spanning = any("\t" in cell and "\n" in cell for _, cells in lines for cell in cells)
        if text.startswith('"') or not spanning or len(widths) > 1:
            return lines
    return literal


def split_rows(
    text: str, delimiter: str, place: object = None, quoted: bool = True
) -> Iterator[Line]:
    """Each row with the line it starts on, and one empty row for each gap between them.

    Given a place, broken quoting is an error there.
    """
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(
        io.StringIO(text.replace("\r\r\n", "\n"), newline=None),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=place is not None,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    start, filled = 1, False
    try:
        for cells in reader:
            if any(cells) or filled:
                yield start, [_unguarded(cell.strip("\ufeff\x1a").strip()) for cell in cells]
            start, filled = reader.line_num + 1, any(cells)
    except csv.Error:
        raise InputError(
            f"{place}, line {start}: a quoted cell is not closed where it should be; "
            'put the whole cell in quotes and write each quote inside it as ""'
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

"""Terminal output: data to stdout, all else to stderr, and users' text always as plain text."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from cuebook.corpus.progress import Progress, silent

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FIGURE = re.compile(r"[-+−]?[\d,.]+%?|[\d,]+/[\d,]+|-|")
_LONGEST_WORD = 16


def plain(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot steer a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    print(plain(text))


def say_wrapped(text: str, *, indent: int, hanging: int) -> None:
    """One line of text. A terminal gets it broken between words, with a hanging indent."""
    import textwrap

    line = " " * indent + plain(re.sub(r"[\n\t]", " ", text))
    if sys.stdout.isatty():
        line = textwrap.fill(
            line, shutil.get_terminal_size().columns, subsequent_indent=" " * hanging
        )
    print(line)


def tell(text: str) -> None:
    """Say something that is not data."""
    print(plain(text), file=sys.stderr)


def warn(text: str) -> None:
    tell(f"warning: {text}")


def warn_of(caveats: Iterable[str]) -> None:
    for caveat in caveats:
        warn(caveat)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {note}")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}"


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, figures to the right. Cells wrap in a terminal, never in a pipe.

    A terminal that is too narrow for the columns gets each row as a block of labelled lines.
    """
    from rich.cells import cell_len

    headers = [_cell(header) for header in headers]
    cells = [[_cell(value) for value in row] for row in rows]
    columns = [[row[i] for row in cells] for i in range(len(headers))]
    figures = [all(_FIGURE.fullmatch(cell) for cell in column) for column in columns]
    widths = [max(map(cell_len, [h, *column])) for h, column in zip(headers, columns, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * (len(headers) - 1)
        words = (" ".join([h, *column]).split() for h, column in zip(headers, columns, strict=True))
        least = [min(max(map(cell_len, each), default=0), _LONGEST_WORD) for each in words]
        if sum(least) > room and cells:
            _print_records(headers, cells)
            return
        while sum(widths) > room and (spare := [i for i, w in enumerate(widths) if w > least[i]]):
            widths[max(spare, key=widths.__getitem__)] -= 1
    for row in [headers, ["-" * width for width in widths], *cells]:
        wrapped = [_wrap(cell, width) for cell, width in zip(row, widths, strict=True)]
        for line in range(max(map(len, wrapped))):
            parts = []
            for lines, width, right in zip(wrapped, widths, figures, strict=True):
                text = lines[line] if line < len(lines) else ""
                padding = " " * (width - cell_len(text))
                parts.append(padding + text if right else text + padding)
            print("  ".join(parts).rstrip())


def _print_records(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    margin = max(map(len, headers)) + 2
    for number, row in enumerate(rows):
        if number:
            print()
        for header, cell in zip(headers, row, strict=True):
            if cell:
                say_wrapped(header.ljust(margin) + cell, indent=0, hanging=margin)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return plain(" ".join(str(value).split()))


def _wrap(text: str, width: int) -> list[str]:
    import textwrap

    return [text] if len(text) <= width else textwrap.wrap(text, width)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A progress callback that draws on stderr, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=plain(stage), completed=done, total=total
        )

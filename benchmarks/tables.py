"""Printing results as the Markdown tables of the docs."""

from collections.abc import Iterable, Sequence
from itertools import chain


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Figures are aligned right. Each row is printed as soon as it has been worked out."""
    for row in chain([headers, ["---", *["--:"] * (len(headers) - 1)]], rows):
        print("|", " | ".join(row), "|", flush=True)
    print(flush=True)

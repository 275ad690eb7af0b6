"""Frequency tables as CSV and JSON."""

from collections.abc import Iterable, Sequence

from cuebook.cli.render.documents.streams import csv_lines, json_lines, print_csv, print_json_list
from cuebook.workflows.frequencies import Frequencies


def print_frequencies(
    columns: Sequence[str], rows: Iterable[Frequencies], *, as_json: bool
) -> None:
    """A row for each document: the raw counts, and then the same per 1,000 words."""
    if as_json:
        print_json_list(map(_json, rows))
    else:
        rates = (f"{name} per 1000 words" for name in columns)
        print_csv(["file", "document", "words", *columns, *rates], map(_csv, rows))


def _rates(row: Frequencies) -> dict[str, float]:
    return {name: round(rate, 4) for name, rate in row.per_thousand.items()}


def _json(row: Frequencies) -> str:
    return json_lines([vars(row) | {"per_1000_words": _rates(row)}])


def _csv(row: Frequencies) -> str:
    return csv_lines(
        [(row.file, row.document, row.words, *row.counts.values(), *_rates(row).values())]
    )

"""Scores of the discourse methods, and agreement between annotators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cuebook.cli.render.measuring.scores import span
from cuebook.cli.render.output import (
    percent,
    print_table,
)

if TYPE_CHECKING:
    from cuebook.classifier.discourse.overlap import Agreement, Overlap


def overlap_cells(overlap: Overlap) -> list[str]:
    rates = map(percent, (overlap.recall, overlap.precision, overlap.f))
    return [*rates, span(overlap.low, overlap.high)]


def agreement_json(agreed: Sequence[Agreement]) -> list[dict[str, Any]]:
    return [
        {"first": a.first, "second": a.second, "documents": a.documents, **asdict(a.overlap)}
        for a in agreed
    ]


def print_agreement(
    agreed: Sequence[Agreement], heading: str = "", labels: Sequence[str] = ()
) -> None:
    headers = ["As gold", "Scored", "Documents", "Recall", "Precision", "F", "95% interval"]
    rows = [[a.first, a.second, a.documents, *overlap_cells(a.overlap)] for a in agreed]
    if heading:
        headers.insert(0, heading.title())
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    print_table(headers, rows)

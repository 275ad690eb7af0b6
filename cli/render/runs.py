"""A run and its best candidates, as the commands that acquire show them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuebook.cli.render.output import print_table, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.runs import Run


_SHOWN = 15


def run_headline(run: Run) -> str:
    return (
        f"{counted(len(run.candidates), 'candidate')} and {counted(len(run.clusters), 'cluster')} "
        f"from {counted(len(run.seen), 'training document')}"
    )


def print_candidates(run: Run) -> None:
    """The best few, with their counts."""
    if not run.candidates:
        return
    headers = ["Pattern", "Quality", "Class", "Sentences", "Documents", "Gold"]
    shown = len(headers) - (run.quality_meaning != "gold")
    rows = [
        [
            c.pattern,
            c.quality,
            c.class_,
            c.evidence.sentences,
            c.evidence.documents,
            c.evidence.gold,
        ]
        for c in run.candidates[:_SHOWN]
    ]
    say()
    print_table(headers[:shown], [row[:shown] for row in rows])

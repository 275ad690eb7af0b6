"""Runs and their best candidates, as tables and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.context import stamp_json, stamp_time
from cuebook.cli.render.output import print_table, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.runs import Run
    from cuebook.lexicon.store.runs import RunInfo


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


def run_json(run: RunInfo) -> dict[str, Any]:
    return {
        "run": run.id,
        "lexicon": run.lexicon,
        "corpus": run.corpus,
        "documents": run.documents,
        "candidates": run.candidates,
        "settings": run.settings,
        "cuebook_version": run.version,
        "state": state(run),
        "change": run.stamp.changeset,
        **stamp_json(run.stamp),
    }


def print_runs(runs: Sequence[RunInfo]) -> None:
    print_table(
        ["Run", "Lexicon", "Corpus", "Documents", "Candidates", "When", "By", "State"],
        (
            (
                *(run.id, run.lexicon, run.corpus, run.documents, run.candidates),
                *(stamp_time(run.stamp), run.stamp.author, state(run)),
            )
            for run in runs
        ),
    )


def state(run: RunInfo) -> str:
    return "withdrawn" if run.withdrawn else "accepted" if run.accepted else "proposed"

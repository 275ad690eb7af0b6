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
# The table of entries fits in this many columns.
_WIDTH = 80


def run_counts(run: Run) -> dict[str, int]:
    """The numbers of entries and of cues."""
    cues = sum(entry.is_cue for entry in run.entries)
    return {"entries": len(run.entries) - cues, "cues": cues}


def run_headline(run: Run) -> str:
    counts, documents = run_counts(run), counted(len(run.seen), "training document")
    if not run.entries:
        return f"{counted(len(run.candidates), 'candidate')} from {documents}"
    return (
        f"{counted(counts['entries'], 'entry', 'entries')} and {counted(counts['cues'], 'cue')} "
        f"({counted(len(run.candidates), 'phrase')}) from {documents}"
    )


def print_candidates(run: Run) -> None:
    """The first few entries, each with its head's pattern and grades."""
    from cuebook.lexicon.matching.plain_words import headword_for

    by_pattern = {candidate.pattern: candidate for candidate in run.candidates}
    heads = [
        (each.headword + " (cue)" * each.is_cue, by_pattern[each.patterns[0]])
        for each in run.entries[:_SHOWN]
    ] or [
        (headword_for(each.pattern, run.word_classes, run.language), each)
        for each in run.candidates[:_SHOWN]
    ]
    if not heads:
        return
    headers = ["Headword", "Pattern", "Class", "Quality", "Sentences"]
    rows = [
        [headword, head.pattern, head.class_, str(head.quality), f"{head.evidence.sentences:,}"]
        for headword, head in heads
    ]
    if run.record.guessed_by:
        headers[2] = "Guess"
    say()
    print_table(headers, _shortened(headers, rows))


def _shortened(headers: Sequence[str], rows: list[list[str]]) -> list[list[str]]:
    """The rows cut to the width: first their classes and patterns, and then their headwords."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(headers, *rows, strict=True)]
    for column, least in ((2, 11), (1, 16), (0, 16)):
        excess = sum(widths) + 2 * (len(widths) - 1) - _WIDTH
        widths[column] -= max(min(excess, widths[column] - least), 0)
    return [
        [
            cell if cell_len(cell) <= width else set_cell_size(cell, width - 1) + "…"
            for cell, width in zip(row, widths, strict=True)
        ]
        for row in rows
    ]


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

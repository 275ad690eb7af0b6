"""`cuebook acquire`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading, resolve_snapshot, tell_next, writing
from cuebook.cli.inheriting import FromOption, inherit
from cuebook.cli.options.common import (
    AcceptFlag,
    IntoOption,
    JsonFlag,
    MaxPhrasesOption,
    MethodOption,
)
from cuebook.cli.render.output import counted, print_json, print_table, progress_bar, say
from cuebook.cli.sources import SchedulerOption, SourceArgument, WorkersOption, training_source

if TYPE_CHECKING:
    from cuebook.lexicon.runs import Run

_SHOWN = 15


@app.command(
    "acquire",
    epilog=example(
        "cuebook acquire papers --into cues",
        "cuebook acquire shards/ --into cues --accept --workers 8",
    ),
)
def acquire_phrases(
    context: typer.Context,
    corpus: SourceArgument,
    into: IntoOption,
    method: MethodOption = "contrast",
    max_phrases: MaxPhrasesOption = None,
    accept: AcceptFlag = False,
    start: FromOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Mine, cluster and grade phrases from a corpus's training split.

    Values that a person set, and rejected phrases, stay as they are.
    """
    from cuebook.acquisition.from_snapshot import acquire_recorded
    from cuebook.acquisition.settings import Settings
    from cuebook.lexicon.store.db.errors import NoStoreError
    from cuebook.lexicon.store.lexicons import find_lexicon, load_word_classes
    from cuebook.lexicon.store.names import check_name
    from cuebook.lexicon.store.runs import save_run

    check_name("lexicon", into)
    base = resolve_snapshot(context, start) if start else None
    settings, word_classes = Settings(method, max_phrases), None
    with suppress(NoStoreError), reading(context) as db:
        if lexicon := find_lexicon(db, into):
            word_classes = load_word_classes(db, lexicon)
    with training_source(context, corpus, workers, scheduler) as source, progress_bar() as progress:
        inherited, run = acquire_recorded(base, source, settings, word_classes, progress)
    if source.path:
        run = replace(run, settings={**run.settings, "path": str(source.path)})
    with writing(context) as db:
        if inherited:
            inherit(db, into, inherited)
        saved = save_run(db, into, run, accept)

    if as_json:
        counts = {"candidates": len(run.candidates), "clusters": len(run.clusters)}
        print_json({"run": saved.id, **counts, "added": saved.added, "rejected": saved.rejected})
        return
    say(f"Run {saved.id}: {run_headline(run)}; {saved.added:,} new to {into}.")
    if saved.rejected:
        say(f"{counted(saved.rejected, 'rejected phrase stays', 'rejected phrases stay')} so.")
    print_candidates(run)
    step = "snapshot create" if accept else "review"
    tell_next(context, f"{step} {into}")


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

"""`cuebook acquire`."""

from __future__ import annotations

from typing import Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store, tell_next
from cuebook.cli.options.common import (
    AcceptFlag,
    FromOption,
    IntoOption,
    JsonFlag,
    MaxPhrasesOption,
    MethodOption,
)
from cuebook.cli.options.sources import (
    SchedulerOption,
    WorkersOption,
    check_workers,
    tell_read,
)
from cuebook.cli.render.output import (
    print_json,
    progress_bar,
    say,
    tell_notes,
    warn_of,
)
from cuebook.cli.render.runs import print_candidates, run_counts, run_headline
from cuebook.workflows.results import counted


@app.command(
    "acquire",
    epilog=example(
        "cuebook acquire papers --into cues",
        "cuebook acquire papers abstracts --into cues",
        "cuebook acquire shards/ --into cues --accept --workers 8",
    ),
)
def acquire_phrases(
    context: typer.Context,
    corpora: Annotated[
        list[str],
        typer.Argument(
            metavar="CORPUS...",
            help="Corpora in the store, or one folder of files or of shards (`corpus shard`).",
        ),
    ],
    into: IntoOption,
    method: MethodOption = "contrast",
    max_phrases: MaxPhrasesOption = None,
    accept: AcceptFlag = False,
    start: FromOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Propose graded entries and cues from a corpus's training split.

    Without labels, it proposes the corpus's formulaic phrases, for you to class.
    Several corpora count alike, and phrases that hold across them are preferred.
    Values that a person set, and rejected phrases, stay as they are.
    """
    from cuebook.acquisition.settings import Settings
    from cuebook.corpus.pools import pool_name
    from cuebook.workflows.acquiring.acquire import acquire_source
    from cuebook.workflows.acquiring.sources import training_source

    check_workers(workers, scheduler)
    store, settings = open_store(context), Settings(method=method, max_phrases=max_phrases)
    with progress_bar() as progress:
        # Not `acquire_phrases`, so that the notes on the files are shown even if acquiring fails.
        documents = training_source(
            store,
            pool_name(corpora),
            workers=workers,
            scheduler=scheduler,
            on_read=tell_read,
            progress=progress,
        )
        saved = acquire_source(
            store,
            documents,
            into=into,
            settings=settings,
            accept=accept,
            from_=start,
            progress=progress,
        )
    warn_of(saved.caveats)
    tell_notes(saved.notes)
    run = saved.run
    if as_json:
        counts = {
            "candidates": len(run.candidates),
            "clusters": len(run.clusters),
            **run_counts(run),
        }
        print_json(
            {"run": saved.number, **counts, "added": saved.added, "rejected": saved.rejected}
        )
        return
    say(f"Run {saved.number}: {run_headline(run)}.")
    say(f"{counted(saved.added, 'phrase is', 'phrases are')} new to {into}.")
    if saved.rejected:
        say(f"{counted(saved.rejected, 'rejected phrase stays', 'rejected phrases stay')} so.")
    print_candidates(run)
    step = "snapshot create" if accept else "review"
    if run.candidates:
        tell_next(context, f"{step} {into}")

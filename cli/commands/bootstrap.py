"""`cuebook bootstrap`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store, tell_next
from cuebook.cli.options.common import (
    AcceptFlag,
    CorpusOption,
    IntoOption,
    JsonFlag,
    SnapshotArgument,
)
from cuebook.cli.render.output import (
    print_json,
    progress_bar,
    say,
    tell,
    tell_notes,
    warn_of,
)
from cuebook.cli.render.runs import print_candidates
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


@app.command(
    "bootstrap", epilog=example("cuebook bootstrap cues@latest --corpus trials --into trial-cues")
)
def bootstrap_phrases(
    context: typer.Context,
    ref: SnapshotArgument,
    corpus: CorpusOption,
    into: IntoOption,
    model: Annotated[
        str | None,
        typer.Option(
            "--model", metavar="MODEL", help="Label with this model or file. Default: the newest."
        ),
    ] = None,
    max_phrases: Annotated[
        int, typer.Option("--max-phrases", metavar="N", min=1, help="The most to propose.")
    ] = 500,
    accept: AcceptFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Propose phrases from a corpus's training split, labelled by a snapshot and not by people.

    The snapshot's model labels the sentences, or without one its phrases do. LEXICON gets the
    snapshot's phrases, and candidates whose origin is "bootstrapped".
    """
    from cuebook.workflows.acquiring import bootstrap

    with progress_bar() as progress:
        found = bootstrap.bootstrap_phrases(
            open_store(context),
            ref,
            corpus=corpus,
            into=into,
            model=model,
            max_phrases=max_phrases,
            accept=accept,
            progress=progress,
        )
    saved, run = found.acquired, found.acquired.run
    warn_of(saved.caveats)
    tell_notes(saved.notes)
    if as_json:
        counts = {"candidates": len(run.candidates), "clusters": len(run.clusters)}
        counts |= {"added": saved.added, "rejected": saved.rejected}
        print_json({"run": saved.number, **counts, "model": found.model})
        return
    candidates = counted(len(run.candidates), "bootstrapped candidate")
    documents = counted(found.documents, "training document")
    say(f"Run {saved.number}: {candidates} from {documents}; {saved.added:,} new to {into}.")
    print_candidates(run)
    tell(f"note: these counts are of guesses by {found.labelled_by}, not of labels")
    tell_next(context, f"{'snapshot create' if accept else 'review'} {into}")

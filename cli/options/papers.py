"""What the commands that read users' papers share: their options, model and last words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.context import open_store
from cuebook.cli.options.reading import tell_repairs
from cuebook.cli.options.sources import check_workers
from cuebook.cli.render.output import progress_bar, tell, tell_notes, warn_of
from cuebook.corpus.io.files import is_pipe

if TYPE_CHECKING:
    from cuebook.classifier.model import Model
    from cuebook.classifier.summaries.extracts import Extract
    from cuebook.corpus.documents import Document
    from cuebook.corpus.readers.formats import ReadOptions
    from cuebook.workflows.papers import Batch


FilesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        readable=False,
        help="Papers or folders of them: PDF, JATS, TEI, LaTeX, Markdown, HTML or text.",
    ),
]
SnapshotOption = Annotated[
    str | None,
    typer.Option(
        "--snapshot", metavar="SNAPSHOT", help="Use its newest model. Default: starter@latest."
    ),
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="MODEL", help="A model made by `cuebook train`.")
]
MarkdownFlag = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
VerboseFlag = Annotated[bool, typer.Option("--verbose", help="List all that the readers left out.")]


def check_one_form(*flags: bool) -> None:
    if sum(flags) > 1:
        raise typer.BadParameter("--json, --markdown and --csv exclude each other; give one")


def chosen_model(context: typer.Context, ref: str | None, name: str | None) -> Model:
    """The model that `--snapshot` and `--model` name. With neither, the store is not opened."""
    from cuebook.classifier.starter import starter_model

    if ref is None and name is None:
        return starter_model()
    from cuebook.workflows.models import choose_model

    chosen = choose_model(open_store(context), snapshot=ref, name=name)
    warn_of(chosen.caveats)
    tell_notes(chosen.notes)
    return chosen.model


def summarised(
    paths: Sequence[Path],
    summarise: Callable[[Document], Extract],
    *,
    options: ReadOptions,
    format: str | None,
    workers: int | None,
    scheduler: str | None,
) -> Batch:
    """Check the options for workers, and summarise the papers under a progress bar."""
    from cuebook.workflows.papers import summarise_files

    if (workers or scheduler) and any(map(is_pipe, paths)):
        raise typer.BadParameter("workers cannot read standard input or a pipe; save it as a file")
    check_workers(workers, scheduler)
    with progress_bar() as progress:
        return summarise_files(
            paths,
            summarise,
            options=options,
            format=format,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )


def tell_batch(batch: Batch, verbose: bool) -> None:
    """Give the caveats, say what was left out, and exit with status 1 if a file failed.

    Readers leave out captions and the like from every paper, so those share one line.
    """
    from cuebook.corpus.readers.papers.section_words import ROUTINE

    warn_of(batch.caveats)
    listed = batch.repairs if verbose else batch.repairs.without(ROUTINE)
    tell_repairs(listed)
    if total := batch.repairs.counts.total() - listed.counts.total():
        tell(f"note: {total:,} captions, notes and the like left out or mended; see --verbose")
    for error in batch.errors:
        tell(f"error: {error}")
    if batch.errors:
        raise typer.Exit(1)

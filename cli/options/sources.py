"""The options that name training documents, and the workers that count them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.options.reading import tell_repairs
from cuebook.cli.render.output import tell_notes

if TYPE_CHECKING:
    from cuebook.acquisition.shards.writer import Sharded

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="CORPUS",
        help="A corpus in the store, a folder made by `corpus shard`, or a folder of files.",
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers",
        metavar="N",
        min=1,
        max=1024,
        help="Work on N local processes. Default: all cores for many files.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at ADDRESS."),
]


def check_workers(count: int | None, scheduler: str | None) -> None:
    if count is not None and scheduler is not None:
        raise typer.BadParameter("--workers and --scheduler exclude each other; give one")


def tell_read(corpus: str, made: Sharded) -> None:
    """Say what came of reading a folder that is not in the store."""
    from cuebook.workflows.acquiring.sources import read_notes

    tell_repairs(made.imported.repairs)
    tell_notes(read_notes(corpus, made))

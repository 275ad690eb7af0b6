"""`cuebook ngrams`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.options.sources import (
    SchedulerOption,
    SourceArgument,
    WorkersOption,
    check_workers,
    tell_read,
)
from cuebook.cli.render.output import print_table, progress_bar, tell

if TYPE_CHECKING:
    from cuebook.acquisition.ngrams import Ngram, Ngrams

_SHOWN = 50
_ROLES_SHOWN = 4


@app.command(
    "ngrams",
    epilog=example(
        "cuebook ngrams papers --role PU/PR --min-n 3 --top 20",
        "cuebook ngrams shards/ --max-n 6 --min-count 3 --workers 8 --json",
    ),
)
def list_ngrams(
    context: typer.Context,
    corpus: SourceArgument,
    role: Annotated[
        str | None,
        typer.Option("--role", metavar="ROLE", help="Count only the sentences with this role."),
    ] = None,
    min_n: Annotated[
        int, typer.Option("--min-n", metavar="N", min=1, help="The fewest tokens.")
    ] = 1,
    max_n: Annotated[
        int | None,
        typer.Option("--max-n", metavar="N", min=1, help="The most tokens. Default: 5."),
    ] = None,
    min_count: Annotated[
        int, typer.Option("--min-count", metavar="N", min=1, help="The fewest occurrences.")
    ] = 2,
    top: Annotated[
        int | None,
        typer.Option(
            "--top",
            metavar="N",
            min=1,
            help=f"List the N most frequent. Default: {_SHOWN}, or all with --json.",
        ),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Count the n-grams of a corpus's training split, by document and by role.

    Counts are of occurrences, and exact. No n-gram crosses the end of a sentence.
    """
    from cuebook.acquisition.ngrams import count_ngrams
    from cuebook.workflows.acquiring.sources import training_source

    if max_n is not None and min_n > max_n:
        raise typer.BadParameter(f"--min-n {min_n} is more than --max-n {max_n}")
    check_workers(workers, scheduler)
    with (
        progress_bar() as progress,
        training_source(
            open_store(context),
            corpus,
            workers=workers,
            scheduler=scheduler,
            with_seen=False,
            on_read=tell_read,
            progress=progress,
        ) as source,
    ):
        ngrams = count_ngrams(
            source,
            role=role,
            min_n=min_n,
            max_n=max_n or max(min_n, 5),
            min_count=min_count,
            top=top or (None if as_json else _SHOWN),
            progress=progress,
        )
    if as_json:
        _print_json(ngrams)
    else:
        rows = ((n.text, n.count, n.documents, _commonest_roles(n)) for n in ngrams)
        print_table(["N-gram", "Count", "Documents", "Roles"], rows)
    if not len(ngrams):
        tell(f"No such n-gram reaches a count of {min_count} in the training split of {corpus}.")
    elif not top and not as_json and len(ngrams) == _SHOWN:
        tell(f"These are the first {_SHOWN}; --top lists more.")


def _print_json(ngrams: Ngrams) -> None:
    """One n-gram a line, since there may be more of them than fit in memory as objects."""
    print("[", end="")
    for row, n in enumerate(ngrams):
        entry = {"text": n.text, "count": n.count, "documents": n.documents, "roles": n.roles}
        print(f"{',' if row else ''}\n  {json.dumps(entry)}", end="")
    print("\n]" if len(ngrams) else "]")


def _commonest_roles(ngram: Ngram) -> str:
    roles = sorted(ngram.roles.items(), key=lambda entry: -entry[1])
    shown = [f"{role} {count:,}" for role, count in roles[:_ROLES_SHOWN]]
    return ", ".join(shown + ["..."] * (len(roles) > _ROLES_SHOWN))

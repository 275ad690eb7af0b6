"""`cuebook runs list`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, runs_app
from cuebook.cli.context import lexicon_listing
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.output import print_json
from cuebook.cli.render.runs import print_runs, run_json

if TYPE_CHECKING:
    pass


@runs_app.command("list", epilog=example("cuebook runs list papers"))
def list_runs(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[LEXICON]", help="Only this lexicon's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List runs, oldest first."""
    from cuebook.lexicon.store import runs

    found = lexicon_listing(context, name, runs.list_runs)
    if as_json:
        print_json([run_json(run) for run in found])
    else:
        print_runs(found)

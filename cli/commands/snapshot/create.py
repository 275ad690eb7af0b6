"""`cuebook snapshot create`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    open_store,
    short_hash,
)
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.lexicons import snapshot_json
from cuebook.cli.render.output import print_json, say, tell, warn_of
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


@snapshot_app.command("create", epilog=example("cuebook snapshot create papers --tag reviewed"))
def create_snapshot(
    context: typer.Context,
    name: LexiconArgument,
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="TAG", help="Also name it LEXICON@TAG.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Freeze the accepted phrases of a lexicon as its next version."""
    from cuebook.workflows import snapshots

    created = snapshots.create_snapshot(open_store(context), name, tag=tag)
    warn_of(created.caveats)
    for note in created.notes:
        tell(note)
    info = created.info
    if as_json:
        print_json(snapshot_json(info))
    else:
        size = counted(info.phrases, "phrase")
        say(f"Created {info.ref}: {size}, hash {short_hash(info.hash)}")

"""`cuebook snapshot list`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    lexicon_listing,
    short_hash,
    stamp_time,
)
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.lexicons import snapshot_json
from cuebook.cli.render.output import print_json, print_table

if TYPE_CHECKING:
    pass


@snapshot_app.command("list", epilog=example("cuebook snapshot list papers"))
def list_snapshots(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[LEXICON]", help="Only this lexicon's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the store's snapshots, oldest first. There is always starter@latest besides."""
    from cuebook.lexicon.store import snapshots

    found = lexicon_listing(context, name, snapshots.list_snapshots)
    if as_json:
        print_json([snapshot_json(info) for info in found])
        return
    print_table(
        ["Snapshot", "Tags", "Phrases", "Hash", "Created", "By"],
        (
            (
                s.ref,
                ", ".join(s.tags),
                s.phrases,
                short_hash(s.hash),
                stamp_time(s.stamp),
                s.stamp.author,
            )
            for s in found
        ),
    )

"""`cuebook snapshot tag`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    resolve_snapshot,
)
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.changes import changing
from cuebook.corpus.errors import NotFoundError

if TYPE_CHECKING:
    pass


@snapshot_app.command(
    "tag",
    epilog=example(
        "cuebook snapshot tag papers@3 release", "cuebook snapshot tag papers@4 release --move"
    ),
)
def tag_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    tag: Annotated[str, typer.Argument(metavar="TAG", help="A name to use after the @.")],
    move: Annotated[bool, typer.Option("--move", help="Take it from another snapshot.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the tag off instead.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give a snapshot in the store a name of your own."""
    from cuebook.lexicon.store import snapshots

    if move and remove:
        raise typer.BadParameter("they exclude each other", param_hint="--move and --remove")
    with changing(context, as_json) as (db, _):
        try:
            info = snapshots.find_snapshot(db, ref)
        except NotFoundError:
            outside = resolve_snapshot(context, ref, db)
            raise NotFoundError(
                f"{outside.ref} is not in the store, so it takes no tag; "
                f"start your own with `cuebook lexicon fork {ref} NAME`"
            ) from None
        if remove:
            snapshots.untag_snapshot(db, info, tag)
        else:
            snapshots.tag_snapshot(db, info, tag, move)

"""`cuebook snapshot restore`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    resolve_snapshot,
)
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.corpus.errors import NotFoundError

if TYPE_CHECKING:
    pass


@snapshot_app.command("restore", epilog=example("cuebook snapshot restore papers@2 --dry-run"))
def restore_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    into: Annotated[
        str | None,
        typer.Option("--into", metavar="LEXICON", help="Default: the snapshot's own lexicon."),
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Put a lexicon's accepted phrases, entries and word classes back as a snapshot has them.

    Nothing is deleted: phrases accepted since become candidates, and `undo` takes it all back.
    """
    from cuebook.lexicon.curation import forks
    from cuebook.lexicon.store import lexicons

    snapshot = resolve_snapshot(context, ref)
    with changing(context, as_json, dry_run) as (db, _):
        if into is None and lexicons.find_lexicon(db, snapshot.lexicon) is None:
            raise NotFoundError(
                f"{ref} has no lexicon in this store; name one with --into, "
                f"or start one with `cuebook lexicon fork {ref} NAME`"
            )
        forks.restore_snapshot(db, lexicons.get_lexicon(db, into or snapshot.lexicon), snapshot)

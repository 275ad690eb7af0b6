"""`cuebook snapshot export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    refuse_store,
    resolve_snapshot,
)
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.lexicons import bundle_json, bundle_summary
from cuebook.cli.render.output import print_json, say

if TYPE_CHECKING:
    pass


@snapshot_app.command("export", epilog=example("cuebook snapshot export papers@3 papers.bundle"))
def export_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The bundle; gzipped if it ends in .gz.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Write a snapshot as one file, with its hash and its record of seen documents."""
    from cuebook.lexicon.exchange.bundles import write_bundle

    refuse_store(context, file)
    snapshot = resolve_snapshot(context, ref)
    write_bundle(snapshot, file)
    if as_json:
        print_json({**bundle_json(snapshot), "file": str(file)})
    else:
        say(f"Wrote {snapshot.ref} to {file}: {bundle_summary(snapshot)}")

"""`cuebook snapshot diff`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    reading,
    resolve_snapshot,
)
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.diffs import diff_json, print_diff
from cuebook.cli.render.output import print_json

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot


@snapshot_app.command(
    "diff",
    epilog=example(
        "cuebook snapshot diff papers@1 papers@2", "cuebook snapshot diff papers@1 papers"
    ),
)
def diff_snapshots(
    context: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", help="A snapshot, or a lexicon as it is.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another.")],
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if they differ.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show how the phrases, entries, word classes and settings of two versions differ."""
    from cuebook.lexicon import diffs
    from cuebook.lexicon.store import lexicons, snapshots

    def version(ref: str) -> tuple[str, Snapshot]:
        if "@" in ref:
            snapshot = resolve_snapshot(context, ref)
            return snapshot.ref, snapshot
        with reading(context) as db:
            return ref, snapshots.working_snapshot(db, lexicons.get_lexicon(db, ref))

    (old, before), (new, after) = version(old), version(new)
    diff = diffs.diff_snapshots(before, after)
    if as_json:
        print_json({"old": old, "new": new, **diff_json(diff)})
    else:
        print_diff(diff, f"From {old} to {new}")
    if check and not diff.same_content:
        raise typer.Exit(1)

"""`cuebook lexicon merge`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import open_store, resolve_snapshot
from cuebook.cli.options.common import JsonFlag, LexiconArgument, SnapshotArgument
from cuebook.cli.render.changes import DryRunFlag, most_listed, print_changes
from cuebook.cli.render.output import print_table, say, tell, warn_of
from cuebook.corpus.errors import RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.merging import Conflict


@lexicon_app.command(
    "merge",
    epilog=example(
        "cuebook lexicon merge papers trial@latest --dry-run",
        "cuebook lexicon merge papers trial@latest --prefer theirs",
    ),
)
def merge_snapshot(
    context: typer.Context,
    name: LexiconArgument,
    ref: SnapshotArgument,
    base: Annotated[
        str | None,
        typer.Option(
            "--base", metavar="SNAPSHOT", help="What both began from. Default: found in the store."
        ),
    ] = None,
    prefer: Annotated[
        Literal["ours", "theirs"] | None,
        typer.Option("--prefer", help="Settle every conflict for the lexicon or the snapshot."),
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring into a lexicon what a snapshot has changed since the two parted.

    Where both changed a value in different ways, the conflicts are listed and nothing is saved.
    """
    from cuebook.workflows.curating.merging import merge_into

    theirs = resolve_snapshot(context, ref)
    merged = merge_into(
        open_store(context),
        name,
        theirs,
        base=base,
        prefer=prefer,
        dry_run=dry_run,
        list_up_to=most_listed(as_json, dry_run),
    )
    warn_of(merged.caveats)
    for note in merged.notes:
        tell(note)
    conflicts = merged.conflicts
    if conflicts and not as_json:
        _print_conflicts(conflicts, name, theirs.ref)
        if prefer is None:
            raise _unsettled(conflicts)
        say(f"Settled {counted(len(conflicts), 'conflict')} with --prefer {prefer}\n")
    details = {"bases": merged.bases, "conflicts": [asdict(each) for each in conflicts]}
    print_changes(merged.changes, details, as_json=as_json)
    if conflicts and prefer is None:
        raise _unsettled(conflicts)


def _print_conflicts(conflicts: Sequence[Conflict], ours: str, theirs: str) -> None:
    def shown(value: object) -> object:
        return ", ".join(value) if isinstance(value, tuple) else value

    print_table(
        ["Conflict", "In", "Base", f"Ours ({ours})", f"Theirs ({theirs})"],
        (
            (
                f"@{c.name}" if c.kind == "word_class" else c.name,
                c.field,
                *map(shown, (c.base, c.ours, c.theirs)),
            )
            for c in conflicts
        ),
    )


def _unsettled(conflicts: Sequence[Conflict]) -> RefusedError:
    return RefusedError(
        f"{counted(len(conflicts), 'conflict')}, so nothing was merged. Give the lexicon the "
        "values that you want and merge again with --prefer ours, or take all of theirs with "
        "--prefer theirs"
    )

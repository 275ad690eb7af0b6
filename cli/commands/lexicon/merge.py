"""`cuebook lexicon merge`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import resolve_snapshot
from cuebook.cli.options.common import JsonFlag, LexiconArgument, SnapshotArgument
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.output import print_table, say, tell, warn
from cuebook.corpus.errors import NotFoundError, RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.merging import Conflict
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.lexicons import Parent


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
    from cuebook.lexicon.curation import forks
    from cuebook.lexicon.store import lexicons

    theirs = resolve_snapshot(context, ref)
    with changing(context, as_json, dry_run) as (db, details):
        lexicon = lexicons.get_lexicon(db, name)
        if base is None:
            bases = _load_bases(context, db, forks.merge_bases(db, lexicon, theirs), theirs)
        else:
            bases = [resolve_snapshot(context, base, db)]
        if bases:
            tell(f"both descend from {' and '.join(each.ref for each in bases)}")
        else:
            warn(
                f"{name} and {theirs.ref} have no known snapshot in common, so nothing is dropped "
                "and values that differ conflict; --base names one"
            )
        conflicts = forks.merge_snapshot(db, lexicon, theirs, bases=bases, prefer=prefer)
        details.update(bases=[b.ref for b in bases], conflicts=[asdict(c) for c in conflicts])
        if conflicts and not as_json:
            _print_conflicts(conflicts, name, theirs.ref)
            if prefer is None:
                raise _unsettled(conflicts)
            say(f"Settled {counted(len(conflicts), 'conflict')} with --prefer {prefer}\n")
    if conflicts and prefer is None:
        raise _unsettled(conflicts)


def _load_bases(
    context: typer.Context, db: Transaction, wanted: Sequence[Parent], theirs: Snapshot
) -> list[Snapshot]:
    """Those that can still be had. One from outside the store may be known only as the latest."""
    found = []
    for ref, hash_ in wanted:
        for each in (ref, f"{ref.partition('@')[0]}@latest"):
            try:
                same = (theirs.ref, theirs.hash) == (ref, hash_)
                snapshot = theirs if same else resolve_snapshot(context, each, db)
            except NotFoundError:
                continue
            if snapshot.hash == hash_:
                found.append(snapshot)
                break
    return found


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

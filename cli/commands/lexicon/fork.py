"""`cuebook lexicon fork`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import resolve_snapshot, writing
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.lexicons import lexicon_json
from cuebook.cli.render.output import print_json, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


@lexicon_app.command("fork", epilog=example("cuebook lexicon fork papers@latest trial"))
def fork_lexicon(
    context: typer.Context,
    ref: SnapshotArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new lexicon's name.")],
    as_json: JsonFlag = False,
) -> None:
    """Start a new lexicon from a snapshot's phrases, entries, rejections and seen documents."""
    from cuebook.lexicon.curation import forks
    from cuebook.lexicon.store.names import check_name

    snapshot = resolve_snapshot(context, ref)
    check_name("lexicon", name)
    with writing(context) as db:
        report = lexicon_json(db, forks.fork_lexicon(db, name, snapshot))
    if as_json:
        print_json(report)
    else:
        say(f"Created {name} from {snapshot.ref}: {counted(len(snapshot.phrases), 'phrase')}")

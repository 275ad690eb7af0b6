"""`cuebook undo`."""

from typing import Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import JsonFlag, OptionalLexicon
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.labels import print_undone
from cuebook.cli.render.output import tell
from cuebook.corpus.errors import NotFoundError


@app.command("undo", epilog=example("cuebook undo papers", "cuebook undo --change 14 --dry-run"))
def undo_change(
    context: typer.Context,
    name: OptionalLexicon = None,
    change: Annotated[
        int | None,
        typer.Option("--change", metavar="N", min=1, help="Undo this change, whoever made it."),
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Take back your latest change to a lexicon; run it again for the one before.

    An undo is itself a change: undo that one, by its number, to redo. Later work is never
    overwritten. --change also takes back labels.
    """
    from cuebook.lexicon.curation.undo import last_undoable, undo
    from cuebook.lexicon.store import lexicons
    from cuebook.lexicon.store.log import history

    if name is None and change is None:
        raise typer.BadParameter("name a lexicon, or give --change with a number from the log")
    if name is None and change is not None:
        from cuebook.workflows.labelling.undo import undo_labels

        if undone_labels := undo_labels(open_store(context), change, dry_run=dry_run):
            print_undone(undone_labels, as_json=as_json)
            return
    with changing(context, as_json, dry_run) as (db, details):
        if name is not None:
            lexicon = lexicons.get_lexicon(db, name)
            change = change or last_undoable(db, lexicon).stamp.changeset
            history.get_changeset(db, change)
            if name not in history.changed_lexicons(db, change):
                raise NotFoundError(f"change {change} left {name} alone; see `cuebook log {name}`")
        assert change is not None
        undone = undo(db, change)
        details["undoes"] = change
    done = "would undo" if dry_run else "undid"
    tell(f"{done} change {change} ({undone.command}, by {undone.stamp.author})")

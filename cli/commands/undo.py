"""`cuebook undo`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading, writing
from cuebook.cli.options.common import JsonFlag, OptionalLexicon
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.labels import print_undone
from cuebook.cli.render.output import tell
from cuebook.corpus.errors import NotFoundError

if TYPE_CHECKING:
    pass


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
    from cuebook.lexicon.store import history, labels, lexicons

    if name is None and change is None:
        raise typer.BadParameter("name a lexicon, or give --change with a number from the log")
    if name is None and change is not None:
        with reading(context) as db:
            labelled = labels.decisions_of_change(db, change)
        if labelled:
            with writing(context, create=False, dry_run=dry_run) as db:
                decisions = labels.undo_labels(db, change)
                number = None if dry_run else db.recorded
            print_undone(decisions, undoes=change, change=number, as_json=as_json)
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

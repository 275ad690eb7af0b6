"""`cuebook phrase remove`."""

from __future__ import annotations

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import open_store
from cuebook.cli.options.choosing import Choice, with_choice
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.editing import VersionOption
from cuebook.cli.render.changes import DryRunFlag, most_listed, print_changes
from cuebook.cli.render.output import tell


@phrase_app.command(
    "remove",
    epilog=example(
        'cuebook phrase remove papers "we shwo"',
        "cuebook phrase remove papers --origin imported --dry-run",
    ),
)
@with_choice
def remove_phrases(
    context: typer.Context,
    name: LexiconArgument,
    *,
    choice: Choice,
    if_version: VersionOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Take phrases out of a lexicon. Snapshots keep them, and `undo` brings them back."""
    from cuebook.workflows.curating.phrases import remove_selection

    which = choice.selection()
    removed = remove_selection(
        open_store(context),
        name,
        which,
        if_version=if_version,
        dry_run=dry_run,
        list_up_to=most_listed(as_json, dry_run),
    )
    print_changes(removed.changes, {"selected": len(removed.phrases)}, as_json=as_json)
    for note in removed.notes:
        tell(note)

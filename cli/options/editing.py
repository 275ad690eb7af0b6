"""What the commands that edit phrases share: their options, and applying an edit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.context import command_name, open_store
from cuebook.cli.render.changes import most_listed, print_changes
from cuebook.cli.render.output import tell, warn_of
from cuebook.lexicon.edits import Edit, EntryEdit

if TYPE_CHECKING:
    from cuebook.lexicon.curation.selection import Selection


QualityOption = Annotated[
    int | None, typer.Option("--quality", metavar="Q", min=-1, max=3, help="Set the quality.")
]


ClassOption = Annotated[str | None, typer.Option("--class", metavar="CLASS", help="Set the class.")]


NoteOption = Annotated[
    str | None, typer.Option("--note", metavar="TEXT", help='Set the note; "" clears it.')
]


FunctionOption = Annotated[
    str | None,
    typer.Option("--function", metavar="TEXT", help='File the entry under this; "" clears it.'),
]


VersionOption = Annotated[
    int | None,
    typer.Option(
        "--if-version",
        metavar="N",
        min=1,
        help="Refuse unless the phrase still has this version; of several, the highest.",
    ),
]


def apply_edit(
    context: typer.Context,
    name: str,
    which: Selection,
    edit: Edit,
    *,
    label: EntryEdit | None = None,
    if_version: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    from cuebook.workflows.curating.phrases import edit_selection

    edited = edit_selection(
        open_store(context),
        name,
        which,
        edit,
        command=command_name(context),
        label=label,
        if_version=if_version,
        dry_run=dry_run,
        list_up_to=most_listed(as_json, dry_run),
    )
    warn_of(edited.caveats)
    details: dict[str, object] = {
        "selected": len(edited.phrases) + edited.spared,
        "spared": edited.spared,
    }
    if edited.near_duplicates is not None:
        details["near_duplicates"] = edited.near_duplicates
    print_changes(edited.changes, details, as_json=as_json)
    for note in edited.notes:
        tell(note)

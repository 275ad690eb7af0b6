"""`cuebook phrase reject`."""

from __future__ import annotations

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.options.choosing import Choice, with_choice
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.editing import NoteOption, VersionOption, apply_edit
from cuebook.cli.render.changes import DryRunFlag
from cuebook.lexicon.edits import Edit


@phrase_app.command(
    "reject",
    epilog=example(
        'cuebook phrase reject papers "of the" --note "no signal"',
        "cuebook phrase reject papers --run 2 --with-quality 0 --dry-run",
    ),
)
@with_choice
def reject_phrases(
    context: typer.Context,
    name: LexiconArgument,
    *,
    note: NoteOption = None,
    choice: Choice,
    if_version: VersionOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Reject phrases. They stay on record, so that no run proposes them again.

    One that a person accepted stays so, unless you name it or give --status accepted.
    """
    which = choice.selection()
    edit = Edit(status="rejected", note=note)
    apply_edit(context, name, which, edit, if_version=if_version, dry_run=dry_run, as_json=as_json)

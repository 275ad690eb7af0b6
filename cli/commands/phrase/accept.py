"""`cuebook phrase accept`."""

from __future__ import annotations

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.options.choosing import Choice, with_choice
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.editing import (
    ClassOption,
    FunctionOption,
    NoteOption,
    QualityOption,
    VersionOption,
    apply_edit,
)
from cuebook.cli.render.changes import DryRunFlag
from cuebook.lexicon.edits import Edit, EntryEdit


@phrase_app.command(
    "accept",
    epilog=example(
        'cuebook phrase accept papers "we show" --quality 3',
        'cuebook phrase accept papers --entry "in this paper"',
        "cuebook phrase accept papers --cues",
        "cuebook phrase accept papers --with-quality 2 --with-quality 3 --dry-run",
    ),
)
@with_choice
def accept_phrases(
    context: typer.Context,
    name: LexiconArgument,
    *,
    quality: QualityOption = None,
    class_: ClassOption = None,
    note: NoteOption = None,
    function: FunctionOption = None,
    choice: Choice,
    if_version: VersionOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Accept phrases, so that they enter the next snapshot.

    One that a person rejected stays so, unless you name it or give --status rejected.
    """
    which = choice.selection()
    edit = Edit(quality=quality, class_=class_, status="accepted", note=note)
    apply_edit(
        context,
        name,
        which,
        edit,
        label=EntryEdit(function=function),
        if_version=if_version,
        dry_run=dry_run,
        as_json=as_json,
    )

"""`cuebook phrase edit`."""

from __future__ import annotations

from typing import Annotated, Literal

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
    "edit",
    epilog=example(
        'cuebook phrase edit papers "we show" --quality 3 --note "also in abstracts"',
        'cuebook phrase edit papers "we show" --pattern "we ~show" --if-version 12',
        'cuebook phrase edit papers "little is known" --function "stating a gap"',
        "cuebook phrase edit papers --with-class ZERO --text goal --class PU/PR --dry-run",
    ),
)
@with_choice
def edit_phrases(
    context: typer.Context,
    name: LexiconArgument,
    *,
    pattern: Annotated[
        str | None, typer.Option("--pattern", metavar="NEW", help="Reword one phrase.")
    ] = None,
    quality: QualityOption = None,
    class_: ClassOption = None,
    note: NoteOption = None,
    reopen: Annotated[bool, typer.Option("--reopen", help="Make it a candidate again.")] = False,
    headword: Annotated[
        str | None, typer.Option("--headword", metavar="TEXT", help="Rename one entry.")
    ] = None,
    function: FunctionOption = None,
    kind: Annotated[
        Literal["entry", "cue"] | None, typer.Option("--as", help="Make it an entry, or a cue.")
    ] = None,
    choice: Choice,
    if_version: VersionOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Change the values of phrases, or the headword or function of their entries.

    Name them by pattern or headword, or choose them by filter. No later run overwrites a value
    that you set.
    """
    edit = Edit(
        pattern=pattern,
        quality=quality,
        class_=class_,
        status="candidate" if reopen else None,
        note=note,
    )
    label = EntryEdit(headword=headword, function=function, is_cue=kind == "cue" if kind else None)
    if edit == Edit() and label == EntryEdit():
        raise typer.BadParameter(
            "give --pattern, --quality, --class, --note, --reopen, --headword, --function or --as"
        )
    which = choice.selection()
    apply_edit(
        context,
        name,
        which,
        edit,
        label=label,
        if_version=if_version,
        dry_run=dry_run,
        as_json=as_json,
    )

"""`cuebook phrase reject`."""

from __future__ import annotations

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.editing import NoteOption, VersionOption, apply_edit, require_choice
from cuebook.cli.options.selecting import (
    AllFlag,
    ClusterOption,
    CuesOption,
    EntryOption,
    OriginOption,
    PatternsArgument,
    RoleOption,
    RunOption,
    SimilarOption,
    StatusOption,
    TextOption,
    WithClassOption,
    WithFunctionOption,
    WithQualityOption,
    selection,
)
from cuebook.cli.render.changes import DryRunFlag
from cuebook.lexicon.edits import Edit


@phrase_app.command(
    "reject",
    epilog=example(
        'cuebook phrase reject papers "of the" --note "no signal"',
        "cuebook phrase reject papers --run 2 --with-quality 0 --dry-run",
    ),
)
def reject_phrases(
    context: typer.Context,
    name: LexiconArgument,
    patterns: PatternsArgument = None,
    note: NoteOption = None,
    entry: EntryOption = None,
    cluster: ClusterOption = None,
    role: RoleOption = None,
    cues: CuesOption = None,
    with_function: WithFunctionOption = None,
    text: TextOption = None,
    similar: SimilarOption = None,
    status: StatusOption = None,
    with_quality: WithQualityOption = None,
    with_class: WithClassOption = None,
    origin: OriginOption = None,
    run: RunOption = None,
    every: AllFlag = False,
    if_version: VersionOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Reject phrases. They stay on record, so that no run proposes them again.

    One that a person accepted stays so, unless you name it or give --status accepted.
    """
    which = selection(
        patterns=patterns,
        clusters=cluster,
        text=text,
        similar=similar,
        statuses=status,
        qualities=with_quality,
        classes=with_class,
        origins=origin,
        run=run,
        entries=entry,
        roles=role,
        functions=with_function,
        cues=cues,
    )
    edit = Edit(status="rejected", note=note)
    require_choice(which, every)
    apply_edit(context, name, which, edit, if_version=if_version, dry_run=dry_run, as_json=as_json)

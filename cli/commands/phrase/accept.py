"""`cuebook phrase accept`."""

from __future__ import annotations

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.editing import (
    ClassOption,
    FunctionOption,
    NoteOption,
    QualityOption,
    VersionOption,
    apply_edit,
    require_choice,
)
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
def accept_phrases(
    context: typer.Context,
    name: LexiconArgument,
    patterns: PatternsArgument = None,
    quality: QualityOption = None,
    class_: ClassOption = None,
    note: NoteOption = None,
    function: FunctionOption = None,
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
    """Accept phrases, so that they enter the next snapshot.

    One that a person rejected stays so, unless you name it or give --status rejected.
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
    edit = Edit(quality=quality, class_=class_, status="accepted", note=note)
    require_choice(which, every)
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

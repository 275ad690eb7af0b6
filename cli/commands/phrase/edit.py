"""`cuebook phrase edit`, `accept`, `reject` and `remove`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import command_name, open_store
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.selecting import (
    AllFlag,
    ClusterOption,
    OriginOption,
    PatternsArgument,
    RunOption,
    SimilarOption,
    StatusOption,
    TextOption,
    WithClassOption,
    WithQualityOption,
    selection,
)
from cuebook.cli.render.changes import DryRunFlag, most_listed, print_changes
from cuebook.cli.render.output import tell, warn_of
from cuebook.lexicon.edits import Edit

if TYPE_CHECKING:
    from cuebook.lexicon.curation.selection import Selection

QualityOption = Annotated[
    int | None, typer.Option("--quality", metavar="Q", min=-1, max=3, help="Set the quality.")
]
ClassOption = Annotated[str | None, typer.Option("--class", metavar="CLASS", help="Set the class.")]
NoteOption = Annotated[
    str | None, typer.Option("--note", metavar="TEXT", help='Set the note; "" clears it.')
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


@phrase_app.command(
    "edit",
    epilog=example(
        'cuebook phrase edit papers "we show" --quality 3 --note "also in abstracts"',
        'cuebook phrase edit papers "we show" --pattern "we ~show" --if-version 12',
        "cuebook phrase edit papers --with-class ZERO --text goal --class PU/PR --dry-run",
    ),
)
def edit_phrases(
    context: typer.Context,
    name: LexiconArgument,
    patterns: PatternsArgument = None,
    pattern: Annotated[
        str | None, typer.Option("--pattern", metavar="NEW", help="Reword one phrase.")
    ] = None,
    quality: QualityOption = None,
    class_: ClassOption = None,
    note: NoteOption = None,
    reopen: Annotated[bool, typer.Option("--reopen", help="Make it a candidate again.")] = False,
    cluster: ClusterOption = None,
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
    """Change the wording, quality, class or note of phrases: named, by cluster or by filter.

    No later run overwrites a value that you set.
    """
    edit = Edit(
        pattern=pattern,
        quality=quality,
        class_=class_,
        status="candidate" if reopen else None,
        note=note,
    )
    if edit == Edit():
        raise typer.BadParameter("give --pattern, --quality, --class, --note or --reopen")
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
    )
    _require_choice(which, every)
    _apply(context, name, which, edit, if_version=if_version, dry_run=dry_run, as_json=as_json)


@phrase_app.command(
    "accept",
    epilog=example(
        'cuebook phrase accept papers "we show" --quality 3',
        'cuebook phrase accept papers --cluster "in this paper"',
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
    cluster: ClusterOption = None,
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
    )
    edit = Edit(quality=quality, class_=class_, status="accepted", note=note)
    _require_choice(which, every)
    _apply(context, name, which, edit, if_version=if_version, dry_run=dry_run, as_json=as_json)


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
    cluster: ClusterOption = None,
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
    )
    edit = Edit(status="rejected", note=note)
    _require_choice(which, every)
    _apply(context, name, which, edit, if_version=if_version, dry_run=dry_run, as_json=as_json)


@phrase_app.command(
    "remove",
    epilog=example(
        'cuebook phrase remove papers "we shwo"',
        "cuebook phrase remove papers --origin imported --dry-run",
    ),
)
def remove_phrases(
    context: typer.Context,
    name: LexiconArgument,
    patterns: PatternsArgument = None,
    cluster: ClusterOption = None,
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
    """Take phrases out of a lexicon. Snapshots keep them, and `undo` brings them back."""
    from cuebook.workflows.curating.phrases import remove_selection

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
    )
    _require_choice(which, every)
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


def _apply(
    context: typer.Context,
    name: str,
    which: Selection,
    edit: Edit,
    *,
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


def _require_choice(which: Selection, every: bool) -> None:
    if every and not which.everything:
        raise typer.BadParameter("it excludes patterns and filters", param_hint="--all")
    if which.everything and not every:
        raise typer.BadParameter(
            "say which phrases: by pattern, by --cluster, by a filter such as --with-quality, "
            "or with --all"
        )

"""`cuebook phrase edit`, `accept`, `reject` and `remove`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.commands.phrase.add import warn_of_pattern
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
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.output import counted, tell
from cuebook.lexicon.edits import Edit

if TYPE_CHECKING:
    from cuebook.lexicon.curation.selection import Selection
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.lexicons import Lexicon
    from cuebook.lexicon.store.phrases import StoredPhrase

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
    edit = Edit(pattern, quality, class_, "candidate" if reopen else None, note)
    if edit == Edit():
        raise typer.BadParameter("give --pattern, --quality, --class, --note or --reopen")
    which = selection(
        patterns, cluster, text, similar, status, with_quality, with_class, origin, run
    )
    _apply(context, name, which, every, edit, if_version, dry_run, as_json)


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
        patterns, cluster, text, similar, status, with_quality, with_class, origin, run
    )
    edit = Edit(None, quality, class_, "accepted", note)
    _apply(context, name, which, every, edit, if_version, dry_run, as_json)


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
        patterns, cluster, text, similar, status, with_quality, with_class, origin, run
    )
    edit = Edit(status="rejected", note=note)
    _apply(context, name, which, every, edit, if_version, dry_run, as_json)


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
    from cuebook.lexicon.store import lexicons, phrases

    which = selection(
        patterns, cluster, text, similar, status, with_quality, with_class, origin, run
    )
    _require_choice(which, every)
    with changing(context, as_json, dry_run) as (db, details):
        lexicon = lexicons.get_lexicon(db, name)
        chosen = _chosen(db, lexicon, which, if_version)
        phrases.remove_phrases(db, lexicon, chosen)
        details["selected"] = len(chosen)
    if any(stored.run for stored in chosen):
        tell("a later run may propose a removed phrase again; `phrase reject` keeps it out")


def _apply(
    context: typer.Context,
    name: str,
    which: Selection,
    every: bool,
    edit: Edit,
    if_version: int | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    from cuebook.lexicon.curation.selection import edit_phrases, overruled
    from cuebook.lexicon.store import lexicons

    _require_choice(which, every)
    with changing(context, as_json, dry_run) as (db, details):
        lexicon = lexicons.get_lexicon(db, name)
        chosen = _chosen(db, lexicon, which, if_version)
        spared = overruled(which, chosen, edit)
        edited = edit_phrases(db, lexicon, [each for each in chosen if each.id not in spared], edit)
        details.update(selected=len(chosen), spared=len(spared))
        if edit.pattern is not None and edited:
            details["near_duplicates"] = warn_of_pattern(db, lexicon, edited[0])
    if spared:
        other = "rejected" if edit.status == "accepted" else "accepted"
        tell(
            f"left alone: {counted(len(spared), 'phrase')} that a person had {other}; "
            f"to overrule that, name the phrase or give --status {other}"
        )


def _require_choice(which: Selection, every: bool) -> None:
    if every and not which.everything:
        raise typer.BadParameter("it excludes patterns and filters", param_hint="--all")
    if which.everything and not every:
        raise typer.BadParameter(
            "say which phrases: by pattern, by --cluster, by a filter such as --with-quality, "
            "or with --all"
        )


def _chosen(
    db: Transaction, lexicon: Lexicon, which: Selection, if_version: int | None
) -> Sequence[StoredPhrase]:
    from cuebook.lexicon.curation.selection import require_version, select_phrases

    chosen = select_phrases(db, lexicon, which)
    if if_version is not None:
        require_version(db, chosen, if_version)
    if not chosen:
        tell("no phrase meets these conditions")
    return chosen

"""`cuebook snapshot create`, `list`, `show`, `tag`, `diff` and `restore`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.commands.lexicon.create import describe_settings
from cuebook.cli.context import (
    lexicon_listing,
    open_store,
    reading,
    resolve_snapshot,
    short_hash,
    stamp_json,
    stamp_time,
)
from cuebook.cli.options.common import JsonFlag, LexiconArgument, SnapshotArgument
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.diffs import diff_json, print_diff
from cuebook.cli.render.output import print_json, print_table, say, tell, warn_of
from cuebook.cli.render.phrases import phrase_json, print_phrases
from cuebook.corpus.errors import NotFoundError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.snapshots import SnapshotInfo


def snapshot_json(info: SnapshotInfo) -> dict[str, Any]:
    return {
        "ref": info.ref,
        "hash": info.hash,
        "phrases": info.phrases,
        "tags": info.tags,
        "parent": info.parent and info.parent.ref,
        "merged": [each.ref for each in info.merged],
        **stamp_json(info.stamp),
    }


@snapshot_app.command("create", epilog=example("cuebook snapshot create papers --tag reviewed"))
def create_snapshot(
    context: typer.Context,
    name: LexiconArgument,
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="TAG", help="Also name it LEXICON@TAG.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Freeze the accepted phrases of a lexicon as its next version."""
    from cuebook.workflows import snapshots

    created = snapshots.create_snapshot(open_store(context), name, tag=tag)
    warn_of(created.caveats)
    for note in created.notes:
        tell(note)
    info = created.info
    if as_json:
        print_json(snapshot_json(info))
    else:
        size = counted(info.phrases, "phrase")
        say(f"Created {info.ref}: {size}, hash {short_hash(info.hash)}")


@snapshot_app.command("list", epilog=example("cuebook snapshot list papers"))
def list_snapshots(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[LEXICON]", help="Only this lexicon's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the store's snapshots, oldest first. There is always starter@latest besides."""
    from cuebook.lexicon.store import snapshots

    found = lexicon_listing(context, name, snapshots.list_snapshots)
    if as_json:
        print_json([snapshot_json(info) for info in found])
        return
    print_table(
        ["Snapshot", "Tags", "Phrases", "Hash", "Created", "By"],
        (
            (
                s.ref,
                ", ".join(s.tags),
                s.phrases,
                short_hash(s.hash),
                stamp_time(s.stamp),
                s.stamp.author,
            )
            for s in found
        ),
    )


@snapshot_app.command("show", epilog=example("cuebook snapshot show papers@latest --phrases"))
def show_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    with_phrases: Annotated[bool, typer.Option("--phrases", help="List the phrases too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show what a snapshot holds and where it came from."""
    from cuebook.lexicon.phrases import QUALITIES

    snapshot = resolve_snapshot(context, ref)
    cells = Counter((phrase.class_, phrase.quality) for phrase in snapshot.phrases)
    by_class = {c: [cells[c, quality] for quality in QUALITIES] for c in snapshot.scheme.classes}
    origins = dict(sorted(Counter(phrase.origin for phrase in snapshot.phrases).items()))
    if as_json:
        report = {
            "ref": snapshot.ref,
            "hash": snapshot.hash,
            "phrases": len(snapshot.phrases),
            "scheme": snapshot.scheme.name,
            "language": snapshot.language,
            "quality_meaning": snapshot.quality_meaning,
            "rules": snapshot.rules,
            "seen_documents": len(snapshot.seen),
            "unknown_origin": snapshot.unknown_origin,
            "origins": origins,
            "qualities": {q: sum(cells[c, q] for c in by_class) for q in QUALITIES},
            "classes": {class_: sum(counts) for class_, counts in by_class.items()},
            "word_classes": dict(snapshot.word_classes),
        }
        if with_phrases:
            report["entries"] = [phrase_json(phrase) for phrase in snapshot.phrases]
        print_json(report)
        return
    sources = ", ".join(f"{count:,} {origin}" for origin, count in origins.items())
    say(f"{snapshot.ref}: {counted(len(snapshot.phrases), 'phrase')} ({sources or 'empty'})")
    say(f"Hash {snapshot.hash}")
    say(describe_settings(snapshot))
    say(f"Fed by {counted(len(snapshot.seen), 'document')}")
    if snapshot.unknown_origin:
        say(f"Of unknown origin: {counted(snapshot.unknown_origin, 'imported phrase')}")
    if snapshot.phrases:
        say()
        print_table(
            ["Class by quality", *map(str, QUALITIES), "All"],
            ((class_, *counts, sum(counts)) for class_, counts in by_class.items() if any(counts)),
        )
    if with_phrases:
        say()
        print_phrases(snapshot.phrases)


@snapshot_app.command(
    "tag",
    epilog=example(
        "cuebook snapshot tag papers@3 release", "cuebook snapshot tag papers@4 release --move"
    ),
)
def tag_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    tag: Annotated[str, typer.Argument(metavar="TAG", help="A name to use after the @.")],
    move: Annotated[bool, typer.Option("--move", help="Take it from another snapshot.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take the tag off instead.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give a snapshot in the store a name of your own."""
    from cuebook.lexicon.store import snapshots

    if move and remove:
        raise typer.BadParameter("they exclude each other", param_hint="--move and --remove")
    with changing(context, as_json) as (db, _):
        try:
            info = snapshots.find_snapshot(db, ref)
        except NotFoundError:
            outside = resolve_snapshot(context, ref, db)
            raise NotFoundError(
                f"{outside.ref} is not in the store, so it takes no tag; "
                f"start your own with `cuebook lexicon fork {ref} NAME`"
            ) from None
        if remove:
            snapshots.untag_snapshot(db, info, tag)
        else:
            snapshots.tag_snapshot(db, info, tag, move)


@snapshot_app.command(
    "diff",
    epilog=example(
        "cuebook snapshot diff papers@1 papers@2", "cuebook snapshot diff papers@1 papers"
    ),
)
def diff_snapshots(
    context: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", help="A snapshot, or a lexicon as it is.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another.")],
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if they differ.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show how the phrases, word classes and settings of two versions differ."""
    from cuebook.lexicon import diffs
    from cuebook.lexicon.store import lexicons, snapshots

    def version(ref: str) -> tuple[str, Snapshot]:
        if "@" in ref:
            snapshot = resolve_snapshot(context, ref)
            return snapshot.ref, snapshot
        with reading(context) as db:
            return ref, snapshots.working_snapshot(db, lexicons.get_lexicon(db, ref))

    (old, before), (new, after) = version(old), version(new)
    diff = diffs.diff_snapshots(before, after)
    if as_json:
        print_json({"old": old, "new": new, **diff_json(diff)})
    else:
        print_diff(diff, f"From {old} to {new}")
    if check and not diff.same_content:
        raise typer.Exit(1)


@snapshot_app.command("restore", epilog=example("cuebook snapshot restore papers@2 --dry-run"))
def restore_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    into: Annotated[
        str | None,
        typer.Option("--into", metavar="LEXICON", help="Default: the snapshot's own lexicon."),
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Put a lexicon's accepted phrases and word classes back as a snapshot has them.

    Nothing is deleted: phrases accepted since become candidates, and `undo` takes it all back.
    """
    from cuebook.lexicon.curation import forks
    from cuebook.lexicon.store import lexicons

    snapshot = resolve_snapshot(context, ref)
    with changing(context, as_json, dry_run) as (db, _):
        if into is None and lexicons.find_lexicon(db, snapshot.lexicon) is None:
            raise NotFoundError(
                f"{ref} has no lexicon in this store; name one with --into, "
                f"or start one with `cuebook lexicon fork {ref} NAME`"
            )
        forks.restore_snapshot(db, lexicons.get_lexicon(db, into or snapshot.lexicon), snapshot)

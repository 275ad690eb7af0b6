"""`cuebook snapshot create`, `snapshot list` and `snapshot show`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.commands.lexicons import describe_settings
from cuebook.cli.commands.phrases import phrase_json, print_phrases
from cuebook.cli.groups import example, snapshot_app
from cuebook.cli.options import JsonFlag, LexiconArgument, SnapshotArgument
from cuebook.cli.output import counted, print_json, print_table, say, tell, warn
from cuebook.cli.stores import listing, reading, resolve_snapshot, stamp_json, stamp_time, writing

if TYPE_CHECKING:
    from cuebook.lexicon.store.snapshots import SnapshotInfo

SHORT_HASH = 12


def snapshot_json(info: SnapshotInfo) -> dict[str, Any]:
    return {
        "ref": info.ref,
        "hash": info.hash,
        "phrases": info.phrases,
        "tags": info.tags,
        "parent": info.parent and info.parent.ref,
        **stamp_json(info.stamp),
    }


@snapshot_app.command("create", epilog=example("cuebook snapshot create papers --tag reviewed"))
def create_snapshot(
    context: typer.Context,
    name: LexiconArgument,
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="T", help="Also name it LEXICON@T.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Freeze the accepted phrases of a lexicon as its next version."""
    from cuebook.lexicon.store import lexicons, phrases, snapshots

    with writing(context, create=False) as db:
        snapshots.create_snapshot(db, name, tag)
        lexicon = lexicons.get_lexicon(db, name)
        *earlier, info = snapshots.list_snapshots(db, lexicon)
        undecided = phrases.count_phrases(db, lexicon, phrases.PhraseFilter(statuses=["candidate"]))
    if not info.phrases:
        warn(f"{name} has no accepted phrases, so {info.ref} is empty")
    if undecided:
        tell(f"{counted(undecided, 'candidate')} left out, as not yet accepted")
    if earlier and earlier[-1].hash == info.hash:
        tell(f"{info.ref} has the same content as {earlier[-1].ref}")
    if as_json:
        print_json(snapshot_json(info))
    else:
        size = counted(info.phrases, "phrase")
        say(f"Created {info.ref}: {size}, hash {info.hash[:SHORT_HASH]}")


@snapshot_app.command("list", epilog=example("cuebook snapshot list papers"))
def list_snapshots(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[LEXICON]", help="Only this lexicon's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List snapshots, oldest first."""
    from cuebook.lexicon.store import lexicons, snapshots

    if name is None:
        found = listing(context, snapshots.list_snapshots)
    else:
        with reading(context) as db:
            found = snapshots.list_snapshots(db, lexicons.get_lexicon(db, name))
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
                s.hash[:SHORT_HASH],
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

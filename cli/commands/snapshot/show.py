"""`cuebook snapshot show`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    resolve_snapshot,
)
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.lexicons import describe_settings
from cuebook.cli.render.output import print_json, print_table, say
from cuebook.cli.render.phrases import phrase_json, print_phrases
from cuebook.lexicon.origins import without_markers
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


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
            "seen_documents": len(without_markers(snapshot.seen)),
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
    say(f"Fed by {counted(len(without_markers(snapshot.seen)), 'document')}")
    if snapshot.unknown_origin:
        say(f"Of unknown origin: {counted(snapshot.unknown_origin, 'phrase')}")
    if snapshot.phrases:
        say()
        print_table(
            ["Class by quality", *map(str, QUALITIES), "All"],
            ((class_, *counts, sum(counts)) for class_, counts in by_class.items() if any(counts)),
        )
    if with_phrases:
        say()
        print_phrases(snapshot.phrases)

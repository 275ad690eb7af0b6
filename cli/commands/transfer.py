"""`cuebook transfer`."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading, resolve_snapshot
from cuebook.cli.options.common import (
    CorpusOption,
    JsonFlag,
    SnapshotArgument,
)
from cuebook.cli.render.output import (
    percent,
    print_json,
    print_table,
    say,
    warn,
)
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.acquisition.transfer import PhraseTransfer, Transfer

_MEANINGS = {
    "holds": "its quality and class are borne out",
    "fades": "its quality or class is not",
    "changes": "it signals another role",
    "untested": "it matches too few labelled sentences, or claims nothing",
    "absent": "it never matches",
}


@app.command("transfer", epilog=example("cuebook transfer cues@latest --corpus trials --top 20"))
def transfer_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    corpus: CorpusOption,
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=0, help="Phrases to show of each verdict.")
    ] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Report which phrases hold, fade or change role in a corpus, and how much of it they cover.

    Reads the training split alone, and writes nothing. --json lists every phrase.
    """
    from cuebook.acquisition.transfer import transfer
    from cuebook.workflows.models import load_prepared

    with reading(context) as db:
        snapshot, training = resolve_snapshot(context, ref, db), load_prepared(db, corpus, "train")
    found = transfer(snapshot, training.source)
    if found.seen:
        warn(f'these figures are "seen": {counted(found.seen, "document")} fed {snapshot.ref}')
    if not found.totals.gold and not found.totals.roles:
        warn(f"{corpus} has no labels, so only coverage is measured; see `cuebook corpus align`")
    tallies = Counter[str](each.verdict for each in found.phrases)
    ranked = sorted(found.phrases, key=lambda each: -each.evidence.documents)
    coverage = _coverage(found)
    if as_json:
        print_json(
            {
                "snapshot": snapshot.ref,
                "corpus": corpus,
                "documents": found.totals.documents,
                "seen": found.seen > 0,
                "coverage": coverage,
                "verdicts": {verdict: tallies[verdict] for verdict in _MEANINGS},
                "roles": found.roles,
                "roles_inferred": found.inferred,
                "phrases": [_phrase_json(each) for each in ranked],
            }
        )
        return

    say(f"{snapshot.ref} on {counted(found.totals.documents, 'training document')} of {corpus}\n")
    rows = [(part.title(), *map(percent, shares.values())) for part, shares in coverage.items()]
    print_table(["Covered", "By any phrase %", "By quality 1 to 3 %"], rows)
    say()
    print_table(
        ["Verdict", "Phrases", "Meaning"], ((v, tallies[v], m) for v, m in _MEANINGS.items())
    )
    if found.inferred:
        say("\nThe schemes differ, so the counts say which roles correspond.\n")
        pairs = ((role, ", ".join(theirs) or None) for role, theirs in found.roles.items())
        print_table([snapshot.ref, corpus], pairs)
    for verdict in ("holds", "fades", "changes"):
        members = [each for each in ranked if each.verdict == verdict]
        # The phrases that were rated highest are those that a reader asks about.
        if shown := sorted(members, key=lambda each: -each.phrase.quality)[:top]:
            say()
            headers = [verdict.title(), "Quality", "Here", "Class", "Here", "Sentences"]
            print_table(headers, map(_phrase_row, shown))


def _coverage(found: Transfer) -> dict[str, dict[str, float]]:
    return {
        part: {
            "any": getattr(found.matched, part) / total,
            "positive": getattr(found.covered, part) / total,
        }
        for part in ("documents", "sentences", "gold")
        if (total := getattr(found.totals, part))
    }


def _phrase_row(each: PhraseTransfer) -> list[object]:
    old = each.phrase
    return [
        old.pattern,
        old.quality,
        each.quality,
        old.class_,
        each.class_,
        each.evidence.sentences,
    ]


def _phrase_json(each: PhraseTransfer) -> dict[str, Any]:
    return {
        "pattern": each.phrase.pattern,
        "quality": each.phrase.quality,
        "class": each.phrase.class_,
        "verdict": each.verdict,
        "here": {"quality": each.quality, "class": each.class_, **asdict(each.evidence)},
    }

"""`cuebook prune`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store, tell_next
from cuebook.cli.options.common import FoldsOption, JsonFlag, SeedOption, SnapshotArgument
from cuebook.cli.options.training import UsualCorpusOption, usual_corpus
from cuebook.cli.render.output import print_json, print_table, progress_bar, say, tell, warn_of
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.classifier.comparing.pruning import Contribution


@app.command(
    "prune",
    epilog=example(
        "cuebook prune cues@latest --corpus papers",
        "cuebook prune cues@latest --corpus papers --keep 200 --into small",
    ),
)
def prune_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    corpus: UsualCorpusOption = None,
    keep: Annotated[
        int | None,
        typer.Option("--keep", metavar="N", min=1, help="Keep the best N. Default: all that help."),
    ] = None,
    into: Annotated[
        str | None,
        typer.Option("--into", metavar="LEXICON", help="Save the proposal as a new lexicon."),
    ] = None,
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=1, help="How many to list from each end.")
    ] = 10,
    folds: FoldsOption = 5,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Rank phrases by what they contribute on training folds, and propose a smaller lexicon.

    Held-out documents play no part. Phrases that a person added or graded are always kept.
    """
    from cuebook.classifier.comparing.headwords import headwords_of
    from cuebook.workflows.measuring import prune

    with usual_corpus(), progress_bar() as progress:
        found = prune.prune_snapshot(
            open_store(context),
            ref,
            corpus=corpus,
            keep=keep,
            into=into,
            folds=folds,
            seed=seed,
            progress=progress,
        )
    warn_of(found.caveats)
    for note in found.notes:
        tell(note)
    snapshot, corpus, saved = found.snapshot, found.corpus, found.saved
    ranked, kept, headwords = found.ranked, found.kept, headwords_of(snapshot)
    if as_json:
        about = {"snapshot": snapshot.ref, "corpus": corpus, "folds": folds, "seed": seed}
        chosen = set(kept)
        phrases = [_json(each, each in chosen, headwords) for each in ranked]
        print_json({**about, "kept": len(kept), "pruned": saved, "phrases": phrases})
        return
    documents = counted(found.documents, "training document")
    say(f"{snapshot.ref}: bits of log loss saved, in {folds} folds of {documents} of {corpus}\n")
    _print_ranking(ranked, kept=set(kept), headwords=headwords, top=top)
    curated = sum(each.curated for each in kept)
    people = f", {curated:,} of them a person's" if curated else ""
    done = f"Created {saved} with" if saved else "Proposal: keep"
    say(f"\n{done} {len(kept):,} of {counted(len(ranked), 'phrase')}{people}.")
    if saved:
        tell_next(context, f"compare {snapshot.ref} {saved} --corpus {corpus}")
    else:
        tell("To save it as a new lexicon, add --into LEXICON")


def _print_ranking(
    ranked: Sequence[Contribution],
    *,
    kept: set[Contribution],
    headwords: Mapping[str, str],
    top: int,
) -> None:
    steps = [step for step in ("extraction", "roles") if any(getattr(e, step) for e in ranked)]
    # With headwords, there is no room in 80 columns for the phrase's values and count.
    about = ["Headword", "Pattern"] if headwords else ["Phrase", "Quality", "Class", "Sentences"]

    def described(each: Contribution) -> list[object]:
        phrase = each.phrase
        if headwords:
            return [headwords.get(phrase.pattern, phrase.pattern), phrase.pattern]
        return [phrase.pattern, phrase.quality, phrase.class_, each.sentences]

    print_table(
        ["Rank", *about, *map(str.capitalize, steps), "Keep"],
        (
            [
                rank,
                *described(each),
                *(f"{round(getattr(each, step), 1) + 0.0:.1f}" for step in steps),
                "yes" if each in kept else "no",
            ]
            for rank, each in enumerate(ranked, 1)
            if rank <= top or rank > len(ranked) - top
        ),
    )


def _json(each: Contribution, kept: bool, headwords: Mapping[str, str]) -> dict[str, Any]:
    return {
        "headword": headwords.get(each.phrase.pattern, each.phrase.pattern),
        "pattern": each.phrase.pattern,
        "quality": each.phrase.quality,
        "class": each.phrase.class_,
        "sentences": each.sentences,
        "contribution": each.bits,
        "extraction": each.extraction,
        "roles": each.roles,
        "keep": kept,
    }

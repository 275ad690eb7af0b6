"""`cuebook compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import (
    AllowSeenFlag,
    ClassifierOption,
    CorpusOption,
    ExtractionFeaturesOption,
    JsonFlag,
    RoleFeaturesOption,
)
from cuebook.cli.options.training import model_options
from cuebook.cli.render.output import (
    percent,
    print_json,
    print_table,
    progress_bar,
    say,
    tell,
    tell_notes,
    warn_of,
)
from cuebook.cli.render.scores import shown_json
from cuebook.cli.render.verdicts import (
    edit_in_words,
    felt_edits,
    kind_rows,
    signed,
    verdict,
    verdict_alone,
)
from cuebook.corpus.errors import RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.classifier.comparing.comparison import Blame, ChangedSentence, Comparison


@app.command(
    "compare",
    epilog=example(
        "cuebook compare cues@1 cues@2 --corpus papers",
        "cuebook compare cues@release cues@latest --corpus papers --fail-if-worse",
    ),
)
def compare_snapshots(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help="The snapshot to compare against.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The snapshot to judge.")],
    corpus: CorpusOption,
    classifier: ClassifierOption = "linear",
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=1, help="How many edits to list.")
    ] = 15,
    fail_if_worse: Annotated[
        bool,
        typer.Option("--fail-if-worse", help="Exit 1 if B is worse on a step by more than noise."),
    ] = False,
    show_sentences: Annotated[
        bool,
        typer.Option(
            "--show-sentences",
            help="Print the held-out sentences that changed. This is recorded, and later "
            "results on their documents say so.",
        ),
    ] = False,
    allow_seen: AllowSeenFlag = False,
    extraction_features: ExtractionFeaturesOption = None,
    role_features: RoleFeaturesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Tell whether B is better than A, and which edits made it so.

    Trains both on the corpus's training split, and scores both on its held-out documents.
    """
    from cuebook.workflows.measuring import compare

    options = model_options(
        classifier, extraction_features=extraction_features, role_features=role_features
    )
    with progress_bar() as progress:
        result = compare.compare_snapshots(
            open_store(context),
            a,
            b,
            corpus=corpus,
            options=options,
            allow_seen=allow_seen,
            show_sentences=show_sentences,
            progress=progress,
        )
    if result.disclosed:
        tell(f"note: recorded that you were shown {counted(result.disclosed, 'held-out sentence')}")
    warn_of(result.caveats)
    tell_notes(result.notes)
    found, sentences = result.comparison, result.comparison.sentences
    if as_json:
        about = {"corpus": corpus, "classifier": classifier, **shown_json(result.shown)}
        listed = {"sentences": [_sentence_json(s) for s in sentences]} if show_sentences else {}
        print_json({**found.to_json(), **about, **listed})
    else:
        scored = counted(found.documents, "document" if found.seen else "unseen document")
        say(f"{found.b} against {found.a}, {classifier} classifier, on {scored} of {corpus}\n")
        _print_scores(found)
        _print_causes(found, top)
        for sentence in sentences:
            _print_sentence(sentence)
    if fail_if_worse and found.worse:
        raise RefusedError(f"{found.b} is worse than {found.a} on {' and '.join(found.worse)}")


def _print_scores(found: Comparison) -> None:
    mark = " (seen)" if found.seen else ""
    print_table(
        ["Measure", found.a + mark, found.b + mark, "Difference", "95% interval"],
        (
            [
                task.capitalize() + suffix,
                *map(percent, (score.a, score.b)),
                signed(score.delta),
                f"{signed(score.low)} to {signed(score.high)}",
            ]
            for scores, suffix in ((found.scores, ""), (found.alone, ", phrases alone"))
            for task, score in scores.items()
        ),
    )
    say()
    for task in found.scores:
        say(verdict(found, task))
    for line in verdict_alone(found):
        say(line)


def _print_causes(found: Comparison, top: int) -> None:
    def points(blame: Blame) -> list[str]:
        return [signed(effect.delta) for effect in blame.effects.values()]

    if not found.causes:
        say("The two have the same phrases and word classes.")
    steps = [task.capitalize() for task in found.scores]
    if kinds := kind_rows(found):
        say()
        print_table(
            ["Points due to", *steps], ([words, *map(signed, each)] for words, each in kinds)
        )
    if felt := felt_edits(found):
        say()
        rows = ([cause.name, edit_in_words(cause), *points(blame)] for cause, blame in felt[:top])
        print_table(["Phrase", "Edit", *steps], rows)
        if len(felt) > top:
            say(f"and {len(felt) - top:,} more with a smaller effect")


def _print_sentence(sentence: ChangedSentence) -> None:
    what = "now extracted" if sentence.gained else "no longer extracted"
    if sentence.task == "roles":
        what = f"{' or '.join(sentence.roles)}; was given {sentence.a}, now {sentence.b}"
    causes = "; ".join(f'"{each.name}" {edit_in_words(each)}' for each in sentence.causes)
    say(f"\n{'+' if sentence.gained else '-'} {sentence.document}: {what}")
    say(f"  {' '.join(sentence.text.split())}")
    way = ", indirectly" if sentence.indirect and causes else ""
    say(f"  due to{way}: {causes or 'retraining'}")


def _sentence_json(sentence: ChangedSentence) -> dict[str, Any]:
    return {
        "step": sentence.task,
        "gained": sentence.gained,
        "document": sentence.document,
        "text": sentence.text,
        "roles": sentence.roles,
        "a": sentence.a,
        "b": sentence.b,
        "causes": [cause.name for cause in sentence.causes],
        "indirect": sentence.indirect,
    }

"""`cuebook evaluate`."""

from typing import Annotated, Literal

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import (
    AbstractFlag,
    AllowSeenFlag,
    ClassifierOption,
    CorpusOption,
    ExtractionFeaturesOption,
    GoldOption,
    JsonFlag,
    RoleFeaturesOption,
    TuneFlag,
)
from cuebook.cli.options.training import model_options
from cuebook.cli.render.measuring.scores import print_evaluation, shown_json
from cuebook.cli.render.output import print_json, progress_bar, say, warn_of
from cuebook.workflows.results import counted


@app.command(
    "evaluate",
    epilog=example(
        "cuebook evaluate cues@latest --corpus papers",
        "cuebook evaluate cues@2 --corpus trials --model cues-2-linear --split all",
    ),
)
def evaluate_snapshot(
    context: typer.Context,
    corpus: CorpusOption,
    ref: Annotated[
        str | None,
        typer.Argument(
            metavar="SNAPSHOT", help="NAME@3, NAME@TAG or NAME@latest. Default: that of --model."
        ),
    ] = None,
    classifier: ClassifierOption = "linear",
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Score this stored model or model file."),
    ] = None,
    split: Annotated[
        Literal["test", "train", "all"], typer.Option("--split", help="The documents to score.")
    ] = "test",
    allow_seen: AllowSeenFlag = False,
    extraction_features: ExtractionFeaturesOption = None,
    role_features: RoleFeaturesOption = None,
    abstract: AbstractFlag = False,
    gold: GoldOption = "both",
    tune: TuneFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure a snapshot by the classifier that it yields, on a corpus's held-out documents.

    Trains on the corpus's training split, unless that model is in the store. For a corpus with no
    training split, takes the snapshot's newest model. Documents that fed either are refused.
    """
    from cuebook.workflows.measuring import evaluate

    options = model_options(
        classifier,
        extraction_features=extraction_features,
        role_features=role_features,
        abstract=abstract,
        gold=gold,
        tune=tune,
    )
    if ref is None and not model:
        raise typer.BadParameter("give a SNAPSHOT, or --model")
    if model and options != model_options(classifier):
        raise typer.BadParameter("--model is already trained, and takes no options for training")
    with progress_bar() as progress:
        found = evaluate.evaluate_snapshot(
            open_store(context),
            ref,
            corpus=corpus,
            options=options,
            model=model,
            split=split,
            allow_seen=allow_seen,
            progress=progress,
        )
    warn_of(found.caveats)
    snapshot, evaluation = found.snapshot, found.evaluation
    if as_json:
        print_json(
            {
                **evaluation.to_json(),
                "snapshot": snapshot.ref,
                "hash": snapshot.hash,
                "model": found.model_name,
                "corpus": corpus,
                "classifier": found.model.options.classifier,
                "automatic_gold": found.automatic_gold,
                **shown_json(found.shown),
            }
        )
        return
    documents = counted(evaluation.documents, "document" if evaluation.seen else "unseen document")
    kind, source = found.model.options.classifier, found.model.corpus
    say(f"{snapshot.ref}, {kind} classifier trained on {source}, on {documents} of {corpus}\n")
    print_evaluation(evaluation)

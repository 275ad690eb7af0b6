"""`cuebook crossval`."""

from typing import Annotated, Literal

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import (
    AbstractFlag,
    ClassifierOption,
    CorpusArgument,
    ExtractionFeaturesOption,
    FoldsOption,
    GoldOption,
    JsonFlag,
    MaxPhrasesOption,
    MethodOption,
    RoleFeaturesOption,
    SeedOption,
    TuneFlag,
)
from cuebook.cli.options.training import model_options
from cuebook.cli.render.measuring.scores import print_evaluation
from cuebook.cli.render.output import percent, print_json, progress_bar, say, tell, warn_of
from cuebook.cli.startup import defer_numpy_tools
from cuebook.workflows.results import counted


@app.command(
    "crossval",
    epilog=example(
        "cuebook crossval papers", "cuebook crossval papers --classifier bayes --method frequency"
    ),
)
def cross_validate_corpus(
    context: typer.Context,
    corpus: CorpusArgument,
    folds: FoldsOption = 10,
    seed: SeedOption = 0,
    classifier: ClassifierOption = "linear",
    method: MethodOption = "contrast",
    max_phrases: MaxPhrasesOption = None,
    split: Annotated[
        Literal["all", "train"],
        typer.Option("--split", help="Use train to choose settings without the test documents."),
    ] = "all",
    extraction_features: ExtractionFeaturesOption = None,
    role_features: RoleFeaturesOption = None,
    abstract: AbstractFlag = False,
    gold: GoldOption = "both",
    tune: TuneFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Cross-validate the whole loop by document, acquiring afresh in each fold.

    Nothing is written to the store.
    """
    defer_numpy_tools()
    from cuebook.acquisition.settings import Settings
    from cuebook.workflows.measuring import evaluate

    options = model_options(
        classifier,
        extraction_features=extraction_features,
        role_features=role_features,
        abstract=abstract,
        gold=gold,
        tune=tune,
    )
    with progress_bar() as progress:
        result = evaluate.cross_validate_corpus(
            open_store(context),
            corpus,
            split=None if split == "all" else split,
            folds=folds,
            seed=seed,
            settings=Settings(method=method, max_phrases=max_phrases),
            options=options,
            progress=progress,
        )
    warn_of(result.caveats)
    found, automatic = result.crossval, result.automatic_gold
    if as_json:
        about = {"corpus": corpus, "folds": folds, "seed": seed, "method": method}
        print_json(
            {**found.to_json(), **about, "classifier": classifier, "automatic_gold": automatic}
        )
        return
    say(
        f"{corpus}: {counted(found.evaluation.documents, 'document')} in {folds} folds, {method} "
        f"acquisition (up to {counted(max(found.phrases), 'phrase')}), {classifier} classifier\n"
    )
    print_evaluation(found.evaluation)
    alone = [("quality", "extraction", found.quality_alone), ("class", "roles", found.class_alone)]
    say()
    for feature, step, score in alone:
        if score is not None:
            say(f"The {feature} feature alone scores {percent(score)} on {step}.")
    if abstract:
        tell("note: extraction here used likeness to each document's abstract")

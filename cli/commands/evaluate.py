"""`cuebook train`, `evaluate` and `crossval`."""

from typing import Annotated, Literal

import typer

from cuebook.cli.app import app, example
from cuebook.cli.caveats import caveats, shown_json, warn_of
from cuebook.cli.context import reading, resolve_snapshot, writing
from cuebook.cli.options.common import (
    AbstractFlag,
    AllowSeenFlag,
    ClassifierOption,
    CorpusArgument,
    CorpusOption,
    ExtractionFeaturesOption,
    FoldsOption,
    GoldOption,
    JsonFlag,
    MaxPhrasesOption,
    MethodOption,
    RoleFeaturesOption,
    SeedOption,
    SnapshotArgument,
    TuneFlag,
)
from cuebook.cli.render.output import counted, percent, print_json, progress_bar, say, tell, warn
from cuebook.cli.render.scores import print_evaluation
from cuebook.cli.trained import (
    find_or_train,
    load_prepared,
    model_options,
    named_model,
    newest_model,
)


@app.command(
    "train",
    epilog=example(
        "cuebook train cues@latest --corpus papers",
        "cuebook train cues@2 --corpus papers --classifier bayes --role-features rhetorics",
    ),
)
def train_model(
    context: typer.Context,
    ref: SnapshotArgument,
    corpus: CorpusOption,
    classifier: ClassifierOption = "linear",
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="A name for the model.")
    ] = None,
    extraction_features: ExtractionFeaturesOption = None,
    role_features: RoleFeaturesOption = None,
    abstract: AbstractFlag = False,
    gold: GoldOption = "both",
    tune: TuneFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train a model on a snapshot and a corpus's training split, and store it."""
    options = model_options(classifier, extraction_features, role_features, abstract, gold, tune)
    with reading(context) as db, progress_bar() as progress:
        snapshot, training = resolve_snapshot(context, ref, db), load_prepared(db, corpus, "train")
        progress("Training", 0, 1)
        trained = find_or_train(db, snapshot, training, options)
    with writing(context, create=False) as db:
        name = trained.save(db, name)
    documents = training.labels.documents
    if as_json:
        about = {"snapshot": snapshot.ref, "hash": snapshot.hash, "classifier": classifier}
        print_json({"model": name, **about, "corpus": corpus, "documents": documents})
    else:
        say(f"Trained {name} on {snapshot.ref} and {counted(documents, 'document')} of {corpus}.")


@app.command(
    "evaluate",
    epilog=example(
        "cuebook evaluate cues@latest --corpus papers",
        "cuebook evaluate cues@2 --corpus trials --model cues-2-linear --split all",
    ),
)
def evaluate_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    corpus: CorpusOption,
    classifier: ClassifierOption = "linear",
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Score this model instead of training one."),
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
    from cuebook.classifier.scoring.held_out import check_held_out
    from cuebook.classifier.scoring.measures import evaluate
    from cuebook.corpus.alignment import automatic_gold
    from cuebook.lexicon.store.db.errors import StoreError
    from cuebook.lexicon.store.disclosures import find_disclosures

    options = model_options(classifier, extraction_features, role_features, abstract, gold, tune)
    adjusted = options != model_options(classifier)
    if model and adjusted:
        raise typer.BadParameter("--model is already trained, and takes no options for training")
    with reading(context) as db, progress_bar() as progress:
        snapshot = resolve_snapshot(context, ref, db)
        scored = load_prepared(db, corpus, None if split == "all" else split)
        check_held_out(scored.fingerprints, snapshot.seen, snapshot.ref, allow_seen)
        shown = find_disclosures(db, scored.fingerprints)
        progress("Training", 0, 1)
        if model:
            trained = named_model(context, db, model, snapshot)
        else:
            training = load_prepared(db, corpus, "train")
            borrows = not training.labels.documents and not adjusted
            newest = newest_model(db, snapshot, classifier) if borrows else None
            trained = newest or find_or_train(db, snapshot, training, options)
        progress("Scoring", 0, 1)
        evaluation = evaluate(trained.model, scored, allow_seen)
    name = trained.name
    try:
        with writing(context, create=False) as db:
            name = trained.save_with(db, corpus, evaluation)
    except StoreError as error:
        warn(f"the evaluation is not recorded: {error}")

    automatic = automatic_gold(scored.corpus.documents)
    origins = (evaluation.seen, evaluation.unknown_origin, automatic)
    warn_of(caveats(shown, *origins, evaluation.documents))
    if as_json:
        about = {"snapshot": snapshot.ref, "hash": snapshot.hash, "model": name, "corpus": corpus}
        about["classifier"] = trained.model.options.classifier
        print_json(
            {**evaluation.to_json(), **about, "automatic_gold": automatic, **shown_json(shown)}
        )
        return
    documents = counted(evaluation.documents, "document" if evaluation.seen else "unseen document")
    kind, source = trained.model.options.classifier, trained.model.corpus
    say(f"{snapshot.ref}, {kind} classifier trained on {source}, on {documents} of {corpus}\n")
    print_evaluation(evaluation)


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
    from cuebook.acquisition.settings import Settings
    from cuebook.classifier.scoring.crossvalidation import cross_validate
    from cuebook.corpus.alignment import automatic_gold

    options = model_options(classifier, extraction_features, role_features, abstract, gold, tune)
    with reading(context) as db:
        sample = load_prepared(db, corpus, None if split == "all" else split)
    with progress_bar() as progress:
        found = cross_validate(
            sample, folds, seed, Settings(method, max_phrases), options, progress
        )
    automatic = automatic_gold(sample.corpus.documents)
    warn_of(caveats(automatic_gold=automatic))
    if abstract and automatic:
        warn("that gold was found by likeness to the abstract, so --abstract scores itself")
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

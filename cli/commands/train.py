"""`cuebook train`."""

from typing import Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import (
    AbstractFlag,
    ClassifierOption,
    ExtractionFeaturesOption,
    GoldOption,
    JsonFlag,
    RoleFeaturesOption,
    SnapshotArgument,
    TuneFlag,
)
from cuebook.cli.options.training import model_options
from cuebook.cli.render.output import print_json, progress_bar, say, tell_notes, warn_of
from cuebook.workflows.results import counted


@app.command(
    "train",
    epilog=example(
        "cuebook train cues@latest --corpus papers",
        "cuebook train cues@latest --corpus papers --corpus abstracts",
        "cuebook train cues@2 --corpus papers --classifier bayes --role-features rhetorics",
    ),
)
def train_model(
    context: typer.Context,
    ref: SnapshotArgument,
    corpora: Annotated[
        list[str],
        typer.Option(
            "--corpus",
            metavar="CORPUS",
            help="A corpus in the store. Repeat it, or write A+B, to pool several.",
        ),
    ],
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
    from cuebook.corpus.pools import pool_name
    from cuebook.workflows import models

    corpus = pool_name(corpora)
    options = model_options(
        classifier,
        extraction_features=extraction_features,
        role_features=role_features,
        abstract=abstract,
        gold=gold,
        tune=tune,
    )
    with progress_bar() as progress:
        trained = models.train_model(
            open_store(context), ref, corpus=corpus, options=options, name=name, progress=progress
        )
    warn_of(trained.caveats)
    tell_notes(trained.notes)
    name, snapshot, documents = trained.name, trained.model.snapshot, trained.documents
    if as_json:
        about = {"snapshot": snapshot.ref, "hash": snapshot.hash, "classifier": classifier}
        print_json({"model": name, **about, "corpus": corpus, "documents": documents})
    else:
        say(f"Trained {name} on {snapshot.ref} and {counted(documents, 'document')} of {corpus}.")

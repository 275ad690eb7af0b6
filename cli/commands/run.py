"""`cuebook run`: the whole loop in one command."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import open_store, tell_next
from cuebook.cli.options.common import (
    ClassifierOption,
    FromOption,
    JsonFlag,
    LanguageOption,
    MaxPhrasesOption,
    MethodOption,
    SeedOption,
)
from cuebook.cli.options.reading import (
    DocumentColumnOption,
    EncodingOption,
    FormatOption,
    GoldColumnOption,
    HoldoutOption,
    LabelColumnOption,
    LabelsOption,
    SchemeOption,
    SectionColumnOption,
    SparseLabelsOption,
    TextColumnOption,
    tell_repairs,
)
from cuebook.cli.render.measuring.scores import print_headline_scores
from cuebook.cli.render.output import print_json, progress_bar, say, tell_notes, warn_of
from cuebook.cli.render.runs import print_candidates, run_counts, run_headline
from cuebook.cli.startup import defer_numpy_tools
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.workflows.acquiring.recipes import Recipe
    from cuebook.workflows.acquiring.run import RunResult


@app.command(
    "run",
    epilog=example(
        "cuebook run papers/", "cuebook run train.jsonl test.jsonl", "cuebook run recipe.toml"
    ),
)
def run_whole_loop(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files, folders, or one recipe ending in .toml."),
    ],
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="For the corpus and lexicon. Default: PATH's."),
    ] = None,
    format: FormatOption = None,
    labels: LabelsOption = None,
    holdout: HoldoutOption = None,
    language: LanguageOption = "en",
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    document_column: DocumentColumnOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    section_column: SectionColumnOption = None,
    gold_column: GoldColumnOption = None,
    sparse_labels: SparseLabelsOption = None,
    from_: FromOption = None,
    method: MethodOption = "contrast",
    max_phrases: MaxPhrasesOption = None,
    classifier: ClassifierOption = "linear",
    folds: Annotated[
        int | None,
        typer.Option("--folds", metavar="N", min=2, help="Also cross-validate, in N folds."),
    ] = None,
    seed: SeedOption = 0,
    as_json: JsonFlag = False,
) -> None:
    """Import documents, acquire a lexicon, freeze it, train and evaluate.

    Papers without labels get their gold by alignment with their abstracts. Options outrank a
    recipe's keys, which have the same names. A step that the documents do not allow is left out,
    with a warning. A corpus or lexicon of the same name that holds anything else is left alone,
    and the new one gets a number after its name.
    """
    defer_numpy_tools()
    from cuebook.workflows.acquiring.run import finish_run, start_run

    recipe, store = _recipe(context, paths), open_store(context)
    # In two halves, so that the notes on the files are shown before the long part, which may fail.
    with progress_bar() as progress:
        started = start_run(store, recipe, progress=progress)
    warn_of(started.caveats)
    tell_repairs(started.prepared.imported.repairs)
    tell_notes(started.notes)
    with progress_bar() as progress:
        finished = finish_run(store, started, progress=progress)
    tell_notes(finished.result.notes)
    warn_of(finished.result.caveats)
    if as_json:
        print_json({**_loop_json(finished.result), "warnings": finished.obstacles})
    else:
        _print_loop(context, finished.result)


def _recipe(context: typer.Context, paths: list[Path]) -> Recipe:
    """The recipe that PATH names, or else one of the paths, with the options that were typed."""
    from cuebook.workflows.acquiring.recipes import KEYS, Recipe, is_recipe_file, read_recipe

    typed = {
        name: context.params[name]
        for name in KEYS.values()
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }
    del typed["paths"]
    recipe = Recipe(paths)
    if any(map(is_recipe_file, paths)):
        if len(paths) > 1:
            raise typer.BadParameter("a recipe comes alone; list the documents under its `paths`")
        recipe = read_recipe(paths[0])
    return replace(recipe, **typed)


def _loop_json(loop: RunResult) -> dict[str, Any]:
    from cuebook.classifier.scoring.measures import Evaluation

    snapshot = loop.snapshot
    return {
        **(loop.scores or Evaluation(None, None, [], 0)).to_json(),
        "automatic_gold": loop.automatic_gold,
        "scored_by": "holdout" if loop.evaluation else "crossval" if loop.crossval else None,
        "snapshot": snapshot and snapshot.ref,
        "hash": snapshot and snapshot.hash,
        "model": loop.model_name,
        "classifier": loop.model and loop.model.options.classifier,
        "run": loop.run_number,
        "corpus": loop.corpus,
        "phrases": len(snapshot.phrases) if snapshot else 0,
        **(run_counts(loop.run) if loop.run else {"entries": 0, "cues": 0}),
        "crossval": loop.crossval and loop.crossval.to_json(),
    }


def _print_loop(context: typer.Context, loop: RunResult) -> None:
    corpus = loop.imported.corpus
    documents = counted(len(corpus.documents), "document")
    sentences = counted(sum(len(document.sentences) for document in corpus.documents), "sentence")
    say(f"Corpus {loop.corpus}: {documents} and {sentences}")
    if loop.run is None or loop.snapshot is None:
        training = corpus.part("train")
        if training.documents and not training.has_gold and not training.has_roles:
            say("Label a few hundred sentences, or list the formulaic phrases without labels.")
            tell_next(context, f"label {loop.corpus}")
            tell_next(context, f"acquire {loop.corpus} --into {loop.corpus}")
        else:
            tell_next(context, f"corpus show {loop.corpus}")
        return
    say(f"Snapshot {loop.snapshot.ref}, by run {loop.run_number}")
    say(run_headline(loop.run))
    print_candidates(loop.run)
    if loop.evaluation:
        unseen = counted(loop.evaluation.documents, "unseen document")
        say(f"\nModel {loop.model_name}, on {unseen}\n")
        print_headline_scores(loop.evaluation)
    else:
        say(f"\nModel {loop.model_name}, not scored")
    if loop.crossval:
        say(f"\nAll {documents} in {len(loop.crossval.phrases)} folds, acquiring afresh in each\n")
        print_headline_scores(loop.crossval.evaluation)
    if loop.evaluation:
        tell_next(context, f"evaluate {loop.snapshot.ref} --corpus {loop.corpus}")

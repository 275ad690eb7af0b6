"""`cuebook run`: the whole loop in one command."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.caveats import caveats, warn_of
from cuebook.cli.commands.acquire import print_candidates, run_headline
from cuebook.cli.commands.corpus.align import alignment_headline
from cuebook.cli.context import reading, resolve_snapshot, tell_next, writing
from cuebook.cli.inheriting import FromOption
from cuebook.cli.options.common import (
    ClassifierOption,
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
    TextColumnOption,
    tell_import,
)
from cuebook.cli.render.output import counted, print_json, progress_bar, say, tell, warn
from cuebook.cli.render.scores import print_headline_scores

if TYPE_CHECKING:
    from cuebook.cli.loop_storing import StoredLoop
    from cuebook.corpus.documents import Corpus
    from cuebook.workflows.loop import Corrections, Loop
    from cuebook.workflows.recipes import Recipe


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
    from cuebook.cli.loop_storing import earlier_corrections, save_loop
    from cuebook.lexicon.store.db.errors import NoStoreError
    from cuebook.lexicon.store.names import check_name
    from cuebook.workflows.loop import prepare, recipe_name, run_loop

    recipe = _recipe(context, paths)
    check_name("lexicon", stem := recipe_name(recipe))
    base = resolve_snapshot(context, recipe.from_) if recipe.from_ else None
    corrections: Corrections = {}
    with suppress(NoStoreError), reading(context) as db:
        corrections = earlier_corrections(db, stem)
    with progress_bar() as progress:
        prepared = prepare(recipe, corrections, progress)
    tell_import(prepared.imported)
    if prepared.aligned:
        tell(f"note: there are no labels to train on. {alignment_headline(prepared.aligned)}")
    if kept := sum(map(len, prepared.corrections.values())):
        tell(f"note: kept {counted(kept, 'alignment')} that people have corrected")
    with progress_bar() as progress:
        loop = run_loop(recipe, prepared, base, progress)
    with writing(context) as db:
        stored = save_loop(db, prepared.corpus, loop)

    for warning in loop.warnings:
        warn(warning)
    if loop.scores:
        warn_of(
            caveats(unknown_origin=loop.scores.unknown_origin, automatic_gold=loop.automatic_gold)
        )
    if as_json:
        print_json(_loop_json(loop, stored))
    else:
        _print_loop(context, prepared.corpus, loop, stored)


def _recipe(context: typer.Context, paths: list[Path]) -> Recipe:
    """The recipe that PATH names, or else one of the paths, with the options that were typed."""
    from cuebook.workflows.recipes import KEYS, Recipe, read_recipe

    typed = {
        name: context.params[name]
        for name in KEYS.values()
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }
    del typed["paths"]
    recipe = Recipe(tuple(paths))
    if any(path.suffix.lower() == ".toml" and not path.is_dir() for path in paths):
        if len(paths) > 1:
            raise typer.BadParameter("a recipe comes alone; list the documents under its `paths`")
        recipe = read_recipe(paths[0])
    # Absolute, so that the run can be repeated from any folder.
    return replace(recipe, **typed).anchored(Path.cwd())


def _loop_json(loop: Loop, stored: StoredLoop) -> dict[str, Any]:
    from cuebook.classifier.scoring.measures import Evaluation

    snapshot = stored.snapshot
    return {
        **(loop.scores or Evaluation(None, None, [], 0)).to_json(),
        "automatic_gold": loop.automatic_gold,
        "scored_by": "holdout" if loop.evaluation else "crossval" if loop.crossval else None,
        "snapshot": snapshot and snapshot.ref,
        "hash": snapshot and snapshot.hash,
        "model": stored.model,
        "classifier": loop.model and loop.model.options.classifier,
        "run": stored.run,
        "corpus": stored.corpus,
        "phrases": len(snapshot.phrases) if snapshot else 0,
        "crossval": loop.crossval and loop.crossval.to_json(),
        "warnings": loop.warnings,
    }


def _print_loop(context: typer.Context, corpus: Corpus, loop: Loop, stored: StoredLoop) -> None:
    documents = counted(len(corpus.documents), "document")
    sentences = counted(sum(len(document.sentences) for document in corpus.documents), "sentence")
    say(f"Corpus {stored.corpus}: {documents} and {sentences}")
    if loop.run is None or stored.snapshot is None:
        tell_next(context, f"corpus show {stored.corpus}")
        return
    say(f"Snapshot {stored.snapshot.ref}, by run {stored.run}: {run_headline(loop.run)}")
    print_candidates(loop.run)
    if loop.evaluation:
        say(f"\nModel {stored.model}, on {counted(loop.evaluation.documents, 'unseen document')}\n")
        print_headline_scores(loop.evaluation)
    else:
        say(f"\nModel {stored.model}, not scored")
    if loop.crossval:
        say(f"\nAll {documents} in {len(loop.crossval.phrases)} folds, acquiring afresh in each\n")
        print_headline_scores(loop.crossval.evaluation)
    if loop.evaluation:
        tell_next(context, f"evaluate {stored.snapshot.ref} --corpus {stored.corpus}")

"""`cuebook run`: the whole loop in one command."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.commands.acquisition import print_candidates, run_headline
from cuebook.cli.commands.corpora import (
    EncodingOption,
    FormatOption,
    HoldoutOption,
    LabelsOption,
    PathsArgument,
    SchemeOption,
    tell_import,
)
from cuebook.cli.groups import app, example
from cuebook.cli.options import (
    ClassifierOption,
    JsonFlag,
    LanguageOption,
    MaxPhrasesOption,
    MethodOption,
)
from cuebook.cli.output import counted, print_json, progress_bar, say, tell
from cuebook.cli.scores import print_headline_scores
from cuebook.cli.stores import writing
from cuebook.cli.trained import find_or_train, free_name, model_options

if TYPE_CHECKING:
    from cuebook.corpus.documents import Corpus
    from cuebook.lexicon.runs import Run
    from cuebook.lexicon.store.transactions import Transaction


@app.command("run", epilog=example("cuebook run papers/", "cuebook run train.jsonl test.jsonl"))
def run_loop(
    context: typer.Context,
    paths: PathsArgument,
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
    method: MethodOption = "contrast",
    max_phrases: MaxPhrasesOption = None,
    classifier: ClassifierOption = "linear",
    as_json: JsonFlag = False,
) -> None:
    """Import documents, acquire a lexicon, freeze it, train and evaluate.

    All of it is stored, or none. A corpus or lexicon of the same name that holds anything else is
    left alone, and the new one gets a number after its name.
    """
    from cuebook.acquisition.acquire import acquire, snapshot_of
    from cuebook.acquisition.settings import Settings
    from cuebook.classifier.evaluation import evaluate
    from cuebook.classifier.samples import Sample
    from cuebook.corpus.importing import import_corpus
    from cuebook.corpus.readers.formats import ReadOptions
    from cuebook.lexicon.store.names import check_name
    from cuebook.lexicon.store.runs import save_run
    from cuebook.lexicon.store.snapshots import create_snapshot

    first = paths[0].resolve()
    called = first.name if first.is_dir() else first.stem if len(paths) == 1 else first.parent.name
    name = name or re.sub(r"[^\w.-]+", "-", called).strip("-.")[:60] or "corpus"
    check_name("lexicon", name)
    with progress_bar() as progress:
        imported = import_corpus(
            name,
            paths,
            ReadOptions(language, labels, encoding),
            format=format,
            holdout=holdout,
            scheme=scheme,
            progress=progress,
        )
    tell_import(imported)
    corpus = imported.corpus
    with progress_bar() as progress:
        training, held_out = Sample.of(corpus.part("train")), Sample.of(corpus.part("test"))
        run = acquire(training.source, Settings(method, max_phrases), progress=progress)
        progress("Training", 0, 1)
        trained = find_or_train(None, snapshot_of(run, name), training, model_options(classifier))
        progress("Scoring", 0, 1)
        evaluation = evaluate(trained.model, held_out)

    with writing(context) as db:
        run = replace(run, corpus=_save_corpus(db, corpus))
        lexicon = _lexicon_for(db, run, trained.model.snapshot.hash, name)
        saved = save_run(db, lexicon, run, accept=True)
        snapshot = create_snapshot(db, lexicon)
        trained = replace(
            trained, model=replace(trained.model, snapshot=snapshot, corpus=run.corpus)
        )
        model = trained.save_with(db, run.corpus, evaluation)

    if as_json:
        about = {"snapshot": snapshot.ref, "hash": snapshot.hash, "model": model, "run": saved.id}
        print_json(
            {
                **evaluation.to_json(),
                **about,
                "corpus": run.corpus,
                "phrases": len(snapshot.phrases),
            }
        )
        return
    sentences = sum(len(document.sentences) for document in corpus.documents)
    documents = counted(len(corpus.documents), "document")
    say(f"Corpus {run.corpus}: {documents} and {counted(sentences, 'sentence')}")
    say(f"Snapshot {snapshot.ref}: {run_headline(run)}")
    print_candidates(run)
    say(f"\nModel {model}, on {counted(evaluation.documents, 'unseen document')}\n")
    print_headline_scores(evaluation)
    tell(f"Next: cuebook evaluate {snapshot.ref} --corpus {run.corpus}")


def _save_corpus(db: Transaction, corpus: Corpus) -> str:
    """Store the corpus, unless the very same is there, and return the name that it has."""
    from cuebook.lexicon.store.corpora import corpus_names, load_corpus, save_documents

    names, taken = corpus_names(db), set[str]()
    while (name := free_name(corpus.name, taken)) in names:
        stored = load_corpus(db, name)
        same_kind = (stored.scheme, stored.language) == (corpus.scheme, corpus.language)
        if same_kind and {d.name: d for d in stored.documents} == {
            d.name: d for d in corpus.documents
        }:
            return name
        taken.add(name)
    save_documents(db, replace(corpus, name=name))
    return name


def _lexicon_for(db: Transaction, run: Run, content: str, stem: str) -> str:
    """A new lexicon's name, or that of one which holds just what the same run gave before."""
    from cuebook.lexicon.store.lexicons import find_lexicon, lexicon_seen
    from cuebook.lexicon.store.snapshots import working_snapshot

    taken = set[str]()
    while lexicon := find_lexicon(db, name := free_name(stem, taken)):
        now = working_snapshot(db, lexicon)
        untouched = all(p.quality_by == p.class_by == "run" for p in now.phrases)
        same_seen = {f.digest for f in lexicon_seen(db, lexicon)} == {f.digest for f in run.seen}
        if now.hash == content and untouched and same_seen:
            break
        taken.add(name)
    return name

"""`cuebook discourse rank`, `summarize`, `train` and `annotate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example
from cuebook.cli.context import resolve_snapshot, writing
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.options.discourse import (
    AnnotatorOption,
    FeaturesOption,
    MethodName,
    ModelOption,
    SnapshotOption,
    TreesArgument,
    discourse_app,
    find_summarizer,
    load_trees,
    tell_left_out,
)
from cuebook.cli.options.reading import tell_repairs
from cuebook.cli.options.training import model_options
from cuebook.cli.render.output import print_json, print_table, say, tell
from cuebook.cli.render.trees import print_tree
from cuebook.corpus.errors import InputError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.classifier.discourse.methods import Ranking
    from cuebook.corpus.documents import Document

_SCORES = {"position": "Place", "ono": "Penalty", "marcu": "Score"}

TreeArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="A tree: .rs3, .rs4, .dis or .rsd.")
]
MethodOption = Annotated[
    MethodName | None,
    typer.Option("--method", help="The last four need a model: by default, their newest."),
]
NoTreeFlag = Annotated[bool, typer.Option("--no-tree", help="Leave the tree out.")]


@discourse_app.command(
    "rank",
    epilog=example(
        "cuebook discourse rank story.rs3 --method marcu",
        "cuebook discourse rank story.dis --model news-hmm --no-tree",
    ),
)
def rank_edus(
    context: typer.Context,
    file: TreeArgument,
    method: MethodOption = None,
    model: ModelOption = None,
    no_tree: NoTreeFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Rank the EDUs of a tree. Ties share a rank. With --no-tree or --json, the best come first."""
    summarizer = find_summarizer(context, method, model)
    document = _read_tree(file)
    ranking = summarizer.rank(document)
    headers, figures = _figures(summarizer.method, ranking)
    if as_json:
        print_json([_edu_json(document, ranking, edu) for edu in ranking.order])
    elif no_tree:
        rows = ([*figures[e], e + 1, document.sentences[e].text] for e in ranking.order)
        print_table([*headers, "EDU", "Text"], rows)
    else:
        print_tree(document, headers, figures)


@discourse_app.command(
    "summarize", epilog=example("cuebook discourse summarize story.rs3 --method ono --edus 5")
)
def summarize_tree(
    context: typer.Context,
    file: TreeArgument,
    method: MethodOption = None,
    model: ModelOption = None,
    edus: Annotated[
        int | None,
        typer.Option(
            "--edus",
            metavar="N",
            min=1,
            help="The extract's length. Default: the model's own, or the square root of all EDUs.",
        ),
    ] = None,
    no_tree: NoTreeFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Show the tree with its best EDUs starred, and then the extract.

    A piece of an interrupted unit (same-unit) is printed together with the other pieces.
    """
    from cuebook.corpus.discourse.gold import tree_of

    summarizer = find_summarizer(context, method, model)
    document = _read_tree(file)
    ranking = summarizer.rank(document)
    selected = set(ranking.best(edus) if edus else ranking.selected)
    units = [unit for unit in tree_of(document).whole_units() if selected.intersection(unit)]
    lines = [" ".join(document.sentences[edu].text for edu in unit) for unit in units]
    if not selected:
        tell("note: the decision tree selected nothing; --edus N takes the best of its ranking")
    if as_json:
        about = {"document": document.name, "title": document.title, "method": summarizer.method}
        chosen = [_edu_json(document, ranking, edu) for edu in sorted(selected)]
        print_json({**about, "edus": chosen, "extract": lines})
        return
    if not no_tree:
        print_tree(document, *_figures(summarizer.method, ranking), selected)
        say()
    for line in lines:
        say(line)


@discourse_app.command(
    "train",
    epilog=example(
        "cuebook discourse train news --method hmm",
        "cuebook discourse train news --method combined --snapshot cues@2 --annotator ann",
    ),
)
def train_method(
    context: typer.Context,
    sources: TreesArgument,
    method: Annotated[
        MethodName, typer.Option("--method", help="The first three learn only their length.")
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="A name for the model.")
    ] = None,
    snapshot: SnapshotOption = None,
    annotator: AnnotatorOption = None,
    features: FeaturesOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Train a method on the training split, and store the model.

    Without --annotator, an EDU is gold if it is in any extract.
    """
    from cuebook.classifier.discourse.methods import gold_sample, train_summarizer
    from cuebook.classifier.discourse.serialise import as_stored
    from cuebook.lexicon.store.models import list_models, save_model
    from cuebook.lexicon.store.names import check_name
    from cuebook.workflows.models import free_name

    if (snapshot or features) and method != "combined":
        raise typer.BadParameter("--snapshot and --extraction-features are for --method combined")
    options = model_options("linear", extraction_features=features)
    if name:
        check_name("model", name)
    corpus = load_trees(context, sources).part("train")
    training = gold_sample(corpus, annotator, "training")
    documents = len(training.corpus.documents)
    tell_left_out(len(corpus.documents), documents)
    phrases = resolve_snapshot(context, snapshot) if snapshot else None
    summarizer = train_summarizer(training, method, phrases, options)
    with writing(context) as db:
        name = name or free_name(f"{corpus.name}-{method}", {m.name for m in list_models(db)})
        save_model(db, as_stored(summarizer, name, corpus.name, annotator))
    if as_json:
        about = {"model": name, "method": method, "snapshot": phrases and phrases.ref}
        print_json({**about, "corpus": corpus.name, "documents": documents})
    else:
        say(f"Trained {name} on {counted(documents, 'training document')} of {corpus.name}.")


@discourse_app.command("annotate", epilog=example("cuebook discourse annotate news extracts.csv"))
def annotate_trees(
    context: typer.Context,
    name: CorpusArgument,
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="TABLE...",
            help="Tables with the column document, and any of edu, annotator, abstract and genre.",
        ),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Add extracts, abstracts or genres to the trees of a stored corpus.

    An annotator's new extract of a document takes the place of their earlier one.
    """
    from cuebook.corpus.discourse.gold import annotators
    from cuebook.corpus.io.repairs import Repairs
    from cuebook.corpus.readers.formats import ReadOptions
    from cuebook.corpus.readers.rst.gold_tables import TreeTables
    from cuebook.lexicon.store.corpora import load_corpus, save_documents

    with writing(context, create=False) as db:
        corpus = load_corpus(db, name)
        tables = TreeTables(ReadOptions(language=corpus.language), Repairs())
        trees = [document for document in corpus.documents if document.discourse]
        tables.know(annotators(corpus))
        for path in paths:
            tables.read(path)
        if not tables.check_names(document.name for document in trees):
            raise InputError(f"the tables name none of the trees of {name!r}")
        updated = [tables.applied_to(document) for document in trees]
        changed = [new for new, old in zip(updated, trees, strict=True) if new != old]
        save_documents(db, corpus.with_documents(changed))
    tell_repairs(tables.repairs)
    known = annotators(corpus.with_documents(updated))
    if as_json:
        print_json({"corpus": name, "changed": len(changed), "annotators": known})
    else:
        by = ", ".join(known) or "nobody"
        say(f"Changed {counted(len(changed), 'document')}. {name} has extracts by: {by}")


def _read_tree(path: Path) -> Document:
    from cuebook.corpus.io.repairs import Repairs
    from cuebook.corpus.readers.detection import read_file
    from cuebook.corpus.readers.formats import ReadOptions

    repairs = Repairs()
    documents = read_file(path, ReadOptions(), repairs)
    if len(documents) != 1:
        raise InputError(f"{path}: holds {len(documents):,} documents; give a file with one tree")
    if documents[0].discourse:
        tell_repairs(repairs)
    return documents[0]


def _figures(method: str, ranking: Ranking) -> tuple[list[str], list[list[str]]]:
    digits = 0 if method in _SCORES else 3
    pairs = zip(ranking.ranks, ranking.scores, strict=True)
    rows = [[str(rank), f"{score:.{digits}f}"] for rank, score in pairs]
    return ["Rank", _SCORES.get(method, "P(gold)")], rows


def _edu_json(document: Document, ranking: Ranking, edu: int) -> dict[str, Any]:
    return {
        "edu": edu + 1,
        "text": document.sentences[edu].text,
        "rank": int(ranking.ranks[edu]),
        "score": float(f"{ranking.scores[edu]:.6g}"),
    }

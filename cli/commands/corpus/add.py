"""`cuebook corpus add`, `corpus list` and `corpus show`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import listing, open_store, reading
from cuebook.cli.options.common import CorpusArgument, JsonFlag, LanguageOption
from cuebook.cli.options.reading import (
    DocumentColumnOption,
    EncodingOption,
    FormatOption,
    GoldColumnOption,
    HoldoutOption,
    LabelColumnOption,
    LabelsOption,
    PathsArgument,
    SchemeOption,
    SectionColumnOption,
    TextColumnOption,
    check_one_split,
    tell_import,
)
from cuebook.cli.render.output import print_json, print_table, progress_bar, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.store.corpora import CorpusInfo, DocumentInfo

_SPLITS = ("train", "test")


@corpus_app.command(
    "add",
    epilog=example(
        "cuebook corpus add papers annotated/",
        "cuebook corpus add trials rows.csv --text-column Sentence --label-column Move",
    ),
)
def add_corpus(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A new corpus, or one to add to.")],
    paths: PathsArgument,
    format: FormatOption = None,
    labels: LabelsOption = None,
    split: Annotated[
        Literal["train", "test"] | None,
        typer.Option("--split", help="Put every document on this side."),
    ] = None,
    holdout: HoldoutOption = None,
    language: LanguageOption = "en",
    scheme: SchemeOption = None,
    encoding: EncodingOption = None,
    document_column: DocumentColumnOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    section_column: SectionColumnOption = None,
    gold_column: GoldColumnOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Import documents into a corpus.

    Without --split or --holdout, files named train, dev and test set the split. Otherwise a fifth
    of the documents is held out, chosen by their text, so that adding more never moves one.
    """
    from cuebook.corpus.readers.formats import ReadOptions
    from cuebook.workflows.documents import add_documents

    check_one_split(split, holdout)
    options = ReadOptions(
        language=language,
        labels=labels,
        encoding=encoding,
        document_column=document_column,
        text_column=text_column,
        label_column=label_column,
        section_column=section_column,
        gold_column=gold_column,
    )
    with progress_bar() as progress:
        added = add_documents(
            open_store(context),
            name,
            paths,
            options=options,
            format=format,
            split=split,
            holdout=holdout,
            scheme=scheme,
            progress=progress,
        )
    imported, summary = added.imported, _summary(added.info)
    tell_import(imported)
    if as_json:
        repairs = dict(sorted(imported.repairs.counts.items()))
        print_json({**summary, "added": len(imported.added), "repairs": repairs})
    else:
        say(f"Added {counted(len(imported.added), 'document')}. {_headline(summary)}")


@corpus_app.command("list", epilog=example("cuebook corpus list"))
def list_corpora(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the corpora in the store."""
    from cuebook.lexicon.store.corpora import corpus_info, corpus_names

    found = listing(context, lambda db: [_summary(corpus_info(db, n)) for n in corpus_names(db)])
    if as_json:
        print_json(found)
    else:
        keys = ("name", "scheme", "language", "documents", "train", "test", "sentences", "gold")
        print_table([key.title() for key in keys], ([row[key] for key in keys] for row in found))


@corpus_app.command("show", epilog=example("cuebook corpus show papers --documents"))
def show_corpus(
    context: typer.Context,
    name: CorpusArgument,
    with_documents: Annotated[
        bool, typer.Option("--documents", help="List the documents too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Count the sentences, gold and roles on each side of a corpus's split."""
    from cuebook.lexicon.store.corpora import corpus_info

    with reading(context) as db:
        info = corpus_info(db, name)
    summary = _summary(info)
    parts = {side: [d for d in info.documents if d.split == side] for side in _SPLITS}
    sizes = {side: _sizes(part) for side, part in parts.items()}
    roles = {side: _roles(info, part) for side, part in parts.items()}
    all_roles = _roles(info, info.documents)
    keys = ("name", "split", "sentences", "gold", "title")
    entries = [{key: getattr(document, key) for key in keys} for document in info.documents]
    if as_json:
        splits = {side: {**sizes[side], "roles": roles[side]} for side in _SPLITS}
        listed = {"entries": entries} if with_documents else {}
        print_json({**summary, "roles": all_roles, "splits": splits, **listed})
        return
    say(_headline(summary))
    say(f"Scheme {info.scheme.name}, language {info.language}")
    say()
    rows = [(key.title(), *(sizes[s][key] for s in _SPLITS), summary[key]) for key in sizes["test"]]
    rows += [(role, *(roles[s][role] for s in _SPLITS), n) for role, n in all_roles.items()]
    print_table(["", "Train", "Test", "All"], rows)
    if with_documents:
        say()
        print_table([key.title() for key in keys], (list(entry.values()) for entry in entries))


def _sizes(documents: Sequence[DocumentInfo]) -> dict[str, int]:
    return {
        "documents": len(documents),
        "sentences": sum(document.sentences for document in documents),
        "gold": sum(document.gold for document in documents),
    }


def _roles(info: CorpusInfo, documents: Sequence[DocumentInfo]) -> dict[str, int]:
    counts = Counter(dict.fromkeys(info.scheme.roles, 0))
    for document in documents:
        counts.update(document.roles)
    return dict(counts)


def _summary(info: CorpusInfo) -> dict[str, Any]:
    return {
        "name": info.name,
        "scheme": info.scheme.name,
        "language": info.language,
        **_sizes(info.documents),
        **{side: sum(d.split == side for d in info.documents) for side in _SPLITS},
    }


def _headline(summary: dict[str, Any]) -> str:
    return (
        f"{summary['name']} has {counted(summary['documents'], 'document')} "
        f"({summary['train']:,} train, {summary['test']:,} test), "
        f"{counted(summary['sentences'], 'sentence')} and {summary['gold']:,} gold"
    )

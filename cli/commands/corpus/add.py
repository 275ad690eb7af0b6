"""`cuebook corpus add`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import JsonFlag, LanguageOption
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
from cuebook.cli.render.corpora import corpus_headline, corpus_summary
from cuebook.cli.render.output import print_json, progress_bar, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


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
    imported, summary = added.imported, corpus_summary(added.info)
    tell_import(imported)
    if as_json:
        repairs = dict(sorted(imported.repairs.counts.items()))
        print_json({**summary, "added": len(imported.added), "repairs": repairs})
    else:
        say(f"Added {counted(len(imported.added), 'document')}. {corpus_headline(summary)}")

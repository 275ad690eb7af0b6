"""`cuebook corpus shard`."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import tell_next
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
    SparseLabelsOption,
    TextColumnOption,
    check_one_split,
    tell_import,
)
from cuebook.cli.options.sources import SchedulerOption, WorkersOption, check_workers
from cuebook.cli.render.output import print_json, progress_bar, say
from cuebook.workflows.results import counted


@corpus_app.command(
    "shard",
    epilog=example(
        "cuebook corpus shard shards/ pubmed/ --workers 8",
        "cuebook acquire shards/ --into cues --workers 8",
    ),
)
def shard(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder for the shards.")],
    paths: PathsArgument,
    format: FormatOption = None,
    labels: LabelsOption = None,
    split: Annotated[
        Literal["train"] | None, typer.Option("--split", help="Hold no document out.")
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
    sparse_labels: SparseLabelsOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Prepare files too large to import for `ngrams`, `acquire` and `classify`.

    They are read and split as by `corpus add`. The training documents are tokenised into FOLDER,
    which those commands take in place of a corpus. The store is not touched.
    """
    from cuebook.acquisition.shards.writer import shard_files
    from cuebook.acquisition.workers.spreading import open_workers_for
    from cuebook.corpus.readers.formats import ReadOptions
    from cuebook.workflows.acquiring.sources import shard_headline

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
        sparse_labels=sparse_labels,
    )
    check_workers(workers, scheduler)
    with open_workers_for(paths, workers, scheduler) as chosen, progress_bar() as progress:
        made = shard_files(
            folder,
            paths,
            options,
            format=format,
            split=split,
            holdout=holdout,
            scheme=scheme,
            workers=chosen,
            progress=progress,
        )
    tell_import(made.imported)
    files = made.folder.files
    if as_json:
        train = sum(file.documents for file in files)
        summary = {
            "folder": str(folder),
            "shards": len(files),
            "documents": train + made.held_out,
            "train": train,
            "test": made.held_out,
            "sentences": sum(file.sentences for file in files),
            "tokens": sum(file.tokens for file in files),
            "repairs": dict(sorted(made.imported.repairs.counts.items())),
        }
        print_json(summary)
        return
    say(f"Wrote {counted(len(files), 'shard')} to {folder}: {shard_headline(made)}")
    named = str(folder) if folder.is_absolute() else f"./{folder}"
    tell_next(context, f"acquire {shlex.quote(named)} --into LEXICON")

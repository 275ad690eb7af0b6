"""`cuebook extract`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import refuse_store
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.options.papers import (
    CsvFlag,
    FilesArgument,
    MarkdownFlag,
    ModelOption,
    SnapshotOption,
    VerboseFlag,
    check_one_form,
    chosen_model,
    summarised,
    tell_batch,
)
from cuebook.cli.options.reading import EncodingOption, FormatOption
from cuebook.cli.options.sources import SchedulerOption, WorkersOption
from cuebook.cli.render.output import print_json, tell


@app.command(
    "extract",
    epilog=example(
        "cuebook extract paper.pdf",
        "cuebook extract papers/ --sentences 5 --csv > extracts.csv",
        "cuebook extract paper.pdf --html paper.html",
    ),
)
def extract_papers(
    context: typer.Context,
    paths: FilesArgument,
    sentences: Annotated[
        int | None,
        typer.Option("--sentences", metavar="N", min=1, help="How many from each. Default: 8."),
    ] = None,
    ref: SnapshotOption = None,
    name: ModelOption = None,
    as_json: JsonFlag = False,
    markdown: MarkdownFlag = False,
    csv: CsvFlag = False,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Write the extract beside the full text."),
    ] = None,
    format: FormatOption = None,
    encoding: EncodingOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    verbose: VerboseFlag = False,
) -> None:
    """Print a paper's key sentences, each with its role, probability and phrases.

    It needs no store. A file that cannot be read is reported, the rest go on, and the exit status
    is 1.
    """
    from cuebook.classifier.summaries.extracts import DEFAULT_SENTENCES, extract
    from cuebook.cli.render import extracts as formats
    from cuebook.corpus.readers.formats import ReadOptions

    check_one_form(as_json, markdown, csv)
    # Or `--html *.pdf` would write over the first paper.
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter(f"--html takes the page to write, ending in .html, not {html}")
    if html:
        refuse_store(context, html)
    model = chosen_model(context, ref, name)
    job = partial(extract, sentences=sentences or DEFAULT_SENTENCES, model=model)
    options = ReadOptions(language=model.snapshot.language, encoding=encoding)
    batch = summarised(
        paths, job, options=options, format=format, workers=workers, scheduler=scheduler
    )
    if html and batch.extracts:
        from cuebook.cli.html.extract import write_extract_page

        write_extract_page(html, batch.extracts)
        tell(f"Wrote {html}")
    if as_json:
        print_json([formats.extract_json(*each) for each in batch.extracts])
    elif markdown:
        formats.print_extracts_markdown(batch.extracts)
    elif csv:
        formats.print_extracts_csv(batch.extracts)
    elif not html:
        formats.print_extracts(batch.extracts)
    tell_batch(batch, verbose)

"""`cuebook extract` and `cuebook abstract`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import refuse_store
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.options.reading import EncodingOption, FormatOption
from cuebook.cli.papers import chosen_model, summarise_files, tell_batch
from cuebook.cli.render.output import print_json, tell, warn
from cuebook.cli.sources import SchedulerOption, WorkersOption

FilesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        readable=False,
        help="Papers or folders of them: PDF, JATS, TEI, LaTeX, Markdown, HTML or text.",
    ),
]
SnapshotOption = Annotated[
    str | None,
    typer.Option(
        "--snapshot", metavar="SNAPSHOT", help="Use its newest model. Default: starter@latest."
    ),
]
ModelOption = Annotated[
    str | None, typer.Option("--model", metavar="MODEL", help="A model made by `cuebook train`.")
]
MarkdownFlag = Annotated[bool, typer.Option("--markdown", help="Print Markdown.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
VerboseFlag = Annotated[bool, typer.Option("--verbose", help="List all that the readers left out.")]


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

    _check_one_form(as_json, markdown, csv)
    # Or `--html *.pdf` would write over the first paper.
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter(f"--html takes the page to write, ending in .html, not {html}")
    if html:
        refuse_store(context, html)
    model = chosen_model(context, ref, name)
    job = partial(extract, sentences=sentences or DEFAULT_SENTENCES, model=model)
    options = ReadOptions(model.snapshot.language, encoding=encoding)
    batch = summarise_files(paths, job, options, format, workers, scheduler)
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


@app.command(
    "abstract",
    epilog=example(
        "cuebook abstract paper.pdf --words 100 --reader novice",
        "cuebook abstract papers/ --role purpose,result --csv > overview.csv",
    ),
)
def abstract_papers(
    context: typer.Context,
    paths: FilesArgument,
    words: Annotated[
        int | None,
        typer.Option("--words", metavar="N", min=1, help="At most so many words. Default: 150."),
    ] = None,
    sentences: Annotated[
        int | None,
        typer.Option("--sentences", metavar="N", min=1, help="At most so many sentences."),
    ] = None,
    reader: Annotated[
        Literal["novice", "expert"] | None,
        typer.Option("--reader", help="A novice is given background, and an expert none."),
    ] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option(
            "--role", metavar="ROLE", help="Only this role; or several with commas, in that order."
        ),
    ] = None,
    ref: SnapshotOption = None,
    name: ModelOption = None,
    as_json: JsonFlag = False,
    markdown: MarkdownFlag = False,
    csv: CsvFlag = False,
    format: FormatOption = None,
    encoding: EncodingOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    verbose: VerboseFlag = False,
) -> None:
    """Fill a template of roles with a paper's sentences, to a length.

    Several papers give one table of papers by role.
    """
    from cuebook.classifier.summaries.abstracts import abstract, template
    from cuebook.cli.render import extracts as formats
    from cuebook.corpus.readers.formats import ReadOptions

    _check_one_form(as_json, markdown, csv)
    model = chosen_model(context, ref, name)
    chosen = [role for listed in roles for role in listed.split(",")] if roles else None
    slots = template(model.roles if model.role_step else (), reader, chosen)
    job = partial(
        abstract, words=words, sentences=sentences, reader=reader, roles=chosen, model=model
    )
    options = ReadOptions(model.snapshot.language, encoding=encoding)
    batch = summarise_files(paths, job, options, format, workers, scheduler)
    if as_json:
        print_json([formats.extract_json(*each) for each in batch.extracts])
    elif markdown:
        formats.print_abstracts_markdown(batch.extracts, slots)
    elif csv:
        formats.print_abstracts_csv(batch.extracts, slots)
    else:
        formats.print_abstracts(batch.extracts, slots)
    for path, made in batch.extracts:
        if not made.sentences:
            warn(f"{path}: no sentence of these roles fits this length; allow more of either")
    tell_batch(batch, verbose)


def _check_one_form(*flags: bool) -> None:
    if sum(flags) > 1:
        raise typer.BadParameter("--json, --markdown and --csv exclude each other; give one")

"""`cuebook corpus check`, `export` and `fetch`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import reading, refuse_store, tell_next
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.output import print_json, print_table, progress_bar, say, tell
from cuebook.workflows.results import counted

_SHOWN_PER_CODE = 12


@corpus_app.command("check", epilog=example("cuebook corpus check papers --strict"))
def check(
    context: typer.Context,
    name: CorpusArgument,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on advice too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Report rare labels, labels that look alike, duplicates and damaged text."""
    from cuebook.corpus.checks import check_corpus
    from cuebook.lexicon.store.corpora import load_corpus

    with reading(context) as db:
        corpus = load_corpus(db, name)
    findings = check_corpus(corpus)
    if as_json:
        print_json([asdict(finding) for finding in findings])
    elif findings:
        rows = []
        for code in dict.fromkeys(finding.code for finding in findings):
            alike = [finding for finding in findings if finding.code == code]
            for finding in alike[:_SHOWN_PER_CODE]:
                names = ", ".join(finding.documents[:3]) + ", ..." * (len(finding.documents) > 3)
                rows.append((finding.level, code, finding.message, names))
            if rest := alike[_SHOWN_PER_CODE:]:
                rows.append((rest[0].level, code, f"{len(rest):,} more; --json lists all", ""))
        print_table(("Level", "Code", "Finding", "Documents"), rows)
    else:
        say(f"No problems in {counted(len(corpus.documents), 'document')}.")
    if any(strict or finding.level == "fault" for finding in findings):
        raise typer.Exit(1)


@corpus_app.command("export", epilog=example("cuebook corpus export papers papers.jsonl"))
def export(
    context: typer.Context,
    name: CorpusArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .jsonl, .csv, .tsv or .xlsx file, or -.")
    ],
    split: Annotated[
        Literal["train", "test"] | None, typer.Option("--split", help="Only this split.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a corpus as JSON Lines, which loses nothing, or as a table of sentences."""
    from cuebook.corpus.exporting import TABLES, export_corpus
    from cuebook.corpus.readers.labelled.native import corpus_lines
    from cuebook.lexicon.store.corpora import load_corpus

    if as_json and str(file) == "-":
        raise typer.BadParameter("standard output already holds the corpus", param_hint="--json")
    with reading(context) as db:
        corpus = load_corpus(db, name)
    if split:
        corpus = corpus.with_documents(d for d in corpus.documents if d.split == split)
    if str(file) == "-":
        for line in corpus_lines(corpus):
            # As bytes, since the format is UTF-8 whatever the terminal's encoding.
            typer.echo(line.encode())
        return
    refuse_store(context, file)
    export_corpus(corpus, file)
    if file.suffix.lower() in TABLES:
        tell("A table has no abstracts, alignments, marks or scheme; .jsonl keeps everything.")
    documents, sentences = len(corpus.documents), sum(len(d.sentences) for d in corpus.documents)
    if as_json:
        print_json({"file": str(file), "documents": documents, "sentences": sentences})
    else:
        say(f"Wrote {counted(documents, 'document')}, {counted(sentences, 'sentence')} to {file}.")


@corpus_app.command("fetch", epilog=example("cuebook corpus fetch az", "cuebook run az"))
def fetch(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="az|csabstruct", help="A public corpus.")],
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="By default, the corpus's name.")
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option("--mirror", metavar="URL", help="A server of OWNER/REPO/COMMIT/PATH."),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option("--timeout", metavar="SECONDS", min=0.1, max=3600, help="Longest silence."),
    ] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Download a public corpus from its pinned commit on GitHub, and verify its checksums."""
    from cuebook.corpus.fetching import GITHUB, fetch_corpus, public_corpus

    corpus = public_corpus(name)
    folder = folder or Path(corpus.name)
    with progress_bar() as progress:
        downloaded = fetch_corpus(corpus, folder, mirror or GITHUB, timeout, progress)
    if as_json:
        counts = {"files": len(corpus.files), "downloaded": downloaded}
        print_json({**asdict(corpus), "folder": str(folder), **counts})
        return
    say(corpus.notice)
    say(f"{counted(len(corpus.files), 'file')} verified in {folder}, {downloaded:,} downloaded.")
    tell_next(context, f"corpus add {corpus.name} {shlex.quote(str(folder))}")

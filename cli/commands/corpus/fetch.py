"""`cuebook corpus fetch`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import tell_next
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.output import print_json, progress_bar, say
from cuebook.workflows.results import counted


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
        downloaded = fetch_corpus(
            corpus, folder, mirror=mirror or GITHUB, timeout=timeout, progress=progress
        )
    if as_json:
        counts = {"files": len(corpus.files), "downloaded": downloaded}
        print_json({**asdict(corpus), "folder": str(folder), **counts})
        return
    say(corpus.notice)
    say(f"{counted(len(corpus.files), 'file')} verified in {folder}, {downloaded:,} downloaded.")
    tell_next(context, f"corpus add {corpus.name} {shlex.quote(str(folder))}")

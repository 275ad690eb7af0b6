"""How a command reaches its training documents, and the workers that count them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.context import reading
from cuebook.cli.options.reading import tell_import
from cuebook.cli.render.output import counted, progress_bar, tell
from cuebook.corpus.errors import NotFoundError

if TYPE_CHECKING:
    from cuebook.acquisition.shards.source import Source
    from cuebook.acquisition.shards.writer import Sharded
    from cuebook.acquisition.workers.pool import Workers

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="CORPUS",
        help="A corpus in the store, a folder made by `corpus shard`, or a folder of files.",
    ),
]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=1024, help="Work on N local processes."),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at ADDRESS."),
]


def chosen_workers(count: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    """The workers that `--workers` or `--scheduler` asks for, or else this process."""
    from cuebook.acquisition.workers.pool import open_workers

    if count is not None and scheduler is not None:
        raise typer.BadParameter("--workers and --scheduler exclude each other; give one")
    return open_workers(count, scheduler)


@contextmanager
def training_source(
    context: typer.Context,
    corpus: str,
    count: int | None,
    scheduler: str | None,
    with_seen: bool = True,
) -> Iterator[Source]:
    """The training split of what CORPUS names. A corpus in the store comes before a path."""
    from tempfile import TemporaryDirectory

    from cuebook.acquisition.shards.source import Source
    from cuebook.acquisition.workers.pool import THIS_PROCESS
    from cuebook.lexicon.store.corpora import corpus_fingerprints, load_corpus

    choice, path, stored = chosen_workers(count, scheduler), Path(corpus), None
    try:
        with reading(context) as db:
            stored = load_corpus(db, corpus, "train")
            seen = corpus_fingerprints(db, corpus, "train")
    except NotFoundError:
        if not os.access(corpus, os.F_OK):
            raise
    with ExitStack() as stack:

        def scratch() -> Path:
            # Other machines do not see this one's temporary files.
            place = TemporaryDirectory(prefix=".cuebook-", dir="." if scheduler else None)
            return Path(stack.enter_context(place), "shards")

        workers = stack.enter_context(choice)
        if stored is not None and workers is THIS_PROCESS:
            source = Source.of(stored, seen)
        else:
            from cuebook.acquisition.shards.folder import MANIFEST, ShardFolder
            from cuebook.acquisition.shards.writer import shard_corpus, shard_files

            if stored is not None:
                folder = shard_corpus(scratch(), stored, seen, workers)
            elif (path / MANIFEST).exists():
                folder = ShardFolder.read(path)
            else:
                with progress_bar() as progress:
                    name = path.resolve().name
                    made = shard_files(
                        scratch(), [path], name=name, workers=workers, progress=progress
                    )
                tell_import(made.imported)
                tell(f"note: read {corpus} without importing it: {shard_headline(made)}")
                folder = made.folder
            source = folder.source(workers, with_seen)
            source = replace(source, path=path.resolve()) if stored is None else source
        # The text is no longer needed, and can be most of the memory.
        del stored
        yield source


def shard_headline(made: Sharded) -> str:
    files = made.folder.files
    return (
        f"{counted(sum(file.documents for file in files), 'training document')} "
        f"({made.held_out:,} held out), "
        f"{counted(sum(file.sentences for file in files), 'sentence')} and "
        f"{counted(sum(file.tokens for file in files), 'token')}"
    )

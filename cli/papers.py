"""Users' papers, many at once: which model judges them, and going on past a bad file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from cuebook.cli.context import reading, resolve_snapshot
from cuebook.cli.render.output import progress_bar, tell
from cuebook.cli.sources import chosen_workers
from cuebook.cli.trained import named_model, newest_model
from cuebook.corpus.errors import InputError, NotFoundError
from cuebook.corpus.io.files import is_pipe
from cuebook.corpus.io.repairs import Repairs

if TYPE_CHECKING:
    from cuebook.classifier.model import Model
    from cuebook.classifier.summaries.extracts import Extract
    from cuebook.corpus.documents import Document
    from cuebook.corpus.readers.detection import Found
    from cuebook.corpus.readers.formats import ReadOptions


@dataclass
class Batch:
    """What came of some files: an extract for each paper, and a message for each failure."""

    extracts: list[tuple[Path, Extract]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    repairs: Repairs = field(default_factory=Repairs)

    def add(self, other: Batch) -> None:
        self.extracts += other.extracts
        self.errors += other.errors
        self.repairs.add(other.repairs)


def summarise_files(
    paths: Sequence[Path],
    summarise: Callable[[Document], Extract],
    options: ReadOptions,
    format: str | None,
    count: int | None,
    scheduler: str | None,
) -> Batch:
    """In the order in which the paths are given, and within a folder by name."""
    from cuebook.corpus.readers.detection import find_files, format_named

    if format:
        format_named(format)
    if (count or scheduler) and any(map(is_pipe, paths)):
        raise typer.BadParameter("workers cannot read standard input or a pipe; save it as a file")
    batch, files = Batch(), dict[Path, "Found"]()
    for path in paths:
        try:
            for found in find_files([path.absolute() if scheduler else path], batch.repairs):
                files.setdefault(found.path.resolve(), found)
        except InputError as error:
            batch.errors.append(str(error))
    job = partial(_summarise_file, summarise, options, format)
    with chosen_workers(count, scheduler) as workers, progress_bar() as progress:
        for done, outcome in enumerate(workers.map(job, list(files.values())), 1):
            progress("reading", done, len(files))
            batch.add(outcome)
    if not batch.extracts and not batch.errors:
        batch.errors.append(f"there are no papers in {', '.join(map(str, paths[:3]))}")
    return batch


def _summarise_file(
    summarise: Callable[[Document], Extract], options: ReadOptions, format: str | None, found: Found
) -> Batch:
    from cuebook.corpus.io.tables import MissingColumnError
    from cuebook.corpus.readers.detection import detect_format, read_file

    batch, path = Batch(), found.path
    try:
        if not found.named and not format and not detect_format(path, options.encoding):
            batch.repairs.note("file of no known format skipped", path)
            return batch
        documents = read_file(path, options, batch.repairs, format)
        with_text = [document for document in documents if document.sentences]
        batch.repairs.note("abstract without a text skipped", path, len(documents) - len(with_text))
        if not with_text:
            raise InputError(f"{path}: holds no running text to read")
        batch.extracts += [(path, summarise(document)) for document in with_text]
    except InputError as error:
        if isinstance(error, MissingColumnError) and not found.named:
            batch.repairs.note("table without a text column skipped", path)
        else:
            batch.errors.append(str(error))
    except OSError as error:
        batch.errors.append(f"{path}: cannot be read: {error.strerror or error}")
    return batch


def tell_batch(batch: Batch, verbose: bool) -> None:
    """Say what was left out, and exit with status 1 if a file failed.

    Readers leave out captions and the like from every paper, so those share one line.
    """
    from cuebook.corpus.readers.papers.section_words import ROUTINE

    counts = batch.repairs.counts
    routine = {} if verbose else {kind: counts[kind] for kind in counts if kind in ROUTINE}
    for line in batch.repairs.lines():
        if line.partition(": ")[0] not in routine:
            tell(f"repaired or skipped: {line}")
    if routine:
        total = sum(routine.values())
        tell(f"note: {total:,} captions, notes and the like left out or mended; see --verbose")
    for error in batch.errors:
        tell(f"error: {error}")
    if batch.errors:
        raise typer.Exit(1)


def chosen_model(context: typer.Context, ref: str | None, name: str | None) -> Model:
    """The model named, or the snapshot's newest; with neither, the starter, without a store."""
    from cuebook.classifier.starter import adapted_starter, starter_model

    if name is not None:
        with reading(context) as db:
            wanted = None if ref is None else resolve_snapshot(context, ref, db)
            return named_model(context, db, name, wanted).model
    if ref is None:
        return starter_model()
    snapshot = resolve_snapshot(context, ref)
    with suppress(NotFoundError), reading(context) as db:
        if trained := newest_model(db, snapshot):
            return trained.model
    if snapshot.hash == starter_model().snapshot.hash:
        return starter_model()
    model = adapted_starter(snapshot)
    tell(f"note: {snapshot.ref} has no model yet, so its phrases act through the starter model")
    return model

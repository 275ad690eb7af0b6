"""Summarising many papers at once, and going on past a file that cannot be read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cuebook.acquisition.workers.pool import open_workers
from cuebook.classifier.summaries.extracts import Extract
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import MissingColumnError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.readers.detection import (
    Found,
    detect_format,
    find_files,
    format_named,
    read_file,
)
from cuebook.corpus.readers.formats import ReadOptions


@dataclass
class Batch:
    """What came of some files: an extract for each paper, and a message for each failure."""

    extracts: list[tuple[Path, Extract]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    repairs: Repairs = field(default_factory=Repairs)

    @property
    def caveats(self) -> tuple[str, ...]:
        """Each of the extracts' caveats once, after the first file that it holds for."""
        paths: dict[str, list[Path]] = {}
        for path, extract in self.extracts:
            for caveat in extract.caveats:
                paths.setdefault(caveat, []).append(path)
        return tuple(
            f"{first}{f' (and {len(others):,} more)' if others else ''}: {caveat}"
            for caveat, (first, *others) in paths.items()
        )

    def add(self, other: Batch) -> None:
        self.extracts += other.extracts
        self.errors += other.errors
        self.repairs.add(other.repairs)


def summarise_files(
    paths: Sequence[Path],
    summarise: Callable[[Document], Extract],
    *,
    options: ReadOptions,
    format: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Batch:
    """Summarise each paper, in the order of `paths`, and within a folder by name."""

    if format:
        format_named(format)
    batch, files = Batch(), dict[Path, Found]()
    for path in paths:
        try:
            for found in find_files([path.absolute() if scheduler else path], batch.repairs):
                files.setdefault(found.path.resolve(), found)
        except InputError as error:
            batch.errors.append(str(error))
    job = partial(_summarise_file, summarise, options, format)
    with open_workers(workers, scheduler) as pool:
        for done, outcome in enumerate(pool.map(job, list(files.values())), 1):
            progress("reading", done, len(files))
            batch.add(outcome)
    if not batch.extracts and not batch.errors:
        batch.errors.append(f"there are no papers in {', '.join(map(str, paths[:3]))}")
    return batch


def _summarise_file(
    summarise: Callable[[Document], Extract], options: ReadOptions, format: str | None, found: Found
) -> Batch:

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

"""Running a job over many documents in batches, and going on past a file that cannot be read.

`classify`, `extract`, `abstract` and `match` all read through `process`. Batches depend on the
inputs alone, so the number of workers has no effect on the results.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from cuebook.acquisition.shards.folder import MANIFEST
from cuebook.acquisition.workers.pool import open_workers
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import has_suffix, is_pipe, read_bytes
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

T = TypeVar("T")

# Small documents go to the model together, since each call has a fixed cost.
_BATCH_SENTENCES = 4000
# A worker reads so many bytes of files at a time. A larger file may hold a whole corpus, so it is
# read beforehand and its documents are shared out.
_BATCH_BYTES = 2**19
# Batches that are held for each worker at a time.
_WINDOW = 16
# Readers remark on these for the sake of training. Documents to classify need no labels.
_ABOUT_LABELS = ("document without labels", "table without a label column (see --label-column)")


class Sourced(NamedTuple):
    """A document and where it comes from: a file, a stored corpus, or nowhere."""

    source: str
    document: Document


@dataclass
class Report:
    """What went wrong or gave cause for doubt while some documents were processed."""

    documents: int = 0
    errors: list[str] = field(default_factory=list)
    repairs: Repairs = field(default_factory=Repairs)
    # For each kind of caveat: its first instance, with the source, and how many there were.
    _caveats: dict[str, tuple[str, str, int]] = field(default_factory=dict)

    @property
    def caveats(self) -> tuple[str, ...]:
        """Each kind of caveat once, after the first document that it holds for."""
        return tuple(
            f"{source}{f' (and {count - 1:,} more)' if count > 1 else ''}: {caveat}"
            for source, caveat, count in self._caveats.values()
        )

    def note_caveat(self, source: str, caveat: str, count: int = 1) -> None:
        # One that gives figures differs from document to document in all but its last clause.
        kind = caveat.rpartition("; ")[2] if any(map(str.isdigit, caveat)) else caveat
        first, wording, before = self._caveats.get(kind, (source, caveat, 0))
        self._caveats[kind] = first, wording, before + count

    def add(self, later: Report) -> None:
        self.documents += later.documents
        self.errors += later.errors
        self.repairs.add(later.repairs.without(_ABOUT_LABELS))
        for instance in later._caveats.values():
            self.note_caveat(*instance)


# A job gives a result for each document of a batch. Workers must be able to unpickle it.
Job = Callable[[Sequence[Sourced], Report], Iterable[T]]
Reader = Callable[[Path, ReadOptions, Repairs, str | None], list[Document]]


def unchanged(result: T) -> T:
    """The last step of a job whose results are wanted as they are."""
    return result


@dataclass(frozen=True)
class Reading:
    """How files are read. With `abstracts`, a document with only an abstract has it as its body."""

    options: ReadOptions
    format: str | None = None
    abstracts: bool = False
    reader: Reader = read_file

    def usable(self, source: str, documents: Iterable[Document], report: Report) -> list[Sourced]:
        """Those of the documents that have sentences to work on."""
        kept = []
        for document in documents:
            if not document.sentences and self.abstracts:
                body = tuple(replace(each, section=None) for each in document.abstract)
                document = Document(document.name, body, document.title)
            elif document.abstract and self.abstracts:
                report.repairs.note("abstract of a full paper left out", source)
            if document.sentences:
                kept.append(Sourced(source, document))
            else:
                kind = "abstract without a text" if document.abstract else "empty document"
                report.repairs.note(f"{kind} skipped", source)
        return kept

    def read(self, found: Found, report: Report) -> list[Sourced]:
        """The documents of a file. If it cannot be read, `report` is told why."""
        path, options, repairs = found.path, self.options, report.repairs
        try:
            if not found.named and not self.format and not detect_format(path, options.encoding):
                repairs.note("file of no known format skipped", path)
                return []
            documents = self._piped(path, repairs) if is_pipe(path) else self._file(path, repairs)
            if usable := self.usable(str(path), documents, report):
                return usable
            raise InputError(f"{path}: holds no running text to read")
        except InputError as error:
            if isinstance(error, MissingColumnError) and not found.named:
                repairs.note("table without a text column skipped", path)
            else:
                report.errors.append(str(error))
        except OSError as error:
            report.errors.append(f"{path}: cannot be read: {error.strerror or error}")
        return []

    def _file(self, path: Path, repairs: Repairs) -> list[Document]:
        return self.reader(path, self.options, repairs, self.format)

    def _piped(self, pipe: Path, repairs: Repairs) -> list[Document]:
        """What a pipe holds is saved first, so that its format can be told as a file's is."""
        with TemporaryDirectory() as folder:
            copy, noted = Path(folder, pipe.name), Repairs()
            copy.write_bytes(read_bytes(pipe))
            try:
                documents = self._file(copy, noted)
            except InputError as error:
                raise InputError(str(error).replace(str(copy), str(pipe))) from None
        for kind, count in noted.counts.items():
            repairs.note(kind, noted.places[kind].replace(str(copy), str(pipe)), count)
        return documents


def process(
    inputs: Iterable[Path | Sourced],
    job: Job[T],
    *,
    reading: Reading,
    report: Report,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Iterator[T]:
    """The job's result for each document, in the order of `inputs`, and within a folder by name.

    Results come as they are ready, and only a few batches are in memory at a time.
    """
    if reading.format:
        format_named(reading.format)
    items = _expanded(inputs, report, absolute=bool(scheduler), progress=progress)
    batches = _batches(items, reading)
    work = partial(_work, job, reading)
    with open_workers(workers, scheduler) as pool:
        size = 1 if pool.count == 1 and not scheduler else _WINDOW * pool.count
        while window := list(islice(batches, size)):
            for results, outcome in pool.map(work, window):
                report.add(outcome)
                yield from results


def _expanded(
    inputs: Iterable[Path | Sourced], report: Report, *, absolute: bool, progress: Progress
) -> Iterator[Found | Sourced]:
    """The inputs, with each file once and folders replaced by their files."""
    given: set[str] = set()
    done = total = 0
    for each in inputs:
        found: Sequence[Found | Sourced] = []
        try:
            found = _files(each, report, absolute) if isinstance(each, Path) else [each]
        except InputError as error:
            report.errors.append(str(error))
        total += len(found)
        for item in found:
            progress("reading", done := done + 1, total)
            if isinstance(item, Sourced):
                yield item
            elif (resolved := str(item.path.resolve())) not in given:
                given.add(resolved)
                yield item


def _files(path: Path, report: Report, absolute: bool) -> list[Found]:
    if path.is_dir() and (path / MANIFEST).exists():
        raise InputError(
            f"{path}: this is a folder of shards, which hold tokens but not the sentences' text, "
            "titles or headers; give the files that it was made from"
        )
    return find_files([path.absolute() if absolute else path], report.repairs)


# A batch holds files to read, documents, and the reports on files that were read beforehand.
_Item = Found | Sourced | Report


def _batches(items: Iterable[Found | Sourced], reading: Reading) -> Iterator[list[_Item]]:
    batch: list[_Item] = []
    filled = 0.0
    for item, share in (part for each in items for part in _weighed(each, reading)):
        batch.append(item)
        if (filled := filled + share) >= 1:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _weighed(item: Found | Sourced, reading: Reading) -> Iterator[tuple[_Item, float]]:
    """What goes into batches for a file or document, and the share of a batch that each takes."""
    report = Report()
    if isinstance(item, Sourced):
        documents = reading.usable(item.source, [item.document], report)
    else:
        size = 0
        with suppress(OSError):  # Reading it says what is wrong.
            size = item.path.stat().st_size
        # These are large for their pictures, and hold one document.
        is_small = size < _BATCH_BYTES or has_suffix(item.path, ".pdf", ".docx")
        if is_small and not is_pipe(item.path):
            yield item, size / _BATCH_BYTES
            return
        documents = reading.read(item, report)
    if report != Report():
        yield report, 0
    for each in documents:
        yield each, len(each.document.sentences) / _BATCH_SENTENCES


def _work(job: Job[T], reading: Reading, batch: Sequence[_Item]) -> tuple[list[T], Report]:
    report, documents = Report(), list[Sourced]()
    for item in batch:
        if isinstance(item, Report):
            report.add(item)
        else:
            documents += reading.read(item, report) if isinstance(item, Found) else [item]
    report.documents += len(documents)
    return list(job(documents, report)) if documents else [], report

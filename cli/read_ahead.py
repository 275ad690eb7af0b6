"""Reading one PDF in a second process, while this one loads its libraries and its model.

The two take about as long, and together they are nearly all of a command on one paper.
"""

from __future__ import annotations

import os
import pickle
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NoReturn

from cuebook.corpus.cores import WORKERS_VARIABLE
from cuebook.corpus.io.repairs import Repairs

if TYPE_CHECKING:
    from cuebook.corpus.documents import Document
    from cuebook.corpus.readers.formats import ReadOptions


class ReadAhead:
    """A reader that takes the second process's answer, if that was given the same arguments.

    Otherwise it reads the file itself, and so it is here that any error is raised.
    """

    def __init__(self, answer: BinaryIO) -> None:
        self._answer = answer

    def __call__(
        self, path: Path, options: ReadOptions, repairs: Repairs, format: str | None
    ) -> list[Document]:
        from cuebook.corpus.readers.detection import read_file

        with suppress(EOFError, pickle.UnpicklingError):
            arguments, documents, noted = pickle.load(self._answer)
            if arguments == (path, options, format):
                repairs.add(noted)
                return list(documents)
        return read_file(path, options, repairs, format)


@contextmanager
def reading_ahead(paths: Sequence[Path]) -> Iterator[ReadAhead | None]:
    """Start on `paths` if they are one PDF, and there is a core to spare and loading to do."""
    # Forking is safe on Linux, and before NumPy has started its threads.
    if sys.platform != "linux" or "numpy" in sys.modules or not _is_worthwhile(paths):
        yield None
        return
    receiving, sending = os.pipe()
    if not (child := os.fork()):
        os.close(receiving)
        _read(paths[0], sending)
    os.close(sending)
    try:
        with os.fdopen(receiving, "rb") as answer:
            yield ReadAhead(answer)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _is_worthwhile(paths: Sequence[Path]) -> bool:
    if len(paths) != 1 or paths[0].suffix.lower() != ".pdf" or not paths[0].is_file():
        return False
    # `core_count` would take much of the time that is saved.
    return os.environ.get(WORKERS_VARIABLE, "").strip() != "1" and len(os.sched_getaffinity(0)) > 1


def _read(path: Path, pipe: int) -> NoReturn:
    try:
        from cuebook.corpus.readers.detection import read_file
        from cuebook.corpus.readers.formats import ReadOptions

        documents = read_file(path, ReadOptions(), repairs := Repairs())
        with os.fdopen(pipe, "wb") as answer:
            pickle.dump(((path, ReadOptions(), None), documents, repairs), answer)
    finally:
        os._exit(0)

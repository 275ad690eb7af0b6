"""Starting local processes unasked, where that is allowed and saves time.

Commands allow it. A program that uses the library stays in one process, because a worker would run
a script that has no main guard again.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from itertools import accumulate
from pathlib import Path

from cuebook.acquisition.workers.pool import Item, Result, Workers, open_workers
from cuebook.corpus.cores import core_count

# Acquiring and training each get through about this many sentences a second.
_SENTENCES_A_SECOND = 15_000
# Acquiring takes at least this long, and starting workers about this long.
_ACQUIRING_SECONDS, _STARTING_SECONDS = 0.4, 1.5
# Each worker has a copy of the documents. Together they hold at most this many sentences.
_MOST_SENTENCES = 2_000_000
# Files or shards of this size, about four million tokens, repay the start of workers.
_LEAST_BYTES = 24 * 2**20

_allowed = ContextVar("processes_allowed", default=False)


@contextmanager
def processes_allowed() -> Iterator[None]:
    """Let jobs within this block start processes that nobody asked for."""
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def may_start_processes() -> bool:
    return _allowed.get()


def open_workers_for(
    paths: Iterable[Path], count: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    """As `open_workers`. If the user names none, large files and folders get all the cores."""
    if count is None and scheduler is None and may_start_processes():
        is_large = any(size >= _LEAST_BYTES for size in accumulate(_file_sizes(paths)))
        count = core_count() if is_large else 1
    return open_workers(count, scheduler)


def _file_sizes(paths: Iterable[Path]) -> Iterator[int]:
    for path in paths:
        inside = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        for file in inside if os.path.isdir(path) else [path]:  # noqa: PTH112
            with suppress(OSError):  # Reading it says what is wrong.
                yield file.stat().st_size


def spread(
    job: Callable[[Item], Result], items: Sequence[Item], *, sentences: int, acquires: bool = False
) -> Iterator[Result]:
    """The result of `job` for each item, in order.

    The job trains a model on about so many `sentences`, and perhaps `acquires` its lexicon first.
    """
    seconds = sentences / _SENTENCES_A_SECOND
    seconds += (seconds + _ACQUIRING_SECONDS) * acquires
    count = 1
    if may_start_processes() and seconds * (len(items) // 2) > _STARTING_SECONDS:
        count = min(core_count(), len(items), max(_MOST_SENTENCES // max(sentences, 1), 1))
    with open_workers(count) as workers:
        yield from workers.map(job, items)

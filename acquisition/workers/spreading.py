"""Spreading folds and versions over local processes, where that is allowed and saves time.

Commands allow it. A program that uses the library stays in one process, because a worker would run
a script that has no main guard again.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from cuebook.acquisition.workers.pool import Item, Result, open_workers
from cuebook.corpus.cores import core_count

# Acquiring and training each get through about this many sentences a second.
_SENTENCES_A_SECOND = 15_000
# Acquiring takes at least this long, and starting workers about this long.
_ACQUIRING_SECONDS, _STARTING_SECONDS = 0.4, 1.5
# Each worker has a copy of the documents. Together they hold at most this many sentences.
_MOST_SENTENCES = 2_000_000

_allowed = ContextVar("processes_allowed", default=False)


@contextmanager
def processes_allowed() -> Iterator[None]:
    """Let `spread` start processes within this block."""
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def spread(
    job: Callable[[Item], Result], items: Sequence[Item], *, sentences: int, acquires: bool = False
) -> Iterator[Result]:
    """The result of `job` for each item, in order.

    The job trains a model on about so many `sentences`, and perhaps `acquires` its lexicon first.
    """
    seconds = sentences / _SENTENCES_A_SECOND
    seconds += (seconds + _ACQUIRING_SECONDS) * acquires
    count = 1
    if _allowed.get() and seconds * (len(items) // 2) > _STARTING_SECONDS:
        count = min(core_count(), len(items), max(_MOST_SENTENCES // max(sentences, 1), 1))
    with open_workers(count) as workers:
        yield from workers.map(job, items)

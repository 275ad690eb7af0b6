"""How many cores a job may use, and threads to use them."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from cuebook.corpus.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS_VARIABLE = "CUEBOOK_WORKERS"

_blas_lock, _blas_limits, _blas_users = threading.Lock(), ExitStack(), 0


def core_count() -> int:
    """The number in `CUEBOOK_WORKERS`, or else the cores that this process is allowed."""
    given = os.environ.get(WORKERS_VARIABLE, "").strip()
    if not given:
        return _allowed_cores()
    if not given.isdecimal() or int(given) < 1:
        raise InputError(f"{WORKERS_VARIABLE} must be a whole number of at least 1, not {given!r}")
    return int(given)


def threaded(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The result of `job` for each item, in order. The first error in that order is raised.

    Threads only help jobs that spend their time in NumPy or SciPy, which release the interpreter.
    """
    threads = min(core_count(), len(items)) if len(items) > 1 else 1
    if threads == 1:
        return [job(item) for item in items]
    # Unlike an executor's threads, these do not make Ctrl-C wait for the running jobs.
    from multiprocessing.pool import ThreadPool

    with ThreadPool(threads) as pool:
        return list(pool.imap(job, items))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep linear algebra to one thread, since more would change the last digits of its sums.

    The limit is for the whole process, so it is lifted only when the last thread leaves the block.
    """
    from threadpoolctl import threadpool_limits

    global _blas_users
    with _blas_lock:
        _blas_limits.enter_context(threadpool_limits(1))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limits.close()


@cache
def _allowed_cores() -> int:
    # Unlike os.cpu_count, this respects CPU affinity and a container's quota.
    from joblib import cpu_count

    return int(cpu_count())

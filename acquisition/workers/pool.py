"""Where jobs run: in this process, on local processes, or on a Dask cluster.

A job is a module-level function, or a `partial` of one. It may be run again if its worker dies, so
it must do no harm the second time.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from cuebook.corpus.errors import CuebookError, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Results wait their turn in the client's memory, so workers get only this many items ahead each.
ITEMS_AHEAD = 3


class WorkerError(CuebookError):
    """Workers that cannot be reached, cannot do the job, or keep dying."""


class Workers(Protocol):
    """Where counting jobs run. `open_workers` gives one."""

    @property
    def count(self) -> int:
        """How many items are worked on at once."""

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The result of `job` for each item, in order. The first error in that order is raised.

        Items are taken only a few ahead of the results.
        """

    def check_shared(self, path: Path) -> None:
        """Raise `WorkerError` unless every worker has this absolute path."""


class ThisProcess:
    """No workers: jobs run where they are asked for."""

    count = 1

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        return map(job, items)

    def check_shared(self, path: Path) -> None:
        pass


THIS_PROCESS = ThisProcess()


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Start workers for `shard_files` or `ShardFolder.source`, for use in a `with` block.

    They are `count` local processes, or the Dask cluster at the address `scheduler`. With neither,
    jobs run in this process. The results are the same in every case.
    """
    if scheduler is not None and count is not None:
        raise InputError("--workers and --scheduler exclude each other; give one")
    if count is not None and count < 1:
        raise InputError(f"--workers must be at least 1, not {count}")
    if scheduler is not None:
        try:
            from cuebook.acquisition.workers.dask import DaskWorkers
        except ImportError as error:
            raise WorkerError(
                f"--scheduler needs Dask ({error}); install it with `pip install 'cuebook[dask]'`"
            ) from None
        with closing(DaskWorkers(scheduler)) as cluster:
            yield cluster
    elif count is not None and count > 1:
        from cuebook.acquisition.workers.local import LocalWorkers

        with closing(LocalWorkers(count)) as processes:
            yield processes
    else:
        yield THIS_PROCESS

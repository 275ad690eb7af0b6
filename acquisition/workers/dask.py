"""Workers on a Dask cluster. Its scheduler runs a lost worker's tasks again on another."""

import gc
import os
import pickle
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.core import CommClosedError

from cuebook.acquisition.workers.pool import ITEMS_AHEAD, Item, Result, WorkerError
from cuebook.corpus.errors import CuebookError

CONNECT_SECONDS = 10.0
# How long a cluster may be without any worker, as while it starts or replaces one.
PATIENCE_SECONDS = 120.0
_POLL_SECONDS = 1.0
_VERSION = version("cuebook")
# Threads would multiply a worker's memory for little gain, and PDFium is not thread-safe.
_ONE_AT_A_TIME = threading.Lock()


class DaskWorkers:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            if not address.strip():
                raise ValueError("the address is empty")
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False, name="cuebook"
            )
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise WorkerError(
                f"no Dask scheduler answers at {address!r} ({error}); give the address that "
                "`dask scheduler` prints, such as tcp://head:8786"
            ) from None
        try:
            with self._explained():
                self.count = self._wait_for_a_worker()
                self._check_versions()
        except BaseException:
            self.close()
            raise

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        client = self._client
        # Older releases of Dask cannot subscript a future at run time.
        running: deque[distributed.Future[Any]] = deque()
        with self._explained():
            # As a task, the job is sent once, and unlike scattered data it outlives its worker.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                packed = client.submit(bytes, pickle.dumps(job), pure=False)
            for item in items:
                running.append(
                    client.submit(_run, packed, pickle.dumps(item), gc.get_threshold(), pure=False)
                )
                if len(running) >= ITEMS_AHEAD * self.count:
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())

    def check_shared(self, path: Path) -> None:
        with self._explained():
            seen = self._client.run(os.path.exists, str(path), on_error="ignore")
        if blind := sorted(worker for worker, exists in seen.items() if not exists):
            raise WorkerError(
                f"the Dask worker at {blind[0]} cannot see {path}; use a folder that every "
                "machine mounts at the same path"
            )

    def close(self) -> None:
        self._client.close()

    def _result(self, future: "distributed.Future[Any]") -> Any:
        while True:
            try:
                future.exception(timeout=_POLL_SECONDS)
                # The worker that holds a finished result may yet die before it is fetched.
                result, error = future.result(timeout=PATIENCE_SECONDS)
                break
            except TimeoutError:
                self.count = self._wait_for_a_worker()
        if error:
            raise error
        return result

    def _wait_for_a_worker(self) -> int:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (count := len(self._client.nthreads())):
            if time.monotonic() > deadline:
                raise WorkerError(
                    f"the Dask scheduler at {self._address} has had no worker for "
                    f"{PATIENCE_SECONDS:.0f} s; start some with `dask worker {self._address}`"
                )
            time.sleep(_POLL_SECONDS / 4)
        return count

    def _check_versions(self) -> None:
        """Another version may tokenise or count differently, and nothing would show it."""
        for worker, theirs in self._client.run(version, "cuebook", on_error="return").items():
            if isinstance(theirs, PackageNotFoundError | str) and theirs != _VERSION:
                has = f"Cuebook {theirs}" if isinstance(theirs, str) else "no Cuebook"
                raise WorkerError(
                    f"the Dask worker at {worker} has {has}; install Cuebook {_VERSION} on the "
                    "scheduler and on every worker"
                )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise WorkerError(
                "one piece of work killed several Dask workers in turn; if they ran out of "
                "memory, raise their --memory-limit"
            ) from None
        except (CancelledError, CommClosedError) as error:
            raise WorkerError(
                f"the Dask scheduler at {self._address} was lost ({error}); start it and repeat "
                "the command"
            ) from None


@lru_cache(maxsize=1)
def _unpacked(job: bytes) -> Any:
    """Kept from task to task, with whatever it has worked out for itself, such as a matcher."""
    return pickle.loads(job)


def _run(
    job: bytes, item: bytes, collecting: tuple[int, int, int]
) -> tuple[Any, CuebookError | None]:
    """An expected error is returned, or Dask would log it as a fault of the cluster."""
    with _ONE_AT_A_TIME:
        # Garbage is collected as seldom as in the client, but the worker may have other users.
        usual = gc.get_threshold()
        gc.set_threshold(*collecting)
        try:
            return _unpacked(job)(pickle.loads(item)), None
        except CuebookError as error:
            return None, error
        finally:
            gc.set_threshold(*usual)

"""Workers that are processes on this machine.

Each has a pipe of its own. The standard library's pools share one, so that a process killed for
want of memory loses every job in flight, or hangs the pool if it dies while writing.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from cuebook.acquisition.workers.pool import ITEMS_AHEAD, Item, Result, WorkerError
from cuebook.corpus.cores import WORKERS_VARIABLE

_ATTEMPTS = 3


class LocalWorkers:
    """Up to `count` processes, started when first needed and replaced when they die."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._started: list[_Worker] = []
        self._idle: list[_Worker] = []

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        packed, coming = pickle.dumps(job, pickle.HIGHEST_PROTOCOL), iter(items)
        # By index, the items that have been taken and whose results are yet to be given.
        held: dict[int, Item] = {}
        waiting, deaths = deque[int](), Counter[int]()
        busy: dict[Any, tuple[_Worker, int]] = {}
        answers: dict[int, tuple[Result, Exception | None]] = {}

        def hand_out(due: int) -> None:
            free = self.count - len(busy) - len(waiting)
            for item in islice(coming, min(free, ITEMS_AHEAD * self.count - len(held))):
                waiting.append(due + len(held))
                held[waiting[-1]] = item
            while len(self._idle) < len(waiting):
                self._started.append(_Worker())
                self._idle.append(self._started[-1])
            while waiting:
                worker, index = self._idle.pop(), waiting.popleft()
                busy[worker.pipe] = worker, index
                worker.begin(packed, held[index])

        def collect(worker: _Worker, index: int) -> None:
            try:
                answers[index] = worker.pipe.recv()
                self._idle.append(worker)
            except (EOFError, OSError):
                worker.stop()
                deaths[index] += 1
                if deaths[index] == _ATTEMPTS:
                    raise WorkerError(
                        f"a worker process died {_ATTEMPTS} times on one piece of work (exit code "
                        f"{worker.process.exitcode}); if memory ran out, use fewer --workers"
                    ) from None
                waiting.append(index)

        try:
            hand_out(due := 0)
            while held:
                # Even if the next answer is in, a worker that has finished gets more to do.
                for pipe in wait(list(busy), timeout=0 if due in answers else None):
                    collect(*busy.pop(pipe))
                hand_out(due)
                if due in answers:
                    result, error = answers.pop(due)
                    if error:
                        raise error
                    del held[due]
                    hand_out(due := due + 1)
                    yield result
        finally:
            for worker, _ in busy.values():
                worker.stop()

    def check_shared(self, path: Path) -> None:
        """Local processes see what this one sees."""

    def close(self) -> None:
        for worker in self._started:
            worker.stop()
        self._started.clear()
        self._idle.clear()


class _Worker:
    def __init__(self) -> None:
        # A fork would copy the client's memory, and the locks of its progress bar's thread.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(theirs, gc.get_threshold()), daemon=True
        )
        self.process.start()
        theirs.close()
        self._job: bytes | None = None

    def begin(self, job: bytes, item: object) -> None:
        # The death of a worker shows when its answer is read.
        with suppress(OSError):
            self.pipe.send((None if job is self._job else job, item))
        self._job = job

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, collecting: tuple[int, int, int]) -> None:
    gc.set_threshold(*collecting)
    # The other workers fill the other cores.
    os.environ[WORKERS_VARIABLE] = "1"
    # Ctrl-C reaches the whole process group, and it is for the client to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_client, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            packed, item = pipe.recv()
            try:
                if packed:
                    job = pickle.loads(packed)
                answer = job(item), None
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                pipe.send((None, error))
            else:
                pipe.send(answer)
                del answer


def _end_with_client() -> None:
    if client := multiprocessing.parent_process():
        client.join()
        os._exit(1)

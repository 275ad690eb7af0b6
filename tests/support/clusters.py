"""A real Dask cluster on loopback, and jobs that make its workers, or local ones, die."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from cuebook.corpus.errors import InputError

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    """`dask scheduler` and `dask worker` processes. No nanny revives a worker."""

    def __init__(self, folder):
        self._folder, self.workers = folder, []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", contact)
        self.address = wait_for(lambda: _address(contact))

    def have_workers(self, count):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        for _ in range(count - len(self.workers)):
            self.workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads=1"))
        with Client(self.address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == count)

    def stop(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, *arguments):
        # Workers import the jobs below, and have a working folder other than the client's.
        tests = str(Path(__file__).parent.parent)
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK],
                cwd=self._folder,
                env={**os.environ, "PYTHONPATH": tests, "TMPDIR": str(self._folder)},
                stdout=log,
                stderr=log,
            )


@contextmanager
def running_cluster(folder):
    pytest.importorskip("distributed")
    cluster = Cluster(folder)
    try:
        yield cluster
    finally:
        cluster.stop()


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def _address(contact):
    try:
        return json.loads(contact.read_text())["address"]
    except (OSError, ValueError):
        return None


@dataclass
class Mortal:
    """`workers`, of which one is killed in each of these rounds, after doing an item's work."""

    workers: object
    rounds: tuple
    graves: Path
    done: int = 0

    def __getattr__(self, name):
        return getattr(self.workers, name)

    def map(self, job, items):
        self.done += 1
        if self.done in self.rounds:
            job = partial(_die_once, job, self.graves / f"round-{self.done}")
        return self.workers.map(job, items)


def _die_once(job, grave, item):
    result = job(item)
    try:
        grave.touch(exist_ok=False)
    except FileExistsError:
        return result
    return die(item)


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def slow_when_even(number):
    time.sleep(0.05 * (number % 2 == 0))
    return number, os.getpid()


def refuse_from(first, number):
    if number >= first:
        time.sleep(0.2 * (number == first))
        raise InputError(f"item {number} is bad")
    return number


def announce_and_sleep(path):
    path.with_suffix(".part").write_text(str(os.getpid()))
    path.with_suffix(".part").rename(path)
    time.sleep(120)

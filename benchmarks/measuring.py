"""Timing a function or a command, each time in a fresh process, and the rows that report it."""

import hashlib
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

# Release 0.1.0.
BASELINE = "2ec1690"

# A command is started from a small process, because it inherits its parent's peak of memory.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True)
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([wall, used.ru_utime + used.ru_stime, used.ru_maxrss, done.stdout]))
"""
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10

# Seconds, seconds of CPU, megabytes and the answer.
_Run = tuple[float, float, float, Any]
# Prepares one run, and gives the arguments of the commands that are timed in it.
Lines = Callable[[], Sequence[Sequence[object]]]


class Cost(NamedTuple):
    """`megabytes` is the peak resident memory of the largest process, imports and input too."""

    seconds: float
    megabytes: float
    answer: Any
    runs: int


class Row(NamedTuple):
    job: str
    cost: Cost | None
    result: str = ""
    target: str = ""
    met: bool | None = None


@dataclass
class Clock:
    """Times the part of a job that counts. Only the first run is `answering`, to save time."""

    answering: bool
    cost: tuple[float, float, float] = (0, 0, 0)

    @contextmanager
    def running(self) -> Iterator[None]:
        wall, cpu = time.perf_counter(), time.process_time()
        yield
        self.cost = time.perf_counter() - wall, time.process_time() - cpu, _peak_megabytes()


@dataclass(frozen=True)
class Bench:
    """`corpora` holds the public corpora, and `scratch` what is made from them.

    A job is run `repeats` times, unless it takes `long_seconds` the first time. `baseline` is the
    commit to compare whole commands with. Commands import Cuebook from `code`, if that is given.
    """

    corpora: Path
    scratch: Path
    repeats: int
    long_seconds: float
    by_cpu: bool
    baseline: str = BASELINE
    code: Path | None = None

    def function(self, job: Callable[..., Any], *arguments: Any) -> Cost:
        """The median cost of `job(clock, *arguments)`."""
        return self._median(lambda first: apart(_clocked, job, Clock(first), arguments))

    def command(self, *arguments: object, before: Callable[[], object] = lambda: None) -> Cost:
        """The median cost of `cuebook ARGUMENTS`, whose output is the answer."""

        def prepared() -> Sequence[object]:
            before()
            return arguments

        return self.commands(prepared)

    def commands(self, arguments: Callable[[], Sequence[object]]) -> Cost:
        """As `command`, with new arguments for each run."""
        return self._median(lambda first: self._in_turn([arguments()]))

    def program(self, *arguments: object) -> Cost:
        """The median cost of `python ARGUMENTS`, whose output is the answer."""
        return self._median(lambda first: _launched(arguments, self.code))

    def beside(self, other: "Bench", job: Callable[["Bench"], Lines]) -> tuple[Cost, Cost]:
        """The median cost of some commands here and on `other`.

        The two take turns, so that a machine whose speed drifts slows both alike.
        """
        sides = [(side, job(side)) for side in (self, other)]
        rounds = [[side._in_turn(lines()) for side, lines in sides] for _ in range(self.repeats)]
        ours, theirs = map(self._cost, zip(*rounds, strict=True))
        return ours, theirs

    def output(self, *arguments: object) -> str:
        return self._in_turn([arguments])[-1]

    def _in_turn(self, lines: Sequence[Sequence[object]]) -> _Run:
        runs = [_launched(("-m", "cuebook.cli", *arguments), self.code) for arguments in lines]
        wall, cpu, megabytes, answers = zip(*runs, strict=True)
        return sum(wall), sum(cpu), max(megabytes), answers[-1]

    def _median(self, run: Callable[[bool], _Run]) -> Cost:
        runs = [run(True)]
        while len(runs) < self.repeats and runs[0][0] < self.long_seconds:
            runs.append(run(False))
        return self._cost(runs)

    def _cost(self, runs: Sequence[_Run]) -> Cost:
        wall, cpu, megabytes, answers = zip(*runs, strict=True)
        return Cost(median(cpu if self.by_cpu else wall), max(megabytes), answers[0], len(runs))


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result from a fresh process, where caches are cold and the memory is the job's own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def digest(entries: Iterable[object]) -> tuple[int, str]:
    """How many entries there are, and a hash of them in any order."""
    lines = sorted(map(repr, entries))
    return len(lines), hashlib.sha256("\n".join(lines).encode()).hexdigest()


def check_same(peer: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"{peer} gives another answer: {theirs}, where Cuebook gives {ours}")


def absent(job: str, module: str, package: str) -> Row | None:
    return None if find_spec(module) else Row(job, None, f"skipped: {package} is not installed")


def _clocked(job: Callable[..., Any], clock: Clock, arguments: Sequence[Any]) -> _Run:
    answer = job(clock, *arguments)
    return (*clock.cost, answer)


def _launched(arguments: Sequence[object], code: Path | None) -> _Run:
    words = list(map(str, arguments))
    line = [sys.executable, "-c", _LAUNCHER, sys.executable, *words]
    variables = {**os.environ, "PYTHONPATH": str(code)} if code else None
    done = subprocess.run(line, capture_output=True, text=True, env=variables)
    if done.returncode:
        raise SystemExit(f"python {' '.join(words)}:\n{done.stderr}")
    wall, cpu, peak, output = json.loads(done.stdout)
    return wall, cpu, peak / _MAXRSS_PER_MEGABYTE, output


def _peak_megabytes() -> float:
    # On Linux, ru_maxrss starts from the parent's peak.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MEGABYTE

"""Generated text through `corpus shard` and `acquire` on a Dask cluster, and the steps after that.

The scheduler and each worker are processes of their own, which listen on the loopback address.
Every step gets a new cluster, so that its CPU time and its peaks of memory are its own. The run
fails if any process exceeds `--most-gb`.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from measuring import Bench, apart
from texts import multiplied_text, real_text

_HOLDOUT = 0.05
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
_START_SECONDS = 120


@dataclass
class Usage:
    """The CPU seconds of all processes, and the peak megabytes of each kind of process."""

    cpu: float = 0
    peaks: dict[str, float] = field(default_factory=dict)

    def wait_for(self, kind: str, process: subprocess.Popen) -> int:
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.cpu += used.ru_utime + used.ru_stime
        self.peaks[kind] = max(self.peaks.get(kind, 0), used.ru_maxrss / _MAXRSS_PER_MEGABYTE)
        return process.returncode


@dataclass
class Steps:
    """Runs commands in `folder`, and prints a row for each."""

    folder: Path
    workers: int
    highest: float = 0

    def run(self, title: str, *arguments: object, on_cluster: bool = False) -> Path:
        """The file that has the command's output."""
        usage, output = Usage(), self.folder / f"{arguments[0]}.out"
        with self._cluster(usage, self.workers if on_cluster else 0) as flags:
            line = [sys.executable, "-m", "cuebook.cli", *map(str, arguments), *flags]
            with output.open("wb") as file:
                start, client = time.monotonic(), self._started(line, stdout=file)
                if usage.wait_for("client", client):
                    raise SystemExit(f"{title} failed; see {self.folder / 'log.txt'}")
            seconds = time.monotonic() - start
        kinds = ("client", "scheduler", "worker")
        peaks = (f"{usage.peaks[kind]:,.0f}" if kind in usage.peaks else "" for kind in kinds)
        print(f"| {title} | {seconds:,.0f} | {usage.cpu:,.0f} | {' | '.join(peaks)} |", flush=True)
        self.highest = max(self.highest, *usage.peaks.values())
        return output

    @contextmanager
    def _cluster(self, usage: Usage, workers: int) -> Iterator[Sequence[str]]:
        """The flags that send a command to a new cluster. There are none without workers."""
        if not workers:
            yield ()
            return
        (note := self.folder / "scheduler.json").unlink(missing_ok=True)
        dask, shared = (sys.executable, "-m", "dask"), (*_LOOPBACK, "--scheduler-file", str(note))
        started = [("scheduler", self._started([*dask, "scheduler", "--port", "0", *shared]))]
        try:
            # Without a nanny, a worker that dies stays dead, and so its peak cannot go unseen.
            worker = [*dask, "worker", "--nthreads", "1", "--no-nanny", *shared]
            started += [("worker", self._started(worker)) for _ in range(workers)]
            yield "--scheduler", apart(_address_when_ready, note, workers)
        finally:
            for kind, process in reversed(started):
                os.kill(process.pid, signal.SIGTERM)
                usage.wait_for(kind, process)

    def _started(self, line: Sequence[str], stdout: object = None) -> subprocess.Popen:
        with (self.folder / "log.txt").open("ab") as log:
            return subprocess.Popen(line, cwd=self.folder, stdout=stdout or log, stderr=log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with a folder for each corpus")
    parser.add_argument("scratch", type=Path, help="where the text, shards and store are kept")
    parser.add_argument("--times", type=int, default=88, help="multiples of the real text")
    parser.add_argument("--workers", type=int, default=2, help="Dask worker processes")
    parser.add_argument("--classify", type=int, default=10, help="shards to classify")
    parser.add_argument("--most-gb", type=float, default=3, help="the memory allowed a process")
    parser.add_argument("--check", action="store_true", help="also acquire without Dask")
    parser.add_argument("--keep-shards", action="store_true", help="go on from earlier shards")
    options = parser.parse_args()

    (scratch := options.scratch.absolute()).mkdir(exist_ok=True)
    bench = Bench(options.corpora.absolute(), scratch, repeats=1, long_seconds=0, by_cpu=False)
    text, folder = multiplied_text(bench, options.times), scratch / f"cluster-{options.times}"
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.name != "shards" or not options.keep_shards:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    steps = Steps(folder, options.workers)
    print("| Step | Seconds | CPU seconds | Client MB | Scheduler MB | Largest worker MB |")
    print("|---|--:|--:|--:|--:|--:|", flush=True)

    split = ("--holdout", _HOLDOUT)
    if not (folder / "shards").exists():
        steps.run("`corpus shard`", "corpus", "shard", "shards", text, *split, on_cluster=True)
    files = json.loads((folder / "shards" / "shards.json").read_bytes())["files"]
    sizes = {key: sum(file[key] for file in files) for key in ("tokens", "sentences", "documents")}
    steps.run("`acquire`", "acquire", "shards", "--into", "cues", "--accept", on_cluster=True)
    frozen = _snapshot(steps, "cues")
    store = _megabytes(folder.glob("cuebook.db*"))
    listing = steps.run("`phrase list --entries`", "phrase", "list", "cues", "--entries", "--json")
    entries = len(json.loads(listing.read_bytes()))
    steps.run("`corpus add`, the real text", "corpus", "add", "real", real_text(bench), *split)
    steps.run("`train` on that", "train", "cues@1", "--corpus", "real")
    sentences = apart(_first_shards, folder / "shards", folder / "some", options.classify)
    labelling = ("classify", "some", "--snapshot", "cues@1", "--jsonl")
    steps.run(f"`classify`, {sentences:,} sentences in shards", *labelling, on_cluster=True)
    if options.check:
        steps.run("`acquire` without Dask", "acquire", "shards", "--into", "local", "--accept")
        if _snapshot(steps, "local")["hash"] != frozen["hash"]:
            raise SystemExit("local workers give another snapshot than the cluster")

    print(
        f"\nThe shards hold {sizes['tokens']:,} training tokens, in {sizes['sentences']:,} "
        f"sentences and {sizes['documents']:,} documents. The files take "
        f"{_megabytes(text.iterdir()):,.0f} MB, the shards' tokens "
        f"{_megabytes(folder.glob('shards/*.npz')):,.0f} MB and their text "
        f"{_megabytes(folder.glob('shards/*.gz')):,.0f} MB, and the store {store:,.0f} MB. The "
        f"snapshot has {frozen['phrases']} phrases in {entries} entries and cues, and the hash "
        f"{frozen['hash']}."
    )
    if steps.highest > options.most_gb * 2**10:
        raise SystemExit(f"a process took {steps.highest:,.0f} MB")


def _snapshot(steps: Steps, lexicon: str) -> dict:
    output = steps.run("`snapshot create`", "snapshot", "create", lexicon, "--json")
    return json.loads(output.read_bytes())


def _address_when_ready(note: Path, workers: int) -> str:
    from distributed import Client

    with Client(scheduler_file=str(note), timeout=_START_SECONDS) as client:
        client.wait_for_workers(workers, timeout=_START_SECONDS)
        return client.scheduler.address


def _first_shards(source: Path, target: Path, count: int) -> int:
    """Make a folder of the first shards, and return the number of their sentences."""
    from cuebook.acquisition.shards.folder import ShardFolder

    whole = ShardFolder.read(source)
    part = replace(whole, path=target, files=whole.files[:count])
    target.mkdir()
    for file in part.files:
        for path in source.glob(f"{Path(file.name).stem}.*"):
            shutil.copy(path, target)
    part.write_manifest()
    return sum(file.sentences for file in part.files)


def _megabytes(paths: Iterator[Path]) -> float:
    return sum(path.stat().st_size for path in paths) / 2**20


if __name__ == "__main__":
    main()

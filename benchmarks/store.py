"""Time whole commands on a lexicon of 100,000 phrases.

    python benchmarks/store.py [--phrases N] [--repeats N] [--db URL_OF_AN_EMPTY_DATABASE]

Each figure is the median over fresh processes, start-up included. The first row is the floor
that no command can beat: Python importing Typer and SQLAlchemy, and doing nothing.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.phrases import QUALITIES, Evidence
from cuebook.lexicon.runs import Candidate, Cluster, Run
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.runs import save_run

WORDS = """we this our the a in of to that paper method result show argue present propose model
approach new however previous work find suggest aim goal problem use improve future data evidence
analysis theory is are was not more than with for on by from @PAPER @WE ~report ~claim""".split()


def build(location: str, size: int) -> list[str]:
    """One accepted run of `size` made-up phrases, a third of them in clusters of three."""
    chance = random.Random(0)
    patterns: dict[str, None] = {}
    while len(patterns) < size:
        patterns[" ".join(chance.choices(WORDS, k=chance.randint(2, 6)))] = None
    listed, scheme = list(patterns), default_scheme()
    classes, evidence = list(scheme.classes), Evidence(12, 7, 5, {"SOLU": 3.5})
    candidates = tuple(
        Candidate(p, chance.choice(QUALITIES), chance.choice(classes), chance.random(), evidence)
        for p in listed
    )
    clusters = tuple(Cluster(tuple(listed[at : at + 3]), evidence) for at in range(0, size - 2, 9))
    seen = tuple(Fingerprint(f"{n:064x}", chance.randbytes(1024)) for n in range(1000))
    totals = Evidence(90_000, 1000, 5000, {"SOLU": 3000.0})
    run = Run("made-up", {}, scheme, "en", {}, "gold", seen, totals, candidates, clusters)
    with Store(location).writing("acquire") as db:
        save_run(db, "big", run, accept=True)
    return listed


def timed(arguments: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of this machine's processor outside any database server."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu, start = used(), time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start, used() - cpu


def measure(location: str, size: int, repeats: int) -> None:
    patterns = build(location, size)
    middle = str(max(1, size // 100))
    rows = [
        ("list a page", 1, lambda n: ["phrase", "list", "big", "--limit", "50", "--page", middle]),
        ("search a page", 1, lambda n: ["phrase", "list", "big", "--text", "aim", "--limit", "50"]),
        ("show a member", 1, lambda n: ["phrase", "show", "big", patterns[9 * n]]),
        ("show a lone phrase", 1, lambda n: ["phrase", "show", "big", patterns[9 * n + 3]]),
        ("edit a phrase", 1, lambda n: ["phrase", "edit", "big", patterns[n], "--note", "seen"]),
        ("undo", None, lambda n: ["undo", "big"]),
        ("snapshot", 5, lambda n: ["snapshot", "create", "big"]),
        ("add a phrase", None, lambda n: ["phrase", "add", "big", f"try {n}", "--quality", "1"]),
        ("search by likeness", None, lambda n: ["phrase", "list", "big", "--similar", "we shwo"]),
        ("status", None, lambda n: ["status", "big"]),
        ("diff", 5, lambda n: ["snapshot", "diff", "big@1", "big@latest"]),
        ("log", None, lambda n: ["log", "big"]),
    ]
    cuebook = ["-m", "cuebook.cli", "--db", location]

    def report(name: str, target: int | None, commands: list[list[str]]) -> None:
        wall, cpu = map(statistics.median, zip(*map(timed, commands), strict=True))
        print(f"{name:<20}{wall:>8.2f}{cpu:>8.2f}{target or '':>8}", flush=True)

    print(f"{size:,} phrases\n{'':<20}{'wall s':>8}{'cpu s':>8}{'target':>8}")
    report("imports alone", None, [["-c", "import typer, sqlalchemy"]] * repeats)
    for name, target, arguments in rows:
        if name == "diff":
            # About a tenth of the phrases differ between the two snapshots.
            timed([*cuebook, "phrase", "edit", "big", "--text", "goal", "--quality", "3"])
            timed([*cuebook, "snapshot", "create", "big"])
        report(name, target, [[*cuebook, *arguments(n)] for n in range(repeats)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phrases", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--db", help="a new file or an empty database; default: a temporary file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(options.db or str(Path(folder) / "big.db"), options.phrases, options.repeats)

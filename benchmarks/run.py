"""Cuebook beside its peers, as the Markdown table of docs/performance.md.

A peer that gives another answer on the same job stops the run. A missed target is noted on
standard error, outside the table.
"""

import argparse
import importlib
import os
import platform
import sys
import time
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import BASELINE, Bench, Row

PARTS = {
    "commands": "Whole commands",
    "classify": "Classifying",
    "counting": "Counting 1- to 6-grams seen three times",
    "matching": "Matching",
    "clustering": "Clustering",
    "boilerplate": "Stock sentences",
    "scaling": "Ten times the data",
}
_PACKAGES = ("numpy", "scipy", "scikit-learn", "colibricore", "spacy", "ahocorasick-rs", "dask")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with a folder for each corpus")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts")
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median")
    parser.add_argument("--long", type=float, default=10, help="seconds from which one run will do")
    parser.add_argument("--cpu", action="store_true", help="report CPU time, on a busy machine")
    parser.add_argument("--scratch", type=Path, help="keep the generated text here between runs")
    parser.add_argument("--baseline", default=BASELINE, help="the commit to compare commands with")
    options = parser.parse_args()
    if not options.corpora.is_dir() or not any(p.is_dir() for p in options.corpora.iterdir()):
        parser.error(f"{options.corpora} holds no corpora; `cuebook corpus fetch` downloads some")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    start = time.monotonic()
    print(f"{_machine()}\n")
    seconds = "CPU seconds" if options.cpu else "Seconds"
    print(f"| Job | {seconds} | Runs | Peak MB | Result |")
    print("|---|--:|--:|--:|---|", flush=True)
    with TemporaryDirectory() as temporary:
        (scratch := options.scratch or Path(temporary)).mkdir(exist_ok=True)
        folders = options.corpora.absolute(), scratch.absolute()
        bench = Bench(*folders, options.repeats, options.long, options.cpu, options.baseline)
        for part in options.only:
            print(f"| **{PARTS[part]}** | | | | |", flush=True)
            for row in importlib.import_module(part).rows(bench):
                print(_line(row), flush=True)
                if row.met is not None and not row.met:
                    print(f"{row.job}: short of the target, {row.target}", file=sys.stderr)
    print(f"Took {(time.monotonic() - start) / 60:.1f} minutes.", file=sys.stderr)


def _line(row: Row) -> str:
    figures = " | | "
    if cost := row.cost:
        digits = 3 if cost.seconds < 0.1 else 2 if cost.seconds < 10 else 1
        figures = f"{cost.seconds:.{digits}f} | {cost.runs} | {cost.megabytes:,.0f}"
    return f"| {row.job} | {figures} | {row.result} |"


def _machine() -> str:
    processor = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists() and "model name" in (text := info.read_text()):
        processor = text.partition("model name")[2].splitlines()[0].strip(" \t:")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    versions = []
    for package in _PACKAGES:
        try:
            versions.append(f"{package} {version(package)}")
        except PackageNotFoundError:
            continue
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}; "
        f"Python {platform.python_version()}, {', '.join(versions)}."
    )


if __name__ == "__main__":
    main()

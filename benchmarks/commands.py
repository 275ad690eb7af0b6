"""The commands that people wait for, each beside an earlier commit of Cuebook.

Both run on the same Python and libraries, from compiled bytecode as an installed copy does.
"""

import compileall
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pypdfium2
from measuring import Bench, Lines, Row
from scaling import remove_store

_CLONE = Path(__file__).resolve().parents[1]
_PACKAGES = "acquisition classifier cli corpus data lexicon migrations workflows".split()
_PAPERS = 306


def rows(bench: Bench) -> Iterator[Row]:
    earlier = replace(bench, code=_checked_out(bench.baseline, bench.scratch / "baseline"))
    for package in _PACKAGES:
        compileall.compile_dir(_CLONE / package, quiet=1)

    def beside(job: str, lines: Callable[..., Lines], *given: Path, target: float) -> Row:
        if missing := [path.name for path in given if not path.exists()]:
            return Row(job, None, f"skipped: {missing[0]} is not there")
        ours, theirs = bench.beside(earlier, lambda side: lines(side, *given))
        ratio = theirs.seconds / ours.seconds
        result = f"{ratio:.1f}× as fast as {bench.baseline}, which takes {theirs.seconds:.2f} s"
        return Row(job, ours, result, f"{target}×", ratio >= target)

    art, az, trials = (bench.corpora / name for name in ("art", "az", "trials"))
    yield beside("`run` on art", _run, art, target=2)
    yield beside("`snapshot create` and `compare` after one edit there", _compare, art, target=2)
    yield beside("`run` on az", _run, az, target=1)
    yield beside("`crossval` on az", _crossval, az, target=2)
    yield beside(f"`extract` on {_PAPERS} JATS papers", _extract_many, trials, target=2)
    for path in sorted(bench.corpora.parent.glob("documents/pdf/*.pdf"))[:2]:
        with pypdfium2.PdfDocument(path) as pdf:
            job = f"`extract` on one PDF of {len(pdf)} pages"
        yield beside(job, _extract, path, target=1.4)
    yield beside("`run` on the sample, a small job", _run, _CLONE / "data" / "sample", target=1)
    yield beside("`cuebook --help`", lambda side: lambda: [["--help"]], target=1)


def _checked_out(commit: str, folder: Path) -> Path:
    """A folder in which Python finds `cuebook` as it was at the commit."""
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "cuebook").mkdir(parents=True)
    archive = folder / "code.zip"
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=_CLONE, check=True)
    shutil.unpack_archive(archive, folder / "cuebook")
    compileall.compile_dir(folder, quiet=1)
    asking = [sys.executable, "-c", "import cuebook.cli; print(cuebook.cli.__file__)"]
    found = subprocess.check_output(
        asking, env={**os.environ, "PYTHONPATH": str(folder)}, text=True
    )
    if not found.startswith(str(folder)):
        raise SystemExit(f"the installed Cuebook hides that of {commit}: {found}")
    return folder


def _store(bench: Bench, name: str) -> Path:
    """Each side has stores of its own, since their schemas may differ."""
    return (bench.code or bench.scratch) / f"{name}.db"


def _run(bench: Bench, corpus: Path) -> Lines:
    store = _store(bench, corpus.name)

    def afresh() -> list[tuple[object, ...]]:
        remove_store(store)
        return [("--db", store, "run", corpus)]

    return afresh


def _compare(bench: Bench, corpus: Path) -> Lines:
    """Each run regrades another phrase of the lexicon that `_run` made, so each trains anew."""
    name, store = corpus.name, ("--db", _store(bench, corpus.name))
    phrases = json.loads(bench.output(*store, "phrase", "list", name, "--json"))
    unedited = iter(each["pattern"] for each in phrases if each["quality"] == 2)
    versions = [f"{name}@1"]

    def after_an_edit() -> list[tuple[object, ...]]:
        bench.output(*store, "phrase", "edit", name, next(unedited), "--quality", 3)
        versions.append(f"{name}@{len(versions) + 1}")
        compare = (*store, "compare", *versions[-2:], "--corpus", name)
        return [(*store, "snapshot", "create", name), compare]

    return after_an_edit


def _crossval(bench: Bench, corpus: Path) -> Lines:
    """On the corpus that `_run` stored."""
    return lambda: [("--db", _store(bench, corpus.name), "crossval", corpus.name)]


def _extract(bench: Bench, *papers: Path) -> Lines:
    return lambda: [("--db", _store(bench, "none"), "extract", *papers)]


def _extract_many(bench: Bench, folder: Path) -> Lines:
    return _extract(bench, *sorted(folder.iterdir())[:_PAPERS])

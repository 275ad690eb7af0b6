"""Commands give the same bytes on any number of cores, and small jobs start no workers."""

import os
import shutil

import pytest

from cuebook.acquisition.workers import local, spreading
from support.samples import SAMPLE

LINES = [
    "crossval papers --folds 3 --max-phrases 40 --json",
    "compare cues@1 cues@2 cues@3 --corpus papers --json",
    "model export cues-2-linear cues.model",
]


@pytest.fixture
def started(monkeypatch):
    """The worker processes that have been started."""
    workers, start = [], local._Worker

    def counted(*arguments, **options):
        workers.append(start(*arguments, **options))
        return workers[-1]

    monkeypatch.setattr(local, "_Worker", counted)
    return workers


def test_folds_and_versions_give_the_same_bytes_on_workers(cuebook, tmp_path, monkeypatch, started):
    cuebook("corpus", "add", "papers", *sorted(SAMPLE.glob("*.xml"))[:10], "--holdout", 0.3)
    cuebook("acquire", "papers", "--into", "cues", "--max-phrases", 40, "--accept")
    for pattern in ("to our knowledge", "little is known", "we thank"):
        cuebook("phrase", "add", "cues", f"^ {pattern}", "--quality", 2, "--class", "PU/PR")
        cuebook("snapshot", "create", "cues")
    shutil.copy("cuebook.db", "copy.db")
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")

    def outputs(store):
        printed = [cuebook("--db", store, *line.split()).out for line in LINES]
        model = tmp_path / "cues.model"
        return printed, model.rename(f"{store}.model").read_bytes()

    alone = outputs("cuebook.db")
    assert not started
    monkeypatch.setattr(spreading, "_STARTING_SECONDS", 0)
    assert outputs("copy.db") == alone
    assert len(started) >= 4


def test_a_program_that_uses_the_library_stays_in_one_process(monkeypatch):
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")
    found = spreading.spread(lambda _: os.getpid(), range(4), sentences=100_000)
    assert set(found) == {os.getpid()}

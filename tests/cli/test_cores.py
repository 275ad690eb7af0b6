"""Commands give the same bytes on any number of cores, and small jobs start no workers."""

import os
import pickle
import shutil
import subprocess
import sys

import pytest

from cuebook.acquisition.workers import local, spreading
from cuebook.classifier.starter import starter_model
from cuebook.classifier.summaries.annotation import Annotator
from cuebook.workflows import classify, papers
from cuebook.workflows.matching import Matching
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


def test_a_program_that_uses_the_library_stays_in_one_process(monkeypatch, started):
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")
    found = spreading.spread(lambda _: os.getpid(), range(4), sentences=100_000)
    assert set(found) == {os.getpid()}
    monkeypatch.setattr(papers, "_BATCH_BYTES", 2**12)
    assert len(list(classify(SAMPLE))) == 30
    assert not started


@pytest.mark.parametrize("line", ["classify --jsonl", "classify", "extract --csv"])
def test_many_files_go_to_workers_unasked(cuebook, monkeypatch, started, line):
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")
    alone = cuebook(*line.split(), SAMPLE)
    assert not started
    monkeypatch.setattr(papers, "_BATCH_BYTES", 2**12)
    assert cuebook(*line.split(), SAMPLE, "--workers", 1) == alone
    assert not started
    assert cuebook(*line.split(), SAMPLE) == alone
    assert len(started) == 2


def test_workers_are_sent_no_fingerprints():
    model = starter_model()
    digest = model.snapshot.seen[0].digest.encode()
    assert digest in pickle.dumps(model)
    for job in (Annotator(model), Matching(model.snapshot, papers.unchanged)):
        assert digest not in pickle.dumps(job)


def test_large_folders_are_sharded_and_counted_on_workers_unasked(cuebook, monkeypatch, started):
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")
    cuebook("corpus", "shard", "alone", SAMPLE)
    alone = cuebook("ngrams", "alone", "--json").out
    assert not started
    monkeypatch.setattr(spreading, "_LEAST_BYTES", 1000)
    cuebook("corpus", "shard", "spread", SAMPLE)
    assert len(started) == 1
    assert cuebook("ngrams", "spread", "--json").out == alone
    assert len(started) == 2


def test_a_lone_pdf_that_is_read_ahead_gives_the_same_output(tmp_path):
    def extract(path, *flags):
        line = [sys.executable, "-m", "cuebook.cli", "extract", path, "--verbose", *flags]
        done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    paper = SAMPLE.parents[1] / "tests/corpus/readers/papers/cases/line-numbers.pdf"
    status, out, err = extract(paper)
    assert status == 0 and out and (status, out, err) == extract(paper, "--workers", "1")
    (tmp_path / "cut.pdf").write_bytes(paper.read_bytes()[:200])
    status, out, err = extract("cut.pdf")
    assert status == 1 and err.startswith("error: cut.pdf") and len(err.splitlines()) == 1

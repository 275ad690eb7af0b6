"""Local processes and a real Dask cluster give what one process gives, whoever dies."""

import os
import socket
import subprocess
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path

import pytest

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.shards.writer import shard_files
from cuebook.acquisition.workers.pool import WorkerError, open_workers
from cuebook.corpus.errors import InputError
from cuebook.corpus.importing import import_corpus
from support import clusters

SAMPLE = Path(str(files("cuebook.data") / "sample"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with clusters.running_cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


@pytest.fixture(params=["local", "dask"])
def choice(request):
    if request.param == "local":
        return {"count": 2}
    cluster = request.getfixturevalue("cluster")
    cluster.have_workers(2)
    return {"scheduler": cluster.address}


@pytest.fixture(scope="module")
def alone():
    return acquire(import_corpus("sample", [SAMPLE]).corpus.part("train"))


def test_results_and_errors_come_in_order(choice):
    with open_workers(**choice) as workers:
        numbers, processes = zip(*workers.map(clusters.slow_when_even, range(20)), strict=True)
        assert numbers == tuple(range(20))
        assert len(set(processes) - {os.getpid()}) == 2
        with pytest.raises(InputError, match="item 3 is bad"):
            list(workers.map(partial(clusters.refuse_from, 3), range(9)))
        assert list(workers.map(abs, [-1, -2, -3])) == [1, 2, 3]
        assert list(workers.map(abs, [])) == []


def test_a_worker_killed_midway_changes_nothing(choice, alone, tmp_path, monkeypatch):
    monkeypatch.setattr("cuebook.acquisition.shards.writer._BATCH_BYTES", 8000)
    # The first round reads files and the ninth counts patterns. Only local workers are replaced.
    fatal = (1, 9) if "count" in choice else (9,)
    with open_workers(**choice) as workers:
        mortal = clusters.Mortal(workers, fatal, tmp_path)
        folder = shard_files(tmp_path / "sample", [SAMPLE], workers=mortal).folder
        run = acquire(folder.source(mortal))
    assert len(list(tmp_path.glob("round-*"))) == len(fatal)
    assert len(folder.files) > 8
    assert len(run.candidates) > 50
    assert snapshot_of(run).hash == snapshot_of(alone).hash
    assert run == alone


def test_the_commands_give_the_same_on_any_workers(cuebook, choice, alone, tmp_path):
    flags = ("--workers", 2) if "count" in choice else ("--scheduler", choice["scheduler"])
    cuebook("corpus", "add", "papers", SAMPLE)
    cuebook("acquire", "papers", "--into", "cues", "--accept", *flags)
    assert cuebook.json("snapshot", "create", "cues")["hash"] == snapshot_of(alone).hash
    counted = cuebook.json("ngrams", SAMPLE, "--role", "solu", *flags)
    assert counted == cuebook.json("ngrams", "papers", "--role", "solu") != []
    assert not list(tmp_path.glob(".*"))


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_large_job_goes_without_complaint(cluster):
    cluster.have_workers(2)
    with open_workers(scheduler=cluster.address) as workers:
        assert list(workers.map(partial(bytes.count, bytes(2**24)), [0, 1])) == [2**24, 0]


def test_a_cluster_extracts_what_one_process_does(cluster, cuebook):
    cluster.have_workers(2)
    papers = sorted(SAMPLE.glob("c*.xml"), reverse=True)
    alone = cuebook.json("extract", *papers)
    assert cuebook.json("extract", *papers, "--scheduler", cluster.address) == alone
    assert len(alone) == len(papers) > 4


def test_work_that_always_kills_its_process_is_given_up():
    with open_workers(2) as workers, pytest.raises(WorkerError, match=r"died 3 times.*-9"):
        list(workers.map(clusters.die, [1]))


def test_local_workers_end_with_a_client_that_is_killed(tmp_path):
    psutil = pytest.importorskip("psutil")
    script = (
        "import sys, pathlib, support.clusters as c, cuebook.acquisition.workers.pool as w\n"
        "with w.open_workers(2) as workers:\n"
        "    list(workers.map(c.announce_and_sleep, [pathlib.Path(sys.argv[1])]))"
    )
    announced = tmp_path / "pid"
    with subprocess.Popen(
        [sys.executable, "-c", script, announced], cwd=Path(__file__).parents[2]
    ) as client:
        try:
            clusters.wait_for(announced.exists)
            worker = psutil.Process(int(announced.read_text()))
        finally:
            client.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert clusters.wait_for(ended, 30)


def test_a_path_that_the_cluster_lacks_is_named(cluster, tmp_path):
    cluster.have_workers(2)
    with open_workers(scheduler=cluster.address) as workers:
        workers.check_shared(tmp_path)
        with pytest.raises(WorkerError, match=r"cannot see .*elsewhere"):
            workers.check_shared(tmp_path / "elsewhere")


def test_workers_with_another_version_are_refused(cluster, cuebook, monkeypatch):
    cluster.have_workers(2)
    monkeypatch.setattr("cuebook.acquisition.workers.dask._VERSION", "99")
    refused = cuebook("ngrams", SAMPLE, "--scheduler", cluster.address, status=1)
    assert "install Cuebook 99" in refused.err


def test_a_cluster_that_loses_every_worker_and_then_its_scheduler(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with clusters.running_cluster(tmp_path) as cluster:
        monkeypatch.setattr("cuebook.acquisition.workers.dask.PATIENCE_SECONDS", 0.5)
        cluster.have_workers(1)
        with open_workers(scheduler=cluster.address) as workers:
            with pytest.raises(WorkerError, match="--memory-limit"):
                list(workers.map(clusters.die, [1]))
            with pytest.raises(WorkerError, match="has had no worker"):
                list(workers.map(abs, [1]))
            cluster.stop()
            with pytest.raises(WorkerError, match="was lost"):
                list(workers.map(abs, [1]))


def test_a_scheduler_that_does_not_answer(cuebook, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("cuebook.acquisition.workers.dask.CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{reserved.getsockname()[1]}", "", "nonsense://"):
            refused = cuebook("ngrams", SAMPLE, "--scheduler", address, status=1)
            assert "no Dask scheduler answers" in refused.err


def test_without_dask_the_extra_is_named(cuebook, monkeypatch):
    monkeypatch.delitem(sys.modules, "cuebook.acquisition.workers.dask", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "cuebook[dask]" in cuebook("ngrams", SAMPLE, "--scheduler", "", status=1).err
    cuebook("ngrams", SAMPLE, "--scheduler", "", "--workers", 2, status=2)

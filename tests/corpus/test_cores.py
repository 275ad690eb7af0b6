import threading

import pytest

from cuebook.corpus.cores import core_count, threaded
from cuebook.corpus.errors import InputError


def test_jobs_run_at_the_same_time_and_answer_in_order(monkeypatch):
    monkeypatch.setenv("CUEBOOK_WORKERS", "3")
    together = threading.Barrier(3, timeout=20)

    def doubled(number):
        together.wait()
        return 2 * number

    assert threaded(doubled, range(6)) == [0, 2, 4, 6, 8, 10]


def test_one_worker_means_no_threads(monkeypatch):
    monkeypatch.setenv("CUEBOOK_WORKERS", "1")
    assert set(threaded(lambda _: threading.current_thread(), "abc")) == {threading.main_thread()}


def test_the_first_error_in_order_is_raised(monkeypatch):
    monkeypatch.setenv("CUEBOOK_WORKERS", "2")
    with pytest.raises(ValueError, match="'x'"):
        threaded(int, ["1", "x", "y"])


@pytest.mark.parametrize("given", ["0", "-2", "two", "1.5"])
def test_a_bad_number_of_workers_is_named(monkeypatch, given):
    monkeypatch.setenv("CUEBOOK_WORKERS", given)
    with pytest.raises(InputError, match=f"CUEBOOK_WORKERS .* not '{given}'"):
        core_count()

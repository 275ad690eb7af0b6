import threading

import numpy  # noqa: F401
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from cuebook.corpus.cores import core_count, one_blas_thread, threaded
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


def test_linear_algebra_keeps_to_one_thread_until_the_last_user_leaves():
    def limits():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert limits() == {1}
        second.__exit__(None, None, None)
        assert limits() == {2}

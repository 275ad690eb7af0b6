"""The commands that a user waits for, on the corpus of Teufel and Moens."""

from collections.abc import Iterator

from measuring import Bench, Cost, Row
from scaling import remove_store


def rows(bench: Bench) -> Iterator[Row]:
    yield _within("`cuebook --help`", bench.command("--help"), 0.3)
    if not (papers := bench.corpora / "az").is_dir():
        yield Row("`run` and `crossval`", None, "skipped: the corpus az is not there")
        return
    store = bench.scratch / "az.db"
    loop = bench.command("--db", store, "run", papers, before=lambda: remove_store(store))
    yield _within("`run` on az", loop, 20)
    remove_store(store)
    bench.output("--db", store, "corpus", "add", "az", papers)
    yield _within("`crossval` on az", bench.command("--db", store, "crossval", "az"), 60)


def _within(job: str, cost: Cost, seconds: float) -> Row:
    return Row(job, cost, "", f"{seconds} s", cost.seconds < seconds)

"""What ten times the data costs in import, acquisition and classification, and on workers."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from measuring import Bench, Clock, Cost, Row, check_same
from texts import load, real_text, tenfold_text

_MOST_MEGABYTES = 2000


def rows(bench: Bench) -> Iterator[Row]:
    texts = real_text(bench), tenfold_text(bench)
    stores = [bench.scratch / f"{text.name}.db" for text in texts]
    imports = [
        bench.command(
            *("--db", store, "corpus", "add", "c", text, "--json"),
            before=lambda store=store: remove_store(store),
        )
        for store, text in zip(stores, texts, strict=True)
    ]
    sizes = [f"{json.loads(cost.answer)['sentences']:,} sentences" for cost in imports]
    yield from _pair("`corpus add`", *imports, sizes)

    acquisitions = [_acquire(bench, store, "c") for store in stores]
    yield from _pair("`acquire`", *acquisitions)
    alone = acquisitions[1]

    shards = bench.scratch / "shards"
    sharding = bench.command(
        *("corpus", "shard", shards, texts[1], "--workers", 2, "--json"),
        before=lambda: shutil.rmtree(shards, ignore_errors=True),
    )
    tokens = json.loads(sharding.answer)["tokens"]
    megabytes = sum(path.stat().st_size for path in shards.iterdir()) / 2**20
    result = f"{tokens:,} training tokens, {megabytes:.0f} MB on disk"
    yield _within_memory("`corpus shard --workers 2`, tenfold", sharding, result)

    remove_store(store := bench.scratch / "sharded.db")
    shared = _acquire(bench, store, shards, "--workers", 2)
    check_same("--workers 2", alone.answer, shared.answer)
    yield _within_memory("`acquire --workers 2` on those shards", shared, "the same snapshot hash")

    options = ("--max-n", 6, "--top", 1000, "--workers", 2)
    counting = bench.command("--db", store, "ngrams", shards, *options)
    yield _within_memory("`ngrams --max-n 6 --top 1000 --workers 2` on them", counting, "")

    yield from _pair("Classification", *(bench.function(_classify, text) for text in texts))


def remove_store(store: Path) -> None:
    for path in store.parent.glob(f"{store.name}*"):
        path.unlink()


def _acquire(bench: Bench, store: Path, corpus: object, *flags: object) -> Cost:
    """The answer is the hash of the snapshot. Each run acquires into a new lexicon."""
    lexicons: list[str] = []

    def arguments() -> tuple[object, ...]:
        lexicons.append(f"cues{len(lexicons)}")
        return "--db", store, "acquire", corpus, "--into", lexicons[-1], "--accept", *flags

    cost = bench.commands(arguments)
    frozen = bench.output("--db", store, "snapshot", "create", lexicons[0], "--json")
    return cost._replace(answer=json.loads(frozen)["hash"])


def _pair(job: str, small: Cost, large: Cost, sizes=("", "")) -> Iterator[Row]:
    ratio = large.seconds / small.seconds
    yield Row(job, small, sizes[0])
    result = ", ".join(filter(None, (sizes[1], f"{ratio:.1f}× the time")))
    yield Row(f"{job}, tenfold", large, result, "12×", ratio <= 12)


def _within_memory(job: str, cost: Cost, result: str) -> Row:
    return Row(job, cost, result, "2 GB", cost.megabytes <= _MOST_MEGABYTES)


def _classify(clock: Clock, folder: Path) -> None:
    """Every sentence's chance of being extracted, and of each role, by the starter model."""
    from cuebook.classifier.starter import starter_model

    corpus, model = load(folder), starter_model()
    with clock.running():
        model.predict(corpus)

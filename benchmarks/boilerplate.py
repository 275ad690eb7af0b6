"""What stock sentences, such as funding and ethics statements, add to the cost of `acquire`.

Each document has three sentences of its own, taken from the real text, and the same stock ones.
"""

import json
import random
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from measuring import Bench, Cost, Row
from scaling import remove_store
from texts import real_text, records

_DOCUMENTS, _OWN_SENTENCES = 2000, 3
_ROLES = ("BACKGROUND", "METHOD", "RESULT")
_MOST_RATIO = 1.5
# Model-written. Each has a place for a name or a number.
_STOCK = (
    "The authors declare that they have no known competing financial interests or personal "
    "relationships with {name} that could have appeared to influence the work reported in this "
    "paper.",
    "This study was approved by the ethics committee of {name} University, and all participants "
    "gave written informed consent before they took part in the experiments described here.",
    "The data that support the findings of this study are available from {name} upon reasonable "
    "request, and the code used in the analysis is provided with the article.",
    "This work was supported by grant {number} from the national research council, which had no "
    "role in the design of the study, the analysis of the results or the decision to publish.",
    "We thank {name} and the anonymous reviewers for their helpful comments and suggestions, which "
    "greatly improved the presentation of the results and the discussion in this paper.",
    "All authors contributed to the conception of the work, discussed the methods and results, and "
    "read and approved version {number} of the manuscript before it was submitted.",
    "This article is distributed under the terms of licence {number}, which permits use and "
    "reproduction in any medium, provided that the original work is properly cited.",
)


class Kind(NamedTuple):
    """`joined` stock sentences make one. With `varying`, names and numbers differ by document."""

    title: str
    sentences: int = len(_STOCK)
    joined: int = 1
    varying: bool = False
    labelled: bool = True
    flags: tuple[str, ...] = ()
    sharded: bool = False


KINDS = (
    Kind("seven stock sentences"),
    Kind("seven that have no role", labelled=False),
    Kind("seven with varying names and numbers", varying=True),
    Kind("two that are three times as long", sentences=2, joined=3),
    Kind("twenty", sentences=20),
    Kind("seven, `--method frequency`", flags=("--method", "frequency")),
    Kind("seven, over shards", sharded=True),
)


def rows(bench: Bench) -> Iterator[Row]:
    own = own_sentences(real_text(bench))
    plain: dict[object, Cost] = {}
    for kind in KINDS:
        if (way := (kind.flags, kind.sharded)) not in plain:
            plain[way] = _acquire(bench, own, kind._replace(sentences=0))
        if kind is KINDS[0]:
            yield Row(f"`acquire` on {_DOCUMENTS:,} documents of three sentences", plain[way])
        cost = _acquire(bench, own, kind)
        time, memory = cost.seconds / plain[way].seconds, cost.megabytes / plain[way].megabytes
        result = f"{time:.2f}× the time and {memory:.2f}× the memory without them"
        met = max(time, memory) <= _MOST_RATIO
        yield Row(f"with {kind.title}", cost, result, f"{_MOST_RATIO}×", met)


def own_sentences(text: Path) -> list[list[str]]:
    """For each of the roles, a different real sentence for each document."""
    by_role: dict[str, set[str]] = {role: set() for role in _ROLES}
    for record in records(text):
        for sentence, roles in zip(record["sentences"], record["labels"], strict=True):
            if roles and roles[0] in by_role:
                by_role[roles[0]].add(sentence)
    if min(map(len, by_role.values())) < _DOCUMENTS:
        raise SystemExit(f"the corpora have too few sentences with the roles {', '.join(_ROLES)}")
    return [random.Random(0).sample(sorted(each), _DOCUMENTS) for each in by_role.values()]


def write_documents(path: Path, own: Sequence[Sequence[str]], kind: Kind) -> None:
    chance = random.Random(0)
    with path.open("w") as file:
        for sentences in zip(*own, strict=True):
            stock = [_stock(number, kind, chance) for number in range(kind.sentences)]
            roles = [_ROLES[n % len(_ROLES)] if kind.labelled else "" for n in range(len(stock))]
            record = {"sentences": [*sentences, *stock], "labels": [*_ROLES, *roles]}
            file.write(json.dumps(record) + "\n")


def _stock(number: int, kind: Kind, chance: random.Random) -> str:
    parts = []
    for part in range(number * kind.joined, (number + 1) * kind.joined):
        name = "".join(chance.choices("aeioulmnrst", k=7)).title() if kind.varying else "Smith"
        figure = chance.randrange(10**6) if kind.varying else 4
        words = _STOCK[part % len(_STOCK)].format(name=name, number=figure).rstrip(".").split()
        # Further sentences are the same words in another order.
        if part >= len(_STOCK):
            random.Random(part).shuffle(words)
        parts.append(" ".join(words))
    return "; ".join(parts) + "."


def _acquire(bench: Bench, own: Sequence[Sequence[str]], kind: Kind) -> Cost:
    path, store = bench.scratch / "boilerplate.jsonl", bench.scratch / "boilerplate.db"
    write_documents(path, own, kind)
    remove_store(store)
    if kind.sharded:
        shutil.rmtree(corpus := bench.scratch / "boilerplate-shards", ignore_errors=True)
        bench.output("corpus", "shard", corpus, path, "--split", "train")
    else:
        bench.output("--db", store, "corpus", "add", corpus := "c", path, "--split", "train")
    lexicons = (f"cues{number}" for number in range(bench.repeats))
    return bench.commands(
        lambda: ("--db", store, "acquire", corpus, "--into", next(lexicons), *kind.flags)
    )

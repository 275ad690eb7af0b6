"""The lexicons that come with Cuebook."""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import accumulate
from pathlib import Path

from cuebook.corpus.errors import NotFoundError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.exchange.bundles import parse_shipped_bundle, write_bundle
from cuebook.lexicon.snapshots import Snapshot

STARTER = "starter"
NUMBERS = (1, 2)
LATEST = NUMBERS[-1]


def starter_snapshot(number: int = LATEST) -> Snapshot:
    """The lexicon that comes with Cuebook: `starter@latest`, or an earlier version by number.

    It needs no store.
    """
    if number not in NUMBERS:
        raise NotFoundError(f"there is no {STARTER}@{number}; the latest is {STARTER}@{LATEST}")
    return _read(number)


def starter_number(ref: str) -> int | None:
    """The number of the shipped snapshot that a reference names, if it names one."""
    name, _, version = ref.partition("@")
    numbers = {"latest": LATEST, **{str(number): number for number in NUMBERS}}
    return numbers.get(version.casefold()) if name == STARTER else None


def starter_folder(number: int) -> Traversable:
    return files("cuebook.data") / STARTER / str(number)


def write_starter(snapshot: Snapshot, folder: Path) -> None:
    """Write a snapshot as it is shipped: a bundle, with the seen documents in a file beside it.

    Thousands of them would make a bundle slow to check, and every `extract` reads it. That file
    has a line of JSON with each one's digest, name and size of sketch, and then the sketches.
    """
    write_bundle(replace(snapshot, seen=()), folder / "lexicon.jsonl")
    index = json.dumps([(each.digest, each.name, len(each.sketch)) for each in snapshot.seen])
    sketches = b"".join(each.sketch for each in snapshot.seen)
    (folder / "seen.bin").write_bytes(index.encode() + b"\n" + sketches)


@cache
def _read(number: int) -> Snapshot:
    text = (starter_folder(number) / "lexicon.jsonl").read_text(encoding="utf-8")
    snapshot = parse_shipped_bundle(text)
    if snapshot.seen:
        return snapshot
    line, _, sketches = (starter_folder(number) / "seen.bin").read_bytes().partition(b"\n")
    index = json.loads(line)
    ends = accumulate(size for _, _, size in index)
    seen = tuple(
        Fingerprint(digest, sketches[end - size : end], name)
        for (digest, name, size), end in zip(index, ends, strict=True)
    )
    return replace(snapshot, seen=seen)

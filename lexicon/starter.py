"""The lexicon that comes with Cuebook."""

from functools import cache
from importlib.resources import as_file, files

from cuebook.lexicon.exchange.bundles import read_bundle
from cuebook.lexicon.snapshots import Snapshot

STARTER = "starter"


@cache
def starter_snapshot() -> Snapshot:
    """The lexicon that comes with Cuebook, `starter@latest`. It needs no store."""
    with as_file(files("cuebook.data") / "starter" / "lexicon.jsonl") as path:
        return read_bundle(path)


def names_starter(ref: str) -> bool:
    name, _, version = ref.partition("@")
    return name == STARTER and version.casefold() in ("latest", str(starter_snapshot().number))

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from support.runs import SEEN

PHRASES = (Phrase("we ~show", 3, "A-B"), Phrase("naïve @WE", -1))
SCHEME = Scheme("two", ("A", "B"), (("A", "B"),))
SNAPSHOT = Snapshot("cues", 1, PHRASES, {"WE": ("i", "we"), "IT": ("it",)}, SCHEME, rules=1)
# Users' stores and bundles hold hashes. If this one changes, theirs no longer verify.
PINNED = "e2e7fd543f5ee05dbd5d822d0082b7cfde9346f85af5a69fd800e248fb6dab5d"


@pytest.mark.parametrize("seed", ["1", "4242"])
def test_the_hash_is_pinned_under_any_hash_seed(seed):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).hash)"
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(replace(SNAPSHOT)),
        env=os.environ | {"PYTHONHASHSEED": seed},
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().strip() == PINNED


def test_order_names_and_provenance_do_not_count():
    phrases = tuple(replace(p, note="x", origin="mined", quality_by="run") for p in PHRASES[::-1])
    classes = {"IT": ("it",), "WE": ("we", "i")}
    assert Snapshot("other", 7, phrases, classes, SCHEME, seen=(SEEN,), rules=1).hash == PINNED


@pytest.mark.parametrize(
    "change",
    [
        {"phrases": PHRASES[:1]},
        {"phrases": (replace(PHRASES[0], quality=2), PHRASES[1])},
        {"phrases": (replace(PHRASES[0], class_="A"), PHRASES[1])},
        {"word_classes": {"WE": ("we",), "IT": ("it",)}},
        {"scheme": replace(SCHEME, roles=("A", "B", "C"))},
        {"scheme": replace(SCHEME, pairs=())},
        {"language": "de"},
        {"rules": 2},
    ],
)
def test_content_counts(change):
    assert replace(SNAPSHOT, **change).hash != PINNED

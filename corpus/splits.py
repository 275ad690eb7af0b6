"""Which documents are held out, and which fold each falls in. Copies never straddle either."""

import hashlib
import heapq
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cuebook.corpus.documents import Document, Split
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import Fingerprint, copy_groups, fingerprint

DEFAULT_HOLDOUT = 0.2

SPLIT_NAMES: dict[str, Split] = {
    **dict.fromkeys(("train", "training", "dev", "development", "val"), "train"),
    **dict.fromkeys(("valid", "validation"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True)
class Placement:
    """Documents after each has been given its side of the split.

    `kept` and `added` are the old and the new documents that stay, each with its split.

    `leaked` pairs each training document that was left out with its copy in test. `repeated` pairs
    each new document that was left out with the old one that has its text.
    """

    kept: tuple[Document, ...]
    added: tuple[Document, ...]
    leaked: tuple[tuple[Document, Document], ...]
    repeated: tuple[tuple[Document, Document], ...]


def split_by_name(path: Path, folders: Sequence[str], documents: int) -> Split | None:
    """The split that a file's name sets, or else that of the nearest folder that sets one.

    `dev_clean.txt` names a split if it holds several documents. One document is as likely to be
    called `blood_test.txt`, so there the name must be the word alone.
    """
    words = re.findall(r"[^\W\d_]+", path.name.casefold().removesuffix(".gz").rsplit(".", 1)[0])
    named = {SPLIT_NAMES[word] for word in words if word in SPLIT_NAMES}
    if len(named) == 1 and (documents > 1 or len(words) == 1):
        return named.pop()
    return next(filter(None, (SPLIT_NAMES.get(f.casefold()) for f in reversed(folders))), None)


def place_documents(
    new: Sequence[Document],
    old: Sequence[Document] = (),
    holdout: float = DEFAULT_HOLDOUT,
    new_prints: Sequence[Fingerprint] = (),
) -> Placement:
    """Give a split to each new document that has none, and keep copies on one side.

    Such a document joins a copy that has a split. Otherwise its text decides, so no other document
    can move it. What then stands on both sides stays in test alone.
    """
    documents = [*old, *new]
    prints = [*map(fingerprint, old), *(new_prints or map(fingerprint, new))]
    leaked, repeated = dict[int, int](), dict[int, int]()
    for group in copy_groups(prints):
        given = {documents[i].split for i in group}
        side: Split = "test" if "test" in given else "train"
        if given == {None} and int(min(prints[i].digest for i in group), 16) < holdout * 2**256:
            side = "test"
        for i in group:
            if documents[i].split is None:
                documents[i] = replace(documents[i], split=side)
        staying = [i for i in group if documents[i].split == side]
        leaked |= {i: staying[0] for i in group if documents[i].split != side}
        present = {prints[i].digest: i for i in staying if i < len(old)}
        for i in staying:
            if i >= len(old) and prints[i].digest in present:
                repeated[i] = present[prints[i].digest]
    stay = [i for i in range(len(documents)) if i not in leaked and i not in repeated]
    return Placement(
        kept=tuple(documents[i] for i in stay if i < len(old)),
        added=tuple(documents[i] for i in stay if i >= len(old)),
        leaked=tuple((documents[i], documents[leaked[i]]) for i in sorted(leaked)),
        repeated=tuple((documents[i], documents[repeated[i]]) for i in sorted(repeated)),
    )


def fold_numbers(prints: Sequence[Fingerprint], n: int, seed: int) -> list[int]:
    """Each document's fold, from 0. Folds are as equal in size as copies allow."""
    groups = copy_groups(prints)
    if n < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {n}")
    if len(groups) < n:
        raise InputError(
            f"{n} folds need {n} distinct documents, and there are only {len(groups)}; "
            "use fewer folds or add documents"
        )

    def order(group: list[int]) -> tuple[int, bytes]:
        text = min(prints[i].digest for i in group)
        return -len(group), hashlib.sha256(f"{seed}:{text}".encode()).digest()

    numbers = [0] * len(prints)
    sizes = [(0, fold) for fold in range(n)]
    for group in sorted(groups, key=order):
        size, fold = sizes[0]
        heapq.heapreplace(sizes, (size + len(group), fold))
        for i in group:
            numbers[i] = fold
    return numbers

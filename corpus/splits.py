"""Which documents are held out, and which fold each falls in. Copies never straddle either."""

import hashlib
import heapq
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cuebook.corpus.documents import Corpus, Document, LeftOut, Split
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import (
    Fingerprint,
    connected_groups,
    copy_groups,
    fingerprint,
    overlapping_pairs,
)

DEFAULT_HOLDOUT = 0.2

_TRAIN: Split = "train"

Pair = tuple[int, int, bool]

SPLIT_NAMES: dict[str, Split] = {
    **dict.fromkeys(("train", "training", "dev", "development", "val"), "train"),
    **dict.fromkeys(("valid", "validation"), "train"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True)
class Placement:
    """Documents after each has been given its side of the split.

    `kept` and `added` are the old and the new documents on either side, each with its split.
    `left_out` has all that stay in the corpus but out of training, old ones first, and
    `newly_left_out` counts the new ones at its end.

    `leaked` pairs each document that was meant for training and is now left out or dropped with
    its copy in test. It is dropped only if that copy has the same text and labels. `repeated` pairs
    each new document that was not added with the old one that has its text.
    """

    kept: tuple[Document, ...]
    added: tuple[Document, ...]
    leaked: tuple[tuple[Document, Document], ...]
    repeated: tuple[tuple[Document, Document], ...]
    left_out: tuple[LeftOut, ...] = ()
    newly_left_out: int = 0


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
    *,
    left_out: Sequence[LeftOut] = (),
) -> Placement:
    """Give a split to each new document that has none, and keep test text out of training.

    Such a document joins those that share its text and have a split. Otherwise its text decides,
    so no other document can move it. Those that were `left_out` before are judged again.
    """
    documents = [*old, *(replace(each.document, split="train") for each in left_out)]
    first_new = len(documents)
    prints = [*map(fingerprint, documents), *(new_prints or map(fingerprint, new))]
    documents += new
    pairs = overlapping_pairs(prints)
    versions = connected_groups(len(prints), (pair for pair in pairs if pair[2]))
    # A document that is given again must not join the test split for having been left out.
    was_out = dict.fromkeys((each.digest for each in prints[len(old) : first_new]), _TRAIN)
    given = [d.split or was_out.get(p.digest) for d, p in zip(documents, prints, strict=True)]
    sides = _sides(given, prints, pairs, versions, holdout)
    documents = [replace(d, split=side) for d, side in zip(documents, sides, strict=True)]

    present = {(prints[i].digest, sides[i]): i for i in range(first_new)}
    repeated = {
        i: present[key]
        for i in range(first_new, len(documents))
        if (key := (prints[i].digest, sides[i])) in present
    }
    leaked = {i: t for i, t in _leaks(sides, pairs, versions).items() if i not in repeated}
    in_test = {
        _content(documents[i], prints[i]): i
        for i in (range(len(documents)) if leaked else ())
        if sides[i] == "test" and i not in repeated
    }
    out = [i for i in sorted(leaked) if _content(documents[i], prints[i]) not in in_test]
    stay = [i for i in range(len(documents)) if i not in leaked and i not in repeated]
    return Placement(
        kept=tuple(documents[i] for i in stay if i < first_new),
        added=tuple(documents[i] for i in stay if i >= first_new),
        leaked=tuple(
            (documents[i], documents[leaked[i]])
            for i in sorted(leaked)
            if not len(old) <= i < first_new
        ),
        repeated=tuple((documents[i], documents[repeated[i]]) for i in sorted(repeated)),
        left_out=tuple(
            LeftOut(replace(documents[i], split=None), documents[leaked[i]].name) for i in out
        ),
        newly_left_out=sum(i >= first_new for i in out),
    )


def find_leaks(sides: Sequence[Split | None], prints: Sequence[Fingerprint]) -> dict[int, int]:
    """By index, each training document that shares text with a test document, and one of those."""
    if not {"train", "test"} <= set(sides):
        return {}
    pairs = overlapping_pairs(prints)
    versions = connected_groups(len(prints), (pair for pair in pairs if pair[2]))
    return _leaks(sides, pairs, versions)


def _sides(
    given: Sequence[Split | None],
    prints: Sequence[Fingerprint],
    pairs: Sequence[Pair],
    versions: Sequence[Sequence[int]],
    holdout: float,
) -> list[Split]:
    """A side for each document: as given, or that of its copies, or by the hash of its text."""
    sides = list(given)
    for group in (*versions, *connected_groups(len(prints), pairs)):
        if stated := {sides[i] for i in group} - {None}:
            for i in group:
                sides[i] = sides[i] or ("test" if "test" in stated else "train")
    for group in versions:
        if int(min(prints[i].digest for i in group), 16) < holdout * 2**256:
            for i in group:
                sides[i] = sides[i] or "test"
    return [side or "train" for side in sides]


def _leaks(
    sides: Sequence[Split | None], pairs: Sequence[Pair], versions: Sequence[Sequence[int]]
) -> dict[int, int]:
    """Each training document that shares text with a test document, and one such document."""
    version_of = {i: number for number, group in enumerate(versions) for i in group}
    tested = {version_of[i]: i for i in reversed(range(len(sides))) if sides[i] == "test"}
    touching = dict(tested)
    for first, second, _ in pairs:
        for one, other in ((first, second), (second, first)):
            if version_of[other] in tested:
                touching.setdefault(version_of[one], tested[version_of[other]])
    return {
        i: touching[version_of[i]]
        for i, side in enumerate(sides)
        if side == "train" and version_of[i] in touching
    }


def _content(document: Document, known: Fingerprint) -> tuple[object, ...]:
    """All that would be lost with a document. Its digest stands for text that is elsewhere."""
    return known.digest, replace(document, name="", split=None, distinct_from=())


def with_declarations(
    documents: Sequence[Document], chosen: Collection[int], *, reset: bool
) -> list[Document]:
    """The documents, with the `chosen` ones declared distinct from all that they resemble.

    With `reset`, the declarations about them are taken back instead.
    """
    prints = [fingerprint(document) for document in documents]
    declared = [set(document.distinct_from) for document in documents]
    if reset:
        digests = {prints[i].digest for i in chosen}
        declared = [set() if i in chosen else each - digests for i, each in enumerate(declared)]
    for group in () if reset else copy_groups(prints):
        for i in (i for i in group if i in chosen):
            for other in group:
                if prints[other].digest != prints[i].digest:
                    declared[i].add(prints[other].digest)
                    declared[other].add(prints[i].digest)
                elif documents[other].split == "test" != documents[i].split:
                    raise RefusedError(
                        f"{documents[i].name} has the very text of the test document "
                        f"{documents[other].name}, so it stays out of training"
                    )
    return [
        replace(document, distinct_from=tuple(sorted(digests)))
        for document, digests in zip(documents, declared, strict=True)
    ]


def recorded_splits(corpus: Corpus, seen: Sequence[Fingerprint]) -> Corpus:
    """The corpus with the training split that a run recorded, however copies were judged then."""
    digests = {each.digest for each in seen}
    documents = []
    for document in (*corpus.documents, *(each.document for each in corpus.left_out)):
        if fingerprint(document).digest in digests:
            documents.append(replace(document, split="train"))
        elif document.split == "test":
            documents.append(document)
    return replace(corpus, documents=tuple(documents), left_out=())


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

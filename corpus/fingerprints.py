"""Fingerprints by which a document, or a near copy of it, is known again.

Only letters and digits count, so spacing, hyphenation, punctuation and sentence boundaries do not.
A sketch is a bottom-k sample (Broder 1997) of the hashes of all runs of 24 characters, kept in text
order. A near copy shares many of them, in the same order, from start to end. Shared boilerplate
fills only one stretch of a document, and stock sentences recur in many documents.

Sketches are stored with snapshots and models, so the way they are made must never change.
"""

from __future__ import annotations

import hashlib
import re
import string
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from cuebook.corpus.documents import Document

# NumPy is slow to import, and most commands only pass stored fingerprints on.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SHINGLE = 24
_SAMPLES = 96
_MULTIPLIER = 0x9E3779B97F4A7C15
_ASCII_OTHER = bytes(b for b in range(128) if chr(b) not in string.ascii_lowercase + string.digits)
_WIDE_OTHER = re.compile(r"[^\x00-\x7f\w]")

_FEWEST_SHARED = 10
_LEAST_SIZE_RATIO = 0.4
_MOST_OWN_TEXT = 0.3
_LONG_CHARACTERS = 4000
# With this much in common, a long text is a copy in any order.
_REARRANGED_SHARE = 0.7
# A document with this share of stock wording was filled in like a form, and so were its siblings.
_FORM_STOCK, _FORM_LEAST_SHARE = 0.2, 0.75


class _Standard(NamedTuple):
    """What makes a near copy. Short texts agree by chance more easily, so theirs is stricter."""

    # A shingle in more documents than this is stock wording, and no evidence of copying.
    widest_spread: int
    least_share: float
    # So many samples in a row with none shared are a document's own text, not damage.
    own_samples: int


_SHORT = _Standard(widest_spread=4, least_share=0.35, own_samples=7)
_LONG = _Standard(widest_spread=32, least_share=0.25, own_samples=11)


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What is kept of a document in order to know it again.

    `digest` identifies the text exactly; `sketch` recognises a near copy. Neither reveals it.
    """

    digest: str
    sketch: bytes
    name: str = ""


@dataclass(frozen=True, slots=True)
class Copy:
    original: Fingerprint
    exact: bool


def fingerprint(document: Document) -> Fingerprint:
    """The fingerprint of the abstract and the sentences. Labels and headers play no part."""
    text = " ".join(s.text for s in (*document.abstract, *document.sentences))
    letters = unicodedata.normalize("NFKD", text).casefold()
    if not letters.isascii():
        letters = _WIDE_OTHER.sub("", letters)
    packed = letters.encode().translate(None, _ASCII_OTHER)
    digest = hashlib.sha256(packed or text.encode(errors="replace")).hexdigest()
    return Fingerprint(digest, _sketch(packed.decode()), document.name)


def joined_seen(*records: Iterable[Fingerprint]) -> tuple[Fingerprint, ...]:
    """Each document of the records once, by digest, under the name that the last one gives it."""
    by_digest = {each.digest: each for record in records for each in record}
    return tuple(by_digest[digest] for digest in sorted(by_digest))


def find_copies(candidates: Sequence[Fingerprint], known: Sequence[Fingerprint]) -> dict[int, Copy]:
    """For each candidate that is a copy of a known document: its index, and which one it copies."""
    originals = {f.digest: f for f in sorted(known, key=lambda f: f.name, reverse=True)}
    resembled: dict[str, Fingerprint] = {}
    if any(f.digest not in originals for f in candidates):
        for pair in _near_pairs([*known, *candidates]):
            for copy, original in (pair, pair[::-1]):
                if original in originals:
                    resembled.setdefault(copy, originals[original])
    copies = {}
    for index, candidate in enumerate(candidates):
        if found := originals.get(candidate.digest) or resembled.get(candidate.digest):
            copies[index] = Copy(found, exact=found.digest == candidate.digest)
    return copies


def copy_groups(fingerprints: Sequence[Fingerprint]) -> list[list[int]]:
    """Every index once, with a document, its copies and their copies in one group."""
    parents = {f.digest: f.digest for f in fingerprints}

    def root(digest: str) -> str:
        while parents[digest] != digest:
            parents[digest] = parents[parents[digest]]
            digest = parents[digest]
        return digest

    for first, second in _near_pairs(fingerprints):
        parents[root(first)] = root(second)
    groups: dict[str, list[int]] = {}
    for index, member in enumerate(fingerprints):
        groups.setdefault(root(member.digest), []).append(index)
    return list(groups.values())


def _sketch(letters: str) -> bytes:
    import numpy as np

    if len(letters) < _SHINGLE:
        return b""
    hashes = np.frombuffer(letters.encode("utf-32-le"), "<u4").astype(np.uint64)
    # Each step joins two overlapping or adjacent runs: 2, 4, 8, 16 and then 24 characters.
    for step in (1, 2, 4, 8, 8):
        mixed = hashes[:-step] * np.uint64(_MULTIPLIER)
        mixed ^= mixed >> np.uint64(29)
        mixed += hashes[step:]
        hashes = mixed
    values = ((hashes * np.uint64(_MULTIPLIER)) >> np.uint64(32)).astype("<u4")
    # Sorting only the low values gives the same sample, unless the text repeats itself.
    low = values[values <= min(2**32 - 1, 2**33 * _SAMPLES // len(values))]
    first = np.unique(low, return_index=True)[1]
    if len(first) < _SAMPLES and len(low) < len(values):
        low, first = values, np.unique(values, return_index=True)[1]
    return low[np.sort(first[:_SAMPLES])].tobytes()


def _near_pairs(fingerprints: Sequence[Fingerprint]) -> Iterator[tuple[str, str]]:
    """The digests of each two different texts that are near copies, in a fixed order."""
    import numpy as np
    from scipy import sparse

    from cuebook.corpus.arrays import offsets, run_starts

    by_digest = {f.digest: f.sketch for f in fingerprints if f.sketch}
    digests = sorted(by_digest)
    if len(digests) < 2:
        return
    sketches = [by_digest[digest] for digest in digests]
    # Each sample above the number of its document, sorted in place: this is what millions of
    # documents cost in memory.
    pairs = np.empty((sum(map(len, sketches)) // 4, 2), "<u4")
    pairs[:, 0] = np.repeat(np.arange(len(sketches), dtype="<u4"), [len(s) // 4 for s in sketches])
    pairs[:, 1] = np.frombuffer(b"".join(sketches), "<u4")
    samples = pairs.view("<u8").ravel()
    samples.sort()
    spreads = np.diff(np.flatnonzero(np.append(run_starts(pairs[:, 1]), True)))
    suggestive = (spreads > 1) & (spreads <= _LONG.widest_spread)
    holders = pairs[:, 0][np.repeat(suggestive, spreads)].view(np.int32)
    bounds = offsets(spreads[suggestive]).astype(np.min_scalar_type(-len(holders) - 1))
    del spreads, suggestive
    ones = np.ones(len(holders), np.int16)
    held_by = sparse.csr_array((ones, holders, bounds), shape=(len(bounds) - 1, len(digests)))
    holds = held_by.T.tocsr()

    def with_spreads(document: int) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
        sketch = np.frombuffer(sketches[document], "<u4")
        lowest = sketch.astype(np.uint64) << 32
        return sketch, samples.searchsorted(lowest | 2**32 - 1) - samples.searchsorted(lowest)

    for start in range(0, len(digests), 2048):
        shared = (holds[start : start + 2048] @ held_by).tocoo()
        likely = (shared.data >= _FEWEST_SHARED) & (shared.row + start < shared.col)
        found = zip((shared.row[likely] + start).tolist(), shared.col[likely].tolist(), strict=True)
        for a, b in sorted(found):
            (first, spread_a), (second, spread_b) = with_spreads(a), with_spreads(b)
            if _are_copies(first, second, spread_a, spread_b):
                yield digests[a], digests[b]


def _are_copies(
    a: NDArray[np.uint32],
    b: NDArray[np.uint32],
    spread_a: NDArray[np.intp],
    spread_b: NDArray[np.intp],
) -> bool:
    import numpy as np

    # Two samples are comparable below the lower of their cut-offs.
    cutoff = min(int(s.max()) if len(s) == _SAMPLES else 2**32 - 1 for s in (a, b))
    density = cutoff / 2**32
    if (a <= cutoff).sum() > (b <= cutoff).sum():
        a, b, spread_a = b, a, spread_b
    shorter, longer, spread = a[a <= cutoff], b[b <= cutoff], spread_a[a <= cutoff]
    if len(shorter) < _LEAST_SIZE_RATIO * len(longer):
        return False
    standard = _LONG if len(shorter) >= _LONG_CHARACTERS * density else _SHORT
    rare = shorter[spread <= _SHORT.widest_spread]
    if standard is _LONG and np.isin(rare, longer).sum() >= _REARRANGED_SHARE * len(shorter):
        return True
    telling = shorter[spread <= standard.widest_spread]
    is_form = len(telling) < (1 - _FORM_STOCK) * len(shorter)
    least_share = _FORM_LEAST_SHARE if is_form else standard.least_share
    shared = _in_order(telling, longer)
    if len(shared) < max(_FEWEST_SHARED, least_share * len(telling), _FORM_STOCK * len(shorter)):
        return False
    # One wrong character spoils a shingle's length of samples, which is many in a dense sketch.
    least_own = max(standard.own_samples, 3 * _SHINGLE * density)
    gaps = [end - start - 1 for start, end in pairwise([-1, *shared, len(telling)])]
    return sum(gap for gap in gaps if gap >= least_own) <= _MOST_OWN_TEXT * len(telling)


def _in_order(sample: NDArray[np.uint32], other: NDArray[np.uint32]) -> list[int]:
    """The indexes in `sample` of a longest subsequence that it has in common with `other`."""
    places = {value: place for place, value in enumerate(other.tolist())}
    ends: list[int] = []
    chains: list[list[int]] = [[]]
    for index, value in enumerate(sample.tolist()):
        if (place := places.get(value)) is not None:
            length = bisect_left(ends, place)
            ends[length : length + 1] = [place]
            chains[length + 1 : length + 2] = [[*chains[length], index]]
    return chains[-1]

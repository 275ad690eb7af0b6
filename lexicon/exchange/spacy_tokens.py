"""The ways in which spaCy may cut a run of Cuebook's tokens into its own.

spaCy splits some words that Cuebook keeps whole ("p-value", "10mg"), and keeps together some that
Cuebook splits ("vs.", "and/or", "p<0.05"). Which it does depends on the language and on the
spacing of the text, so every possible cut is listed. One that spaCy never makes matches nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from math import prod
from typing import Any

from cuebook.corpus.text.tokens import tokenize
from cuebook.corpus.text.unspaced import has_unspaced

SpacyToken = dict[str, Any]

# Where spaCy's rules may split a word.
_SPLITS = (
    re.compile(r"((?<=\w)-(?=[^\W\d])|(?<=\d)-(?=\d))"),  # p-value
    re.compile(r"(?<=\d)(?=[^\W\d]+\Z)"),  # 10mg
    re.compile(r"(?<=\.\w)(?=\.\Z)"),  # i.i.d.
    # English contractions without their apostrophe, which may be other words: id, wed, dont.
    re.compile(r"(?:(?<=\Ai)|(?<=\Awe))(?=[dm]\Z)|(?=(?:nt|na)\Z)(?:(?<=\A\w\w)|(?<=\A[gw][ao]n))"),
)
# Running text has a space on one side of these, and spaCy splits them from the other. A bare
# hyphen comes only from `splits`: the piece for a dash holds its other spellings too.
_ALWAYS_APART = frozenset('-,;"“”„«»') | {"''", "``"}
# Past these limits, only the tokens as Cuebook cuts them are listed.
_MOST_JOINTS = 7
_MOST_SPELLINGS = 5000


@dataclass(frozen=True, slots=True)
class Shape:
    """Any token that `regex` matches as a whole, such as `sample`."""

    regex: str
    sample: str


# What one token may be. An empty piece is any token, and None is any token or none.
Piece = frozenset[str | Shape] | None


def splits(word: str) -> Iterator[list[str]]:
    """The runs of several tokens that spaCy may make of one word."""
    if len(word) > 1 and has_unspaced(word):
        # Without a segmenter, spaCy cuts Chinese into characters.
        yield list(word)
    yield from (parts for rule in _SPLITS if len(parts := rule.split(word)) > 1)


def is_too_varied(pieces: Sequence[Piece]) -> bool:
    """Whether there are too many ways to write the pieces without spaces for `cuts` to list."""
    joints = _joints(pieces)
    runs = _runs(pieces, joints) if joints else []
    sizes = (prod(len(piece or ()) for piece in run) for run in runs if len(run) > 1)
    return len(joints) > _MOST_JOINTS or max(sizes, default=0) > _MOST_SPELLINGS


def cuts(pieces: Sequence[Piece]) -> Iterator[list[SpacyToken]]:
    """The pieces as a token each, and then with each choice of them joined at punctuation."""
    joints = [] if is_too_varied(pieces) else _joints(pieces)
    for chosen in product((False, True), repeat=len(joints)):
        closed = [joint for joint, is_closed in zip(joints, chosen, strict=True) if is_closed]
        runs = _runs(pieces, closed)
        joined = [run[0] if len(run) == 1 else _joined(run) for run in runs]
        if all(piece or len(run) == 1 for piece, run in zip(joined, runs, strict=True)):
            yield list(map(_token, joined))


def _joints(pieces: Sequence[Piece]) -> list[int]:
    """The places between pieces where text need have no space."""
    return [at for at, pair in enumerate(pairwise(pieces), 1) if _may_touch(*pair)]


@lru_cache(maxsize=2**12)
def _may_touch(left: Piece, right: Piece) -> bool:
    if not left or not right or left <= _ALWAYS_APART or right <= _ALWAYS_APART:
        return False
    return any(isinstance(word, str) and not re.search(r"[^\W_]", word) for word in left | right)


def _runs(pieces: Sequence[Piece], closed: Sequence[int]) -> list[Sequence[Piece]]:
    edges = [at for at in range(len(pieces) + 1) if at not in closed]
    return [pieces[start:end] for start, end in pairwise(edges)]


def _joined(run: Sequence[Piece]) -> frozenset[str | Shape]:
    """The run as one token, in the spellings that Cuebook would still cut into these pieces."""
    found = set[str | Shape]()
    for parts in product(*(piece or () for piece in run)):
        samples = [part.sample if isinstance(part, Shape) else part for part in parts]
        text = "".join(samples)
        if [text[token.start : token.end] for token in tokenize(text)] == samples:
            is_literal = all(isinstance(part, str) for part in parts)
            found.add(text if is_literal else Shape("".join(map(_regex, parts)), text))
    return frozenset(found)


def _regex(part: str | Shape) -> str:
    return part.regex if isinstance(part, Shape) else re.escape(part)


def _token(piece: Piece) -> SpacyToken:
    if not piece:
        return {"OP": "?"} if piece is None else {}
    words = sorted(part for part in piece if isinstance(part, str))
    if len(words) < len(piece):
        return {"LOWER": {"REGEX": f"^(?:{'|'.join(sorted(map(_regex, piece)))})$"}}
    return {"LOWER": words[0] if len(words) == 1 else {"IN": words}}

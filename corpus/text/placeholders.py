"""Citations, cross-references and formulas, hidden behind placeholders of the same length."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, count
from operator import not_

from cuebook.corpus.documents import Mark

REF, CREF, EQN, NUM = PLACEHOLDERS = ("[REF]", "[CREF]", "[EQN]", "[NUM]")
# Unicode keeps these code points for a program's internal use. A masked span is one sign and then
# filler, so that every offset stays true.
SIGNS = dict(zip("\ufdd0\ufdd1\ufdd2\ufdd3", PLACEHOLDERS, strict=True))
FILLER = "\ufdd4"
_SIGN_OF = {placeholder[1:-1]: sign for sign, placeholder in SIGNS.items()}

# A longer form comes before a shorter one, so that the s of "figs1" belongs to the word.
_POINTER_WORDS = (
    "appendix|chapters|chapter|eqns|eqn|eqs|eq|equations|equation|figs|fig|figures|figure|"
    "sects|sect|secs|sec|subsections|subsection|sections|section|tables|table|§"
)
POINTER_WORD = re.compile(_POINTER_WORDS)

_DIGIT = re.compile(r"[0-9]")
_WRITTEN = re.compile(r"\[(REF|CREF|EQN|NUM)\]", re.I)
_CROSS_REFERENCE = re.compile(
    rf"(?=[acefst§])(?<!\w)(?:{_POINTER_WORDS})(?: ?\.)?\s{{0,3}}"
    r"(\(\d{1,3}[a-z]?\)|s?\d{1,3}(?:\.\d{1,3}){0,4}[a-z]?(?!\w))",
    re.I,
)
# A quick test for the above, on reversed text: `re` skips fast to a digit, but not to a word.
_LAST_LETTERS = "".join(sorted({word[-1] for word in _POINTER_WORDS.split("|")}))
_POINTER_REVERSED = rf"[(s]?\s{{0,3}}+(?>\. ?)?+(?=[{_LAST_LETTERS}])(?:{_POINTER_WORDS[::-1]})"
_AFTER_POINTER = re.compile(rf"\d(?i:{_POINTER_REVERSED})")
# The same test, or a year, in ASCII text that has been put in lower case with every digit as 0.
_ZEROED = bytes.maketrans(b"123456789\x1c\x1d\x1e\x1f", b"000000000    ").lower()
_YEAR_OR_AFTER_POINTER = re.compile(rf"0(?:000|{_POINTER_REVERSED})".encode())
# The characters beyond ASCII that could be part of either (`re` takes ſ for s), and the first sign.
_UNUSUAL = re.compile(r"[^\0-\x7f](?<=[\s\d§ſıİ\ufdd0])")
_NUMBERED_CITATION = re.compile(r"\[ ?[1-9][\d\s,;\u2010-\u2015-]{0,200}\]")
_YEAR = r"(?:19|20)\d\d[a-z]?"
_ANY_YEAR = re.compile(r"(?:19|20)\d\d")
_PAGES = r"(?:\s?[,:]\s{0,2}(?:pp?\.\s?)?[\d\u2013-]{1,12})?"
_NO_AUTHOR = (
    "about|after|and|around|at|before|between|by|circa|from|in|is|of|or|over|since|than|the|to|"
    "until|was|were|years?|january|february|march|april|may|june|july|august|september|october|"
    "november|december"
)
_AUTHOR = rf"(?<![\w-])(?!(?:{_NO_AUTHOR})\b)[^\W\d_][\w'’-]{{1,40}}"
_ET_AL = r"\s{1,3}et\.?\s{1,3}al(?: ?\.)?"
_ANY_ET_AL = re.compile(r"[eE][tT]\.?\s{1,3}[aA][lL]")
_BRACKETED = re.compile(r"\([^()]{4,400}\)|\[[^\[\]]{4,400}\]")
_ENDS_IN_AUTHOR_YEAR = re.compile(
    rf"{_AUTHOR}(?: ?\.)?(?: ?,)?\s{{1,3}}{_YEAR}(?: ?[,;] ?(?:{_YEAR}|[a-z])){{0,9}}{_PAGES} ?.\Z",
    re.I,
)
_YEARS_ALONE = re.compile(rf". ?{_YEAR}(?: ?[,;]\s?{_YEAR}){{0,9}}{_PAGES} ?.", re.I)
# Only its capital tells a first author from any other word before "and".
_ENDS_IN_AUTHORS = re.compile(
    rf"(?:(?-i:(?=[A-ZÀ-Þ])){_AUTHOR}\s(?:and|&)\s)?{_AUTHOR}(?:{_ET_AL})?\s{{0,3}}\Z", re.I
)
_AUTHORS_AND_OTHERS = re.compile(
    rf"{_AUTHOR}{_ET_AL}(?: ?,)?\s{{0,3}}(?:{_YEAR}\b|\ufdd0\ufdd4*+)", re.I
)
_RUN = r"\ufdd0\ufdd4*+(?>[\s,;\u2010-\u2015-]{0,5}+\ufdd0\ufdd4*+)*+"
_CITATIONS = re.compile(rf"\( ?{_RUN} ?\)|\[ ?{_RUN} ?\]|{_RUN}")


def mask(text: str, marks: Iterable[Mark] = ()) -> str:
    """`text` with its marks, and what reads as a citation or cross-reference, masked.

    Citations that follow one another become one, brackets and all, whatever the journal's style.
    """
    if marks:
        text = _masked(text, marks)
    if "[" in text:
        text = _WRITTEN.sub(lambda found: _sign(found[1].upper(), len(found[0])), text)
        text = _NUMBERED_CITATION.sub(_citation, text)
    if _DIGIT.search(text):
        if _AFTER_POINTER.search(text[::-1]):
            pointers = _CROSS_REFERENCE.finditer(text)
            text = _masked(text, [Mark(*found.span(1), "CREF") for found in pointers])
        if ("19" in text or "20" in text) and _ANY_YEAR.search(text):
            text = _with_others_masked(_masked(text, _author_year_citations(text)))
    if "\ufdd0" in text:
        if " al" in text or " AL" in text or "\nal" in text:
            text = _with_others_masked(text)
        # Nothing before the first citation's bracket can match, and scanning it is slow.
        start = max(text.index("\ufdd0") - 2, 0)
        text = text[:start] + _CITATIONS.sub(_citation, text[start:])
    return text


def maskable(texts: Sequence[str]) -> set[int]:
    """The indices of the texts that `mask` may change, marks aside. It leaves the rest alone."""
    import numpy as np

    shape = b"\0".join([text.encode("ascii", "replace") for text in texts]).translate(_ZEROED)
    places = [len(shape) - clue.end() for clue in _YEAR_OR_AFTER_POINTER.finditer(shape[::-1])]
    places += [bracket.start() for bracket in re.finditer(rb"\[", shape)]
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    beyond_ascii = compress(count(), map(not_, map(str.isascii, texts)))
    unusual = {index for index in beyond_ascii if _UNUSUAL.search(texts[index])}
    return unusual.union(np.searchsorted(ends, places, side="right").tolist())


def _with_others_masked(text: str) -> str:
    return _AUTHORS_AND_OTHERS.sub(_citation, text) if _ANY_ET_AL.search(text) else text


def _author_year_citations(text: str) -> list[Mark]:
    marks = []
    for found in _BRACKETED.finditer(text):
        start, end = found.span()
        if _YEARS_ALONE.fullmatch(found[0]):
            if authors := _ENDS_IN_AUTHORS.search(text, max(0, start - 80), start):
                marks.append(Mark(authors.start(), end, "REF"))
        elif _ENDS_IN_AUTHOR_YEAR.search(found[0]):
            marks.append(Mark(start, end, "REF"))
    return marks


def _masked(text: str, marks: Iterable[Mark]) -> str:
    pieces, done = [], 0
    for start, end, kind in sorted(marks):
        if done <= start < end <= len(text):
            pieces += [text[done:start], _sign(kind, end - start)]
            done = end
    return "".join(pieces) + text[done:]


def _citation(found: re.Match[str]) -> str:
    return _sign("REF", len(found[0]))


def _sign(kind: str, length: int) -> str:
    return _SIGN_OF[kind] + FILLER * (length - 1)

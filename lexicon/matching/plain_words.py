"""Tokens and patterns in plain words. Listings need this, so it does without NumPy."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.placeholders import CREF, EQN, NUM, REF
from cuebook.corpus.text.unspaced import closed_up
from cuebook.lexicon.patterns import ClassName, Gap, Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.word_classes import member_words

if TYPE_CHECKING:
    from cuebook.lexicon.entries import Wording

ELLIPSIS = "…"

_PLACEHOLDERS = {REF: "(citation)", EQN: "(formula)", CREF: "N", NUM: "N"}
_IN_ENGLISH = _PLACEHOLDERS | {"i": "I", "fig": "Fig.", "figs": "Figs."}
_PLAIN = re.compile(f"[A-Za-z {ELLIPSIS}]*")
_NO_SPACE = re.compile(r" (?=[,.;:!?%)\]](?: |\Z)|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[]) ")
_ELISION = re.compile(r"(?<=\w) ' (?=\w)")
_STOP_TWICE = re.compile(r"\.\.(?= |\Z)")
_CANNOT = re.compile(r"\bcan not\b")


def readable(
    words: Sequence[str], language: str = ENGLISH, spellings: Mapping[str, str] | None = None
) -> str:
    """Tokens as a person would write them. A number is N, and a citation "(citation)"."""
    respelt = _IN_ENGLISH if language == ENGLISH else _PLACEHOLDERS
    spelt = map(spellings.get, words, words) if spellings else words
    text = " ".join(map(respelt.get, words, spelt))
    if _PLAIN.fullmatch(text) and "can not" not in text:
        return text
    text = _NO_SPACE.sub("", _ELISION.sub("'", text))
    return closed_up(_CANNOT.sub("cannot", _STOP_TWICE.sub(".", text)))


def headword_for(
    pattern: str,
    word_classes: WordClasses,
    language: str = ENGLISH,
    wordings: Sequence["Wording"] = (),
) -> str:
    """A pattern's name in plain words: the first of its `wordings`, if it has any.

    Otherwise it is the pattern's first alternatives, with a typical member for each word class.
    """
    if wordings:
        return wordings[0].text
    words: list[str] = []
    for step in parse_pattern(pattern).wordings()[0]:
        if isinstance(step, Word):
            words.append(step.text + ELLIPSIS * step.prefix)
        elif isinstance(step, ClassName):
            words += _typical_member(step.name, word_classes)
        elif isinstance(step, Gap):
            words.append(ELLIPSIS)
    if words[:1] == [CREF]:
        # N reads as a cross-reference only after a word such as "Table".
        words[0] = "(cross-reference)"
    return readable(words, language)


def _typical_member(name: str, word_classes: WordClasses) -> list[str]:
    """The member that a class is named after, or else its first."""
    members = [
        [word.text + ELLIPSIS * word.prefix for word in member_words(each)]
        for each in word_classes.get(name, ())
    ]
    named = name.lower().split("_")
    return named if named in members or not members else members[0]

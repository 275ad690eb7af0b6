"""Telling a misspelt word from another word."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from math import inf
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from cuebook.corpus.text.inflection import bases
from cuebook.corpus.text.languages import ENGLISH, english_words, stop_words

# The cost of what fingers and scanners typically do. Any other edit costs 1.
SLIP = 0.5
_LONGEST_WORD = 40
# What OCR prints, and what stood on the page.
_LOOK_ALIKES = re.findall(
    r"(\S+)>(\S+)",
    "rn>m m>rn cl>d d>cl vv>w ii>u li>h ri>n in>m m>in ni>m tl>h l>i i>l 1>l 1>i !>i !>l |>l |>i "
    "0>o 5>s c>e e>c b>h h>b n>u u>n t>f f>t",
)


@cache
def variant_lists() -> dict[str, Any]:
    source = files("cuebook.data") / "words" / "variants.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


@cache
def negative_prefixes() -> frozenset[str]:
    return frozenset(variant_lists()["negative-prefixes"].split())


@cache
def real_words(language: str) -> frozenset[str]:
    """A dictionary for English; for other languages, only their function words."""
    if language != ENGLISH:
        return stop_words(language)
    return english_words() | stop_words(language)


def is_real(word: str, language: str) -> bool:
    return word in real_words(language)


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    # Only the accents of European scripts: in others, a combining mark is a vowel.
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def look_opposite(a: str, b: str) -> bool:
    """Whether a negative prefix, or a pair such as hyper- and hypo-, is what parts two words."""
    short, long = sorted((a, b), key=len)
    for prefix in negative_prefixes():
        if long.startswith(prefix) and not short.startswith(prefix):
            rest = long.removeprefix(prefix)
            if OSA.distance(rest, short) < OSA.distance(long, short):
                return True
    return any(a.startswith(x) and b.startswith(y) for x, y in _contrary_prefixes())


@cache
def _contrary_prefixes() -> list[tuple[str, str]]:
    pairs = map(str.split, variant_lists()["contrary-prefixes"].split(";"))
    return [pair for x, y in pairs for pair in ((x, y), (y, x))]


def damage(seen: str, word: str) -> float:
    """The cost of the edits that turn `word` into `seen`."""
    if without_accents(seen) == without_accents(word):
        return SLIP * (seen != word)
    once = _undone(seen)
    if word in once:
        return SLIP
    after_one = SLIP + min((OSA.distance(guess, word) for guess in once), default=inf)
    if after_one <= SLIP + 2 and any(word in _undone(guess) for guess in once):
        return 2 * SLIP
    return min(OSA.distance(seen, word), after_one)


def _undone(seen: str) -> set[str]:
    """`seen` with one slip undone: swapped letters, a doubling, or a look-alike."""
    guesses = set()
    for i, letter in enumerate(seen):
        before, after = seen[:i], seen[i + 1 :]
        guesses.add(before + after[:1] + letter + after[1:])
        guesses.add(before + after if after[:1] == letter else before + 2 * letter + after)
    for printed, meant in _LOOK_ALIKES:
        at = seen.find(printed)
        while at >= 0:
            guesses.add(seen[:at] + meant + seen[at + len(printed) :])
            at = seen.find(printed, at + 1)
    return guesses - {seen}


class Speller:
    """Corrects what is no word to one of `words`, and never to an opposite."""

    def __init__(self, words: Iterable[str], language: str) -> None:
        self._language = language
        self._by_length = _by_length(words)

    def corrections(self, seen: str, edits: int = 2) -> list[tuple[float, str]]:
        """The words that `seen` may be a misspelling of, each after its cost, cheapest first."""
        if len(seen) > _LONGEST_WORD or is_real(seen, self._language):
            return []
        if 2 * sum(map(str.isdigit, seen)) > len(seen):
            return []
        return sorted(
            (cost, word)
            for word in _within(seen, self._by_length, edits)
            if word != seen
            and (cost := damage(seen, word)) <= self._allowance(seen, word)
            and not look_opposite(seen, word)
        )

    def correction(self, seen: str) -> tuple[float, str] | None:
        """The cheapest correction, unless another word of the language explains `seen` better."""
        # One look-alike can be two edits, as "rn" for "m" is.
        found = self.corrections(seen, edits=2 if len(seen) < 7 else 3)
        if not found:
            return None
        cost, word = found[0]
        for rival in _within(seen, _dictionary_by_length(self._language), 2):
            if rival == word or {rival, *bases(rival)} & {word, *bases(word)}:
                continue
            rival_cost = damage(seen, rival)
            if rival_cost < cost or (rival_cost == cost and _contrary(rival, word)):
                return None
        return cost, word

    def _allowance(self, seen: str, word: str) -> float:
        if self._language != ENGLISH:
            # Without a dictionary `seen` may well be a word. Short words lie close together, and
            # prefixes and endings carry meaning.
            start, end = Prefix.similarity(seen, word), Postfix.similarity(seen, word)
            if len(word) >= 8 and start >= 3 and end >= 2:
                return 1
            return SLIP if len(word) >= 6 or not seen.isalpha() else 0
        if _is_derived(seen, word):
            return SLIP
        return 0 if len(word) < 2 else SLIP if len(word) < 4 else 1 if len(word) < 8 else 1 + SLIP


def _is_derived(seen: str, word: str) -> bool:
    """Whether `seen` reads as a coinage that dictionaries lack, such as "reparse" or "chunker"."""
    known = real_words(ENGLISH)
    prefixed = any(
        seen.startswith(prefix) and not word.startswith(prefix) and seen[len(prefix) :] in known
        for prefix in ("re", "un", "de", "co", "bi", "pre", "sub", "non")
    )
    return prefixed or (seen.endswith(("er", "ers")) and word.endswith(("e", "ed", "es")))


def _contrary(a: str, b: str) -> bool:
    """`look_opposite`, for two real words: only a whole prefix may part them."""
    return Postfix.similarity(a, b) >= 4 and look_opposite(a, b)


def _by_length(words: Iterable[str]) -> dict[int, list[str]]:
    lists = defaultdict(list)
    for word in words:
        lists[len(word)].append(word)
    return dict(lists)


@cache
def _dictionary_by_length(language: str) -> dict[int, list[str]]:
    return _by_length(real_words(language))


def _within(seen: str, by_length: dict[int, list[str]], edits: int) -> list[str]:
    return [
        word
        for length in range(len(seen) - edits, len(seen) + edits + 1)
        for word, _, _ in process.extract(
            seen, by_length.get(length, []), scorer=OSA.distance, score_cutoff=edits, limit=None
        )
    ]

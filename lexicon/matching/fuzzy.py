"""Reading damaged text as it was meant: misspelt, split and run-together words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cuebook.corpus.text.languages import ENGLISH, stemmer, stop_words
from cuebook.corpus.text.placeholders import PLACEHOLDERS
from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES, Token
from cuebook.corpus.text.unspaced import has_unspaced
from cuebook.lexicon.matching.matcher import inflections
from cuebook.lexicon.patterns import Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.variants.spelling import (
    SLIP,
    Speller,
    is_real,
    negative_prefixes,
    real_words,
)
from cuebook.lexicon.word_classes import member_words

_LONGEST_RUN = 40


class Mended(NamedTuple):
    """A token as it was meant, and the cost of the repair.

    No match may start at a `bound` token, which could be the rest of a negated word. A `whole`
    token is beyond doubt one word, so its printed parts do not match by themselves.
    """

    text: str
    start: int
    end: int
    cost: float = 0
    bound: bool = False
    whole: bool = False


class Mender:
    """Repairs tokens towards the words of `patterns`. A real word is left as it is."""

    def __init__(
        self,
        patterns: Iterable[str],
        word_classes: WordClasses,
        language: str,
        *,
        rules: int = RULES_VERSION,
    ) -> None:
        self._language = language
        words = set[Word]()
        for pattern in map(parse_pattern, patterns):
            words.update(step for step in pattern.steps() if isinstance(step, Word))
            for name in pattern.class_names():
                words.update(*map(member_words, word_classes.get(name, ())))
        if rules > UNSPLIT_RULES:
            # A single character cannot be misspelt, split or run together.
            words = {
                each for word in words for each in word.pieces() if not has_unspaced(each.text)
            }
        self._wanted = {word.text for word in words if word.text not in PLACEHOLDERS}
        inflected = [word.text for word in words if word.inflected]
        self._stems = set[str]()
        if language == ENGLISH:
            forms = (form for word in inflected for form in inflections(word))
            self._wanted.update(form for form in forms if is_real(form, language))
            if prefixes := tuple(word.text for word in words if word.prefix):
                self._wanted.update(w for w in real_words(ENGLISH) if w.startswith(prefixes))
        else:
            self._stems.update(map(stemmer(language), inflected))
        self._speller = Speller((word for word in self._wanted if word[0].isalpha()), language)
        self._readings = lru_cache(maxsize=2**16)(self._reading)

    def mend(self, tokens: Sequence[Token]) -> list[Mended]:
        mended, at = list[Mended](), 0
        while at < len(tokens):
            if joined := self._joined(tokens[at : at + 3]):
                mended.append(joined)
                while at < len(tokens) and tokens[at].start < joined.end:
                    at += 1
            else:
                mended += self._respelt(tokens[at])
                at += 1
        return mended

    def _is_wanted(self, word: str) -> bool:
        return word in self._wanted or (
            bool(self._stems) and stemmer(self._language)(word) in self._stems
        )

    def _is_word(self, word: str) -> bool:
        return is_real(word, self._language) or self._is_wanted(word)

    def _joined(self, tokens: Sequence[Token]) -> Mended | None:
        """The one word that the first two or three tokens were meant to be."""
        if len(tokens) < 2 or not tokens[0].text[0].isalpha():
            return None
        first, second, last = tokens[0], tokens[1], tokens[-1]
        if second.text.isalpha():
            return self._across_space(first, second)
        if len(tokens) < 3 or first.end != second.start or not last.text[0].isalpha():
            return None
        if second.text in ("-", "¬"):
            hyphenated, closed = f"{first.text}-{last.text}", first.text + last.text
            if hyphenated in self._wanted:
                return Mended(hyphenated, first.start, last.end, SLIP, whole=True)
            if self._is_word(closed) or first.text in negative_prefixes():
                return Mended(closed, first.start, last.end, SLIP, whole=True)
            seen = closed
        elif second.end == last.start and len(second.text) == 1:
            seen = first.text + second.text + last.text
        else:
            return None
        if self._is_word(first.text) and self._is_word(last.text):
            return None
        cost, words = self._readings(seen)
        return Mended(words[0], first.start, last.end, cost) if cost and len(words) == 1 else None

    def _across_space(self, first: Token, second: Token) -> Mended | None:
        word, parts = first.text + second.text, (first.text, second.text)
        if not self._is_word(word):
            return None
        if not all(map(self._is_word, parts)):
            # Only a dictionary can show that a part is no word.
            negated = first.text in negative_prefixes() and self._language == ENGLISH
            # Two letters are more likely symbols, as in "a n", unless neither is a word.
            telling = len(word) > 2 or not any(map(self._is_word, parts))
            if negated or (telling and self._is_wanted(word)):
                return Mended(word, first.start, second.end, SLIP, whole=negated)
            return None
        # Two real words: "pro pose" was one, but "a typical" and "may be" were not.
        light = stop_words(self._language)
        if first.text in negative_prefixes() or light.issuperset(parts) or len(word) < 5:
            return None
        return Mended(word, first.start, second.end, SLIP) if self._is_wanted(word) else None

    def _respelt(self, token: Token) -> list[Mended]:
        cost, words = self._readings(token.text)
        if len(words) == 1:
            return [Mended(words[0], token.start, token.end, cost)]
        pieces, start = [], token.start
        for i, word in enumerate(words):
            end = token.end if i == len(words) - 1 else min(start + len(word), token.end)
            # Elsewhere than in English, what looks run together may be a compound.
            bound = i > 0 and (words[i - 1] in negative_prefixes() or self._language != ENGLISH)
            pieces.append(Mended(word, start, end, SLIP, bound))
            start = end
        return pieces

    def _reading(self, seen: str) -> tuple[float, tuple[str, ...]]:
        """The cost of repair, and the word or words that `seen` stands for."""
        if seen in PLACEHOLDERS or len(seen) < 2 or self._is_word(seen):
            return 0, (seen,)
        closed = seen.replace("-", "")
        # "Re-present" is not "represent".
        if self._is_wanted(closed) and not seen.startswith("re-"):
            return SLIP, (closed,)
        if "-" in seen and all(map(self._is_word, seen.split("-"))):
            return 0, (seen,)
        correction = self._speller.correction(seen)
        if (not correction or correction[0] > SLIP) and (words := self._split(seen)):
            return SLIP, words
        return (correction[0], (correction[1],)) if correction else (0, (seen,))

    def _split(self, seen: str) -> tuple[str, ...]:
        """The fewest wanted words and function words that `seen` is made of."""
        if len(seen) > _LONGEST_RUN or len(seen) < 4:
            return ()
        light = stop_words(self._language)
        best: dict[int, tuple[str, ...]] = {0: ()}
        for end in range(1, len(seen) + 1):
            options = [
                (*words, piece)
                for start, words in best.items()
                if ((piece := seen[start:end]) in self._wanted or piece in light)
                and (len(piece) > 1 or piece in light)
            ]
            if options:
                best[end] = min(options, key=len)
        return best.get(len(seen), ())

"""The symbols from which patterns are mined: words, `~words`, word classes and placeholders.

A token can be read as up to four symbols, from the most specific to the most general: the word as
written (`showed`), its family of inflections (`~show`), the smallest word class that has it, and
the largest, which is called its broad class. Each of these levels is a *view* of the text.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cuebook.acquisition.mining.vocabulary import Vocabulary
from cuebook.corpus.arrays import Bools, Ints
from cuebook.corpus.text.languages import ENGLISH, stemmer
from cuebook.corpus.text.placeholders import NUM, PLACEHOLDERS
from cuebook.corpus.text.tokens import Tokens, is_number
from cuebook.lexicon.matching.matcher import inflections
from cuebook.lexicon.patterns import PatternError, Word, escape, parse_pattern
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.word_classes import member_words

# The views, as bits. All symbols of a pattern come from one view, which keeps their number down.
LITERAL, INFLECTED, CLASSED, BROAD = 1, 2, 4, 8
EVERY_VIEW = LITERAL | INFLECTED | CLASSED | BROAD


class Symbol(NamedTuple):
    """One element of a mined pattern, written as `text`.

    A *content symbol* (`is_content`) is a content word, a member of a word class or a placeholder
    such as `[REF]`. Function words, numbers and punctuation are not, and make no phrase alone.

    `concept` is what the symbol's variants have in common: the smallest word class that has the
    word, as `@NAME`, or else its lemma. `broad_class` is the largest, if that is another class.
    """

    text: str
    is_content: bool
    concept: str
    broad_class: str = ""

    @property
    def in_word_class(self) -> bool:
        return self.concept.startswith("@")

    @property
    def is_broad(self) -> bool:
        """Whether the symbol is a broad class itself, and not one of its members."""
        return self.text == self.broad_class


@dataclass(frozen=True)
class Alphabet:
    """All symbols, and how words are read as them.

    `readings` gives, for a word, the index of each symbol that stands for it, with the views in
    which it does.
    """

    symbols: tuple[Symbol, ...]
    readings: Mapping[str, tuple[tuple[int, int], ...]]

    @cached_property
    def content(self) -> Bools:
        """For each symbol, whether it is a content symbol."""
        return np.array([symbol.is_content for symbol in self.symbols], bool)

    def numbers(self, tokens: Tokens) -> Ints:
        """For each word of the tokens' vocabulary, its row in `table`."""
        rows, words = self._rows, tokens.vocabulary
        found = np.fromiter(map(rows.get, words, repeat(0)), np.int64, len(words))
        if NUM in rows:
            unknown = (found == 0).nonzero()[0].tolist()
            found[[i for i in unknown if is_number(words[i])]] = rows[NUM]
        return found

    @cached_property
    def table(self) -> tuple[Ints, NDArray[np.uint8]]:
        """The readings as two arrays of words by views: the symbols, and the views of each.

        Where a word has fewer readings, the views are 0. Row 0 is for the words that have none.
        """
        counts = np.fromiter(map(len, self.readings.values()), np.int64)
        pairs = np.fromiter(chain.from_iterable(chain(*self.readings.values())), np.int32)
        table = np.zeros((len(counts) + 1, EVERY_VIEW.bit_count(), 2), np.int32)
        table[1:][np.arange(table.shape[1]) < counts[:, None]] = pairs.reshape(-1, 2)
        return table[..., 0].copy(), table[..., 1].astype(np.uint8)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.readings, count(1)))


def literal_alphabet(vocabulary: Vocabulary) -> Alphabet:
    """An alphabet of the words as written, and nothing more general."""
    readings = {}
    for word in vocabulary.words:
        if not is_number(word) and (text := _written(word, vocabulary)):
            is_content = word[0].isalpha() and word not in vocabulary.function_words
            readings[word] = {Symbol(text, is_content, word): LITERAL}
    return _numbered(readings)


def general_alphabet(
    vocabulary: Vocabulary,
    *,
    left_out: Bools,
    word_classes: WordClasses,
    language: str,
    min_count: int,
) -> Alphabet:
    """An alphabet with all four views.

    A word has no symbol if it is `left_out`, or if its family occurs fewer than `min_count` times,
    unless it belongs to a word class.
    """
    by_size = sorted(word_classes, key=lambda name: (len(word_classes[name]), name))
    class_of = _classes_by_word(
        vocabulary, {name: word_classes[name] for name in by_size}, language
    )
    broad_of = _classes_by_word(vocabulary, {n: word_classes[n] for n in by_size[::-1]}, language)
    forms = Counter(vocabulary.family.tolist())
    uses = np.bincount(vocabulary.family, vocabulary.counts)
    readings = {NUM: {Symbol(NUM, is_content=False, concept=NUM): EVERY_VIEW}}
    unwanted = (left_out | (uses[vocabulary.family] < min_count)).tolist()
    for word, family, out in zip(
        vocabulary.words, vocabulary.family.tolist(), unwanted, strict=True
    ):
        name = class_of.get(word)
        if (out and not name) or is_number(word):
            continue
        content = word[0].isalpha() and word not in vocabulary.function_words
        if (content and not name and len(word) < 2) or not (text := _written(word, vocabulary)):
            continue
        head = vocabulary.heads[family]
        is_content = bool(name or content or word in PLACEHOLDERS)
        concept = f"@{name}" if name else head
        broad_class = f"@{broad_of[word]}" if name and broad_of[word] != name else ""
        literal = inflected = Symbol(text, is_content, concept, broad_class)
        if forms[family] > 1 and (spelt := _written(head, vocabulary)):
            inflected = literal._replace(text=f"~{spelt}")
        classed = literal._replace(text=concept) if name else inflected
        broad = literal._replace(text=broad_class, concept=broad_class) if broad_class else classed
        views = readings[word] = {}
        each_view = (literal, inflected, classed, broad)
        for symbol, view in zip(each_view, (LITERAL, INFLECTED, CLASSED, BROAD), strict=True):
            views[symbol] = views.get(symbol, 0) | view
    return _numbered(readings)


def _written(word: str, vocabulary: Vocabulary) -> str | None:
    """The pattern for this one token, if it has one."""
    spelling = vocabulary.spellings.get(word, word)
    if word in PLACEHOLDERS or (spelling.isascii() and spelling.isalpha()):
        return spelling
    text = escape(spelling)
    try:
        elements = parse_pattern(text).elements
    except PatternError:
        return None
    return text if elements == (Word(word),) and text.isprintable() else None


def _classes_by_word(
    vocabulary: Vocabulary, word_classes: WordClasses, language: str
) -> dict[str, str]:
    """The class of each word that has one. A word in several gets the first."""
    by_word: dict[str, str] = {}
    by_stem: dict[str, str] = {}
    for name in word_classes:
        for word, *more in map(member_words, word_classes[name]):
            if more:
                continue
            if word.inflected and language != ENGLISH:
                by_stem.setdefault(stemmer(language)(word.text), name)
                continue
            for form in inflections(word.text) if word.inflected else (word.text,):
                by_word.setdefault(form, name)
    if by_stem:
        for form in vocabulary.words:
            if found := by_stem.get(stemmer(language)(form)):
                by_word.setdefault(form, found)
    return by_word


def _numbered(readings: Mapping[str, Mapping[Symbol, int]]) -> Alphabet:
    by_text: dict[str, Symbol] = {}
    for views in readings.values():
        for symbol in views:
            by_text.setdefault(symbol.text, symbol)
    numbers = {text: number for number, text in enumerate(sorted(by_text))}
    return Alphabet(
        tuple(by_text[text] for text in numbers),
        {
            word: tuple((numbers[symbol.text], view) for symbol, view in views.items())
            for word, views in readings.items()
        },
    )

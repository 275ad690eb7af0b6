"""Near-variants: patterns that say the same thing in slightly different words.

String similarity cannot decide this, since it puts "is consistent with" nearer to "is inconsistent
with" than "we show" to "we have shown". Patterns are reduced to their gists, and only those whose
gists have the same terms are compared.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rapidfuzz import fuzz

from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.patterns import ClassName, Gap, Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.variants.normalise import GAP, Gist, gist, sense
from cuebook.lexicon.variants.spelling import Speller, is_real
from cuebook.lexicon.word_classes import member_words

# A pattern's meaning is the gist of each of its wordings; its block is their terms, in any order.
Meaning = frozenset[Gist]
Block = tuple[tuple[str, ...], ...]
_Wordings = list[tuple[str, ...]]

_SHORTEST_MISSPELLING = 4


def are_variants(a: str, b: str, word_classes: WordClasses, language: str) -> bool:
    first, second = VariantIndex([a, b], word_classes, language).meanings
    return agree(first, second, language)


def agree(a: Meaning, b: Meaning, language: str) -> bool:
    """Whether each wording of either pattern has a near-variant in the other."""
    return all(any(_alike(x, y, language) for y in b) for x in a - b) and all(
        any(_alike(x, y, language) for x in a) for y in b - a
    )


def block(meaning: Meaning) -> Block:
    """Near-variants share a block."""
    return tuple(sorted({tuple(sorted(each.terms)) for each in meaning}))


def closeness(a: str, b: str) -> float:
    """How alike two near-variants look, from 0 to 100. It ranks them and decides nothing else."""
    return fuzz.token_sort_ratio(a.casefold(), b.casefold())


class VariantIndex:
    """Finds near-variants among `patterns`, which it refers to by index."""

    def __init__(self, patterns: Sequence[str], word_classes: WordClasses, language: str) -> None:
        self._patterns = patterns
        self._language = language
        self._word_classes = word_classes
        self._stand_ins: dict[str, tuple[str, ...]] = {}
        wordings = [self._wordings(pattern) for pattern in patterns]
        self._counts = Counter(word for each in wordings for word in _plain_words(each))
        self._speller = Speller(filter(self._may_be_meant, self._counts), language)
        self._respelt: dict[str, str] = {}
        for word in sorted(self._counts, key=self._rank):
            if meant := self._meant(word):
                self._respelt[word] = meant
        self.meanings = [self._meaning(each, self._respelt) for each in wordings]

    def variants_of(self, pattern: str) -> list[int]:
        """The near-variants of `pattern`, the closest first; itself too, if it is among them."""
        wordings = self._wordings(pattern)
        words = _plain_words(wordings)
        respelt = {word: self._respelt.get(word) or self._meant(word) or word for word in words}
        readings = [respelt]
        # The misspelling may also be on the other side.
        for word in words - self._counts.keys():
            readings += [respelt | {word: seen} for seen in self._misspellings_of(word)]
        found = {
            index
            for meaning in {self._meaning(wordings, reading) for reading in readings}
            for index in self._blocks.get(block(meaning), ())
            if agree(meaning, self.meanings[index], self._language)
        }
        return sorted(found, key=lambda index: (-closeness(pattern, self._patterns[index]), index))

    @cached_property
    def _blocks(self) -> dict[Block, list[int]]:
        blocks = defaultdict(list)
        for index, meaning in enumerate(self.meanings):
            blocks[block(meaning)].append(index)
        return blocks

    @cached_property
    def _doubtful(self) -> list[str]:
        unknown = (word for word in self._counts if not is_real(word, self._language))
        return [word for word in unknown if word not in self._respelt]

    def _misspellings_of(self, word: str) -> list[str]:
        if not self._may_be_meant(word):
            return []
        speller = Speller([word], self._language)
        near = (seen for seen in self._doubtful if seen[0] == word[0])
        return [seen for seen in near if speller.corrections(seen, edits=1)]

    def _may_be_meant(self, word: str) -> bool:
        return self._language != ENGLISH or is_real(word, ENGLISH)

    def _rank(self, word: str) -> tuple[int, str]:
        return -self._counts[word], word

    def _meant(self, seen: str) -> str | None:
        """The word of these patterns that `seen` misspells, if there is no doubt which."""
        found = [
            (cost, word)
            for cost, word in self._speller.corrections(seen, edits=1)
            if word[0] == seen[0] and word not in self._respelt
            # Without a dictionary, the commoner spelling is taken to be right.
            if self._language == ENGLISH or self._rank(word) < self._rank(seen)
        ]
        senses = {sense(word, self._language) for cost, word in found if cost == found[0][0]}
        return found[0][1] if len(senses) == 1 else None

    def _meaning(self, wordings: _Wordings, respelt: Mapping[str, str]) -> Meaning:
        return frozenset(
            gist([respelt.get(word, word) for word in words], self._language) for words in wordings
        )

    def _wordings(self, pattern: str) -> _Wordings:
        parsed, wordings = parse_pattern(pattern), []
        # Each condition counts as one word, so only patterns with the same ones can agree.
        conditions = [str(each).replace("-", " ") for each in parsed.conditions]
        for steps in parsed.wordings():
            words: list[str] = []
            for step in steps:
                if isinstance(step, Word):
                    words.append("~" * step.inflected + step.text + "~" * step.prefix)
                elif isinstance(step, ClassName):
                    words += self._stand_in(step.name)
                elif isinstance(step, Gap):
                    words.append(GAP)
            wordings.append((*words, *conditions))
        return wordings

    def _stand_in(self, name: str) -> tuple[str, ...]:
        """The member that a word class is named after, or that most members mean the same as."""
        if name not in self._stand_ins:
            members = [member_words(member) for member in self._word_classes.get(name, ())]
            words = sorted((member[0] for member in members if len(member) == 1), key=str)
            senses = [sense(word.text, self._language) for word in words]
            typical = [word for word in words if word.text == name.lower()] or [
                word
                for word, its_sense in zip(words, senses, strict=True)
                if 2 * senses.count(its_sense) > len(members)
            ]
            self._stand_ins[name] = (str(typical[0]) if typical else f"@{name}",)
        return self._stand_ins[name]


def _plain_words(wordings: Iterable[tuple[str, ...]]) -> set[str]:
    words = (word for each in wordings for word in each)
    return {word for word in words if len(word) >= _SHORTEST_MISSPELLING and word.isalpha()}


def _alike(a: Gist, b: Gist, language: str) -> bool:
    if a.terms != b.terms and not _reordered(a, b, language):
        return False
    if (
        {a.voice, b.voice} == {"active", "passive"}
        or {a.time, b.time} == {"done", "to come"}
        or {a.part, b.part} == {"noun", "verb"}
    ):
        return False
    if len(a.terms) == 1:
        return a.prepositions == b.prepositions
    return a.prepositions <= b.prepositions or b.prepositions <= a.prepositions


def _reordered(a: Gist, b: Gist, language: str) -> bool:
    """Whether only an adverbial has moved. Subject and object must not change places."""
    if sorted(a.terms) != sorted(b.terms):
        return False
    if language == ENGLISH:
        movable = a.movable | b.movable
        return all(
            [term for term in a.terms if (term in movable) == moves]
            == [term for term in b.terms if (term in movable) == moves]
            for moves in (False, True)
        )
    # With no grammar to go by: one end has moved to the other, perhaps turning verb and pronoun.
    return any(
        _turned_once(a.terms[cut:] + a.terms[:cut], b.terms, bool(cut) and len(a.terms) > 3)
        for cut in range(len(a.terms))
    )


def _turned_once(a: tuple[str, ...], b: tuple[str, ...], may_turn: bool) -> bool:
    differing = [i for i, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    if len(differing) != 2:
        return not differing
    i, j = differing
    return may_turn and j == i + 1 and min(len(a[i]), len(a[j])) <= 4

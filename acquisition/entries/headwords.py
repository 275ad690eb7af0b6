"""Headwords: a pattern's commonest wording, completed by the words that usually surround it.

Each round counts the neighbours of the unfinished wordings over all shards, and adds one word at
either end. So "aim of this" grows into "the aim of this study was to".
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import repeat

import numpy as np

from cuebook.acquisition.entries.grammar import (
    ARTICLES,
    AUXILIARIES,
    can_close,
    can_open,
    is_quotable,
)
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.selection.candidates import count_wordings
from cuebook.acquisition.shards.source import Shard, Source, summed
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.wordings import Words
from cuebook.lexicon.patterns import escape
from cuebook.lexicon.phrases import WordClasses

_ROUNDS = 4
# A neighbour is added if it, with its inflections and its word class, has this share of the uses.
# One more use is counted against it, and it must occur so often itself.
_USUAL, _MIN_USES = 0.55, 2
# A lower share will do for the auxiliary before a verb, and for an end that cannot stand.
_NEEDED = 0.35
# A wording is cut off if a content word follows its last content word in this share of its uses.
_CUT_OFF = 0.75
# Stands for the edge of the sentence, and for any word that occurs only once.
_NOTHING = "."

_Neighbours = tuple[Counter[str], Counter[str]]


def find_headwords(
    source: Source, patterns: Sequence[str], *, kinds: WordKinds, word_classes: WordClasses
) -> list[Words | None]:
    """Each pattern's headword, or None if nobody would quote the pattern."""
    counts = count_wordings(source, [[pattern] for pattern in patterns], word_classes)
    cores = [
        min(each, key=lambda words: (-each[words], words), default=()) for each in counts.groups
    ]
    grown = {core: core for core in cores if core}
    neighbours: dict[Words, _Neighbours] = {}
    for done in range(_ROUNDS + 1):
        if not (unseen := sorted({*grown.values()} - neighbours.keys())):
            break
        neighbours |= _count_neighbours(source, unseen, kinds)
        if done < _ROUNDS:
            longer = {words: _extended(words, neighbours[words], kinds) for words in unseen}
            grown = {core: longer.get(words, words) for core, words in grown.items()}
    headwords = {
        core: trimmed
        for core, words in grown.items()
        if not _is_cut_off(words, neighbours[words], kinds)
        if is_quotable(trimmed := _trimmed(words, kinds), kinds)
    }
    return [headwords.get(core) for core in cores]


def _extended(words: Words, neighbours: _Neighbours, kinds: WordKinds) -> Words:
    left, right = neighbours
    before = _usual(left, kinds, _USUAL if can_open(words[0], kinds.language) else _NEEDED)
    if not before and (verb := _usual(left, kinds, _NEEDED)) and verb[0] in AUXILIARIES:
        before = verb
    after = _usual(right, kinds, _USUAL if can_close(words, kinds) else _NEEDED)
    before, after = (each if all(map(kinds.is_general, each)) else () for each in (before, after))
    return (*before, *words, *after)


def _usual(neighbours: Counter[str], kinds: WordKinds, share: float) -> Words:
    """The commonest form of the word that has this share of the uses, if there is one."""
    by_concept: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, count in neighbours.items():
        by_concept[_pooled(word, kinds)][word] = count
    forms = max(by_concept.values(), key=Counter.total, default=Counter())
    if forms.total() < share * (neighbours.total() + 1):
        return ()
    word, uses = forms.most_common(1)[0]
    return (word,) if uses >= _MIN_USES else ()


def _pooled(word: str, kinds: WordKinds) -> str:
    concept = kinds.concept(word)
    return "the" if word in ARTICLES else "@WORK" if concept == "@PAPER" else concept


def _is_cut_off(words: Words, neighbours: _Neighbours, kinds: WordKinds) -> bool:
    """Whether the words are a piece of a term, or stop before the noun that they lead up to."""
    left, right = neighbours
    for end, side in ((words[0], left), (words[-1], right)):
        usual = _usual(side, kinds, _USUAL)
        if kinds.is_content(end) and usual and kinds.is_content(usual[0]):
            return True
    followed = sum(count for word, count in right.items() if kinds.is_content(word))
    return kinds.is_content(words[-1]) and followed >= _CUT_OFF * (right.total() + 1)


def _trimmed(words: Words, kinds: WordKinds) -> Words:
    while words and not can_close(words, kinds):
        words = words[:-1]
    while words and not can_open(words[0], kinds.language):
        words = words[1:]
    return words


def _count_neighbours(
    source: Source, wordings: Sequence[Words], kinds: WordKinds
) -> dict[Words, _Neighbours]:
    """The words before and after each wording, in alphabetical order."""
    matcher = Matcher([" ".join(map(escape, words)) for words in wordings], {}, source.language)
    counted = summed(source.shards, partial(_neighbours, matcher, kinds.numbers))
    words = (*kinds.words, _NOTHING)
    sides = [Counter[str]() for _ in range(2 * len(wordings))]
    for key, count in zip(counted.keys.tolist(), counted.counts.tolist(), strict=True):
        side, word = divmod(key, len(words))
        sides[side][words[word]] += count
    return {each: (sides[2 * i], sides[2 * i + 1]) for i, each in enumerate(wordings)}


def _neighbours(matcher: Matcher, numbers: Mapping[str, int], shard: Shard) -> KeyCounts:
    """A key is (2 * wording + side) * (number of words + 1) + word."""
    tokens, nothing = shard.tokens, len(numbers)
    number = np.fromiter(map(numbers.get, tokens.vocabulary, repeat(nothing)), np.int64)
    found, keys = matcher.find(tokens), []
    for side, place in enumerate((found.start - 1, found.end)):
        inside = (place >= 0) & (place < tokens.lengths[found.sentence])
        word = np.full(len(found), nothing)
        word[inside] = number[tokens.ids[(tokens.bounds[found.sentence] + place)[inside]]]
        keys.append((2 * found.pattern + side) * (nothing + 1) + word)
    return KeyCounts.of_sorted(np.sort(np.concatenate(keys)))

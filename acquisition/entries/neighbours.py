"""The words that stand before and after a wording, summed up for the rules on headwords."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from cuebook.acquisition.entries.grammar import AUXILIARIES, DETERMINERS, TELLING_NEIGHBOURS
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.shards.source import Shard, Source, summed
from cuebook.corpus.arrays import Ints, run_starts
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.wordings import Words
from cuebook.lexicon.patterns import escape

# Stands for the edge of the sentence, and for any word that occurs only once.
NOTHING = "."
# Stand-ins for the words that count as one.
AUXILIARY, DETERMINER = "be", "the"
# So many more uses are counted against a neighbour, since a few may agree by chance.
_DOUBT = 2
_LISTED, _OTHERS = TELLING_NEIGHBOURS | {",", NOTHING}, ""
# The neighbours of a large corpus are summed up about so many at a time, to save memory.
_BATCH = 2**19


class Side(NamedTuple):
    """The neighbours on one side of a wording.

    `commonest` is the commonest form of the commonest neighbour, and `share` is the share of all
    its forms. `content` counts the content words and numbers. `words` counts commas, `NOTHING` and
    the function words that the rules ask for one by one, and all other words together.
    """

    commonest: str
    share: float
    content: int
    words: Counter[str]


Neighbours = tuple[Side, Side]


def pooled(word: str, kinds: WordKinds) -> str:
    """What the word has in common with the neighbours that count as forms of it."""
    if kinds.language == ENGLISH and (word in AUXILIARIES or word in DETERMINERS):
        return AUXILIARY if word in AUXILIARIES else DETERMINER
    concept = kinds.concept(word)
    return "@WORK" if concept == "@PAPER" else concept


class NeighbourCounter:
    """Counts neighbours, and remembers what kind of word each is for the next time."""

    def __init__(self, kinds: WordKinds) -> None:
        self._kinds, self._words = kinds, (*kinds.words, NOTHING)
        self._pool_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        # By word. A word whose pool is -1 has not been met yet.
        self._pool = np.full(len(self._words), -1)
        self._is_content, self._is_listed = np.zeros((2, len(self._words)), bool)

    def count(self, source: Source, wordings: Sequence[Words]) -> dict[Words, Neighbours]:
        """The neighbours before and after each wording."""
        matcher = Matcher([" ".join(map(escape, words)) for words in wordings], {}, source.language)
        counted = summed(source.shards, partial(_neighbours, matcher, self._kinds.numbers))
        keys, width = counted.keys, len(self._words)
        sides = defaultdict[int, Side](lambda: Side(NOTHING, 0, 0, Counter()))
        cuts = np.unique(np.searchsorted(keys, keys[::_BATCH] // width * width)).tolist()
        for start, end in zip(cuts, [*cuts[1:], len(keys)], strict=False):
            side, word = np.divmod(keys[start:end], width)
            sides |= self._sides(*self._with_one_nothing(side, word, counted.counts[start:end]))
        return {each: (sides[2 * i], sides[2 * i + 1]) for i, each in enumerate(wordings)}

    def _with_one_nothing(self, side: Ints, word: Ints, counts: Ints) -> tuple[Ints, Ints, Ints]:
        """Where a side has real full stops, `NOTHING` is counted with them."""
        stops = np.flatnonzero(word == self._kinds.numbers.get(NOTHING, -1))
        last = np.searchsorted(side, side[stops], side="right") - 1
        has_both, counts = word[last] == len(self._words) - 1, counts.copy()
        counts[stops[has_both]] += counts[last[has_both]]
        side, word, counts = (np.delete(each, last[has_both]) for each in (side, word, counts))
        return side, word, counts

    def _sides(self, side: Ints, word: Ints, counts: Ints) -> dict[int, Side]:
        """The rows are sorted by side and then by word, and ties go to the earlier word."""
        self._meet(word)
        starts = run_starts(side).nonzero()[0]
        cell = np.unique(side * len(self._words) + self._pool[word], return_inverse=True)[1]
        pool_counts = np.bincount(cell, counts).astype(np.int64)[cell]
        winner = np.repeat(
            cell[_first_highest(pool_counts, starts)], np.diff(starts, append=len(side))
        )
        best = _first_highest(counts * (cell == winner), starts)
        totals, content, others = (
            np.add.reduceat(counts * chosen, starts).tolist()
            for chosen in (1, self._is_content[word], ~self._is_listed[word])
        )
        commonest = np.where(counts[best] > 1, word[best], -1).tolist()
        shares = ((counts[best] > 1) * pool_counts[best] / np.add(totals, _DOUBT)).tolist()
        sides = {
            number: Side(self._words[commonest[i]], shares[i], content[i], Counter())
            for i, number in enumerate(side[starts].tolist())
        }
        for each, rest in zip(sides.values(), others, strict=True):
            each.words[_OTHERS] = rest
        listed = (each[self._is_listed[word]].tolist() for each in (side, word, counts))
        for number, neighbour, times in zip(*listed, strict=True):
            sides[number].words[self._words[neighbour]] = times
        return sides

    def _meet(self, words: Ints) -> None:
        new, kinds = np.unique(words[self._pool[words] < 0]), self._kinds
        texts = [self._words[word] for word in new.tolist()]
        self._pool[new] = [self._pool_numbers[pooled(text, kinds)] for text in texts]
        self._is_content[new] = [kinds.is_content(text) or text[0].isdigit() for text in texts]
        self._is_listed[new] = [text in _LISTED for text in texts]


def _first_highest(values: Ints, starts: Ints) -> Ints:
    """In each run from one of `starts` to the next, the index of the first highest value."""
    highest = np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))
    reaching = np.flatnonzero(values == highest)
    return reaching[np.searchsorted(reaching, starts)]


def _neighbours(matcher: Matcher, numbers: Mapping[str, int], shard: Shard) -> KeyCounts:
    """A key is (2 * wording + side) * (number of words + 1) + word."""
    tokens, nothing, repeats = shard.tokens, len(numbers), shard.repeats(matcher)
    number = np.fromiter(map(numbers.get, tokens.vocabulary, repeat(nothing)), np.int64)
    found, keys = matcher.find(repeats.tokens), []
    match, sentence = repeats.expanded(found.sentence)
    for side, place in enumerate((found.start[match] - 1, found.end[match])):
        inside = (place >= 0) & (place < tokens.lengths[sentence])
        word = np.full(len(match), nothing)
        word[inside] = number[tokens.ids[(tokens.bounds[sentence] + place)[inside]]]
        keys.append((2 * found.pattern[match] + side) * (nothing + 1) + word)
    return KeyCounts.of_sorted(np.sort(np.concatenate(keys)))

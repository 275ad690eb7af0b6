"""Headwords: a pattern's commonest wording, completed by the words that usually surround it.

Each round counts the neighbours of the unfinished wordings over all shards, and adds one word at
either end. So "aim of this" grows into "the aim of this study was to".
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import repeat

import numpy as np

from cuebook.acquisition.entries.grammar import (
    AUXILIARIES,
    DETERMINERS,
    can_close,
    can_open,
    is_noun,
    is_quotable,
    is_relative_clause,
    with_determiner,
)
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.selection.candidates import count_wordings
from cuebook.acquisition.shards.source import Shard, Source, summed
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.wordings import Words
from cuebook.lexicon.patterns import escape
from cuebook.lexicon.phrases import WordClasses

_ROUNDS = 5
# A neighbour is added if it, with its inflections and its word class, has this share of the uses.
# All auxiliaries count as one word, and so do all determiners.
_USUAL = 0.55
# A lower share will do for those two kinds before a wording, and at an end that cannot stand.
_NEEDED = 0.35
# A wording is a piece of a term if a content word that cannot be added has this share.
_TERM = 0.5
# So many more uses are counted against a neighbour, since a few may agree by chance.
_DOUBT = 2
# A wording is set off if this share of its uses open a sentence or follow a comma.
_SET_OFF = 0.4
# A wording is cut off if a content word follows its last content word in this share of its uses.
_CUT_OFF = 0.75
# Stands for the edge of the sentence, and for any word that occurs only once.
_NOTHING = "."

_Neighbours = tuple[Counter[str], Counter[str]]
# Stand-ins for the words that count as one.
_AUXILIARY, _DETERMINER = "be", "the"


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
    longer: dict[Words, Words] = {}
    for done in range(_ROUNDS + 1):
        for core, words in grown.items():
            while longer.get(words, words) != words:
                grown[core] = words = longer[words]
        if not (unseen := sorted({*grown.values()} - neighbours.keys())):
            break
        neighbours |= _count_neighbours(source, unseen, kinds)
        if done < _ROUNDS:
            longer |= {words: _extended(words, neighbours[words], kinds) for words in unseen}
    finished = {words: _finished(words, neighbours[words], kinds) for words in {*grown.values()}}
    named = {
        core: finished[words] for core, words in grown.items() if _is_kernel(core, words, kinds)
    }
    return [named.get(core) for core in cores]


def _is_kernel(core: Words, grown: Words, kinds: WordKinds) -> bool:
    """Whether `core` stands for what it grew into, as "we have" does not for "we have shown"."""
    return any(map(kinds.is_content, core)) or not any(map(kinds.is_content, grown))


def _extended(words: Words, neighbours: _Neighbours, kinds: WordKinds) -> Words:
    """The words with their usual neighbour at either end, unless that is subject matter."""
    (before, left_share), (after, right_share) = (_commonest(side, kinds) for side in neighbours)
    is_needed = not can_open(words[0], kinds.language) or (
        kinds.is_content(words[0]) and _pooled(before, kinds) in (_AUXILIARY, _DETERMINER)
    )
    if left_share >= (_NEEDED if is_needed else _USUAL) and kinds.is_general(before):
        words = (before, *words)
    if right_share >= (_USUAL if can_close(words, kinds) else _NEEDED) and kinds.is_general(after):
        words = (*words, after)
    return words


def _commonest(neighbours: Counter[str], kinds: WordKinds) -> tuple[str, float]:
    """The commonest form of the commonest neighbour, and the share of all its forms."""
    totals = Counter[str]()
    for word, count in neighbours.items():
        totals[_pooled(word, kinds)] += count
    for pooled, total in totals.most_common(1):
        forms = (word for word in neighbours if _pooled(word, kinds) == pooled)
        if neighbours[form := max(forms, key=neighbours.__getitem__)] > 1:
            return form, total / (neighbours.total() + _DOUBT)
    return _NOTHING, 0


def _pooled(word: str, kinds: WordKinds) -> str:
    if kinds.language == ENGLISH and (word in AUXILIARIES or word in DETERMINERS):
        return _AUXILIARY if word in AUXILIARIES else _DETERMINER
    concept = kinds.concept(word)
    return "@WORK" if concept == "@PAPER" else concept


def _finished(words: Words, neighbours: _Neighbours, kinds: WordKinds) -> Words | None:
    """The words without their loose ends, or None if they make no headword."""
    left, right = neighbours
    (before, left_share), (after, right_share) = (_commonest(side, kinds) for side in neighbours)
    if left_share >= _TERM and kinds.is_content(before) and kinds.is_content(words[0]):
        return None  # It is the end of a term.
    if right_share >= _TERM and kinds.is_content(after):
        return None  # It is the start of one.
    followed = sum(
        count for word, count in right.items() if kinds.is_content(word) or word[0].isdigit()
    )
    leads_on = followed >= _CUT_OFF * (right.total() + 1)
    is_verb = words[-1].endswith("ing") or words[-2:-1] in (("we",), ("i",))
    if kinds.is_content(words[-1]) and leads_on and not is_verb:
        return None  # It stops before the noun that it leads up to.
    if words[0] in ("of", "be", "been") and kinds.language == ENGLISH:
        return None  # It hangs on words that vary.
    if is_relative_clause(words, right):
        return None
    if is_noun(left) and words[1:] == ("that",) and not kinds.is_signal(words[0]):
        return None  # It is a noun before a relative clause.
    set_off = left[","] + left[_NOTHING] >= _SET_OFF * left.total()
    trimmed = _trimmed(words, kinds)
    if not is_quotable(trimmed, kinds, set_off=set_off):
        return None
    return with_determiner(trimmed, left, kinds) if trimmed[0] == words[0] else trimmed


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

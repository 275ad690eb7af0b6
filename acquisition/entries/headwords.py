"""Headwords: a pattern's commonest wording, completed by the words that usually surround it.

Each round counts the neighbours of the unfinished wordings over all shards, and adds one word at
either end. So "aim of this" grows into "the aim of this study was to".
"""

from collections.abc import Sequence

from cuebook.acquisition.entries.grammar import (
    can_close,
    can_open,
    is_noun,
    is_quotable,
    is_relative_clause,
    with_determiner,
)
from cuebook.acquisition.entries.neighbours import (
    AUXILIARY,
    DETERMINER,
    NOTHING,
    NeighbourCounter,
    Neighbours,
    pooled,
)
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.selection.candidates import count_wordings
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.wordings import Words
from cuebook.lexicon.phrases import WordClasses

_ROUNDS = 5
# A neighbour is added if it, with its inflections and its word class, has this share of the uses.
# All auxiliaries count as one word, and so do all determiners.
_USUAL = 0.55
# A lower share will do for those two kinds before a wording, and at an end that cannot stand.
_NEEDED = 0.35
# A wording is a piece of a term if a content word that cannot be added has this share.
_TERM = 0.5
# A wording is set off if this share of its uses open a sentence or follow a comma.
_SET_OFF = 0.4
# A wording is cut off if a content word follows its last content word in this share of its uses.
_CUT_OFF = 0.75


def find_headwords(
    source: Source, patterns: Sequence[str], *, kinds: WordKinds, word_classes: WordClasses
) -> list[Words | None]:
    """Each pattern's headword, or None if nobody would quote the pattern."""
    counts = count_wordings(source, [[pattern] for pattern in patterns], word_classes)
    cores = [max(sorted(each), key=each.__getitem__, default=()) for each in counts.groups]
    grown = {core: core for core in cores if core}
    neighbours: dict[Words, Neighbours] = {}
    longer: dict[Words, Words] = {}
    counter = NeighbourCounter(kinds)
    for done in range(_ROUNDS + 1):
        for core, words in grown.items():
            while longer.get(words, words) != words:
                grown[core] = words = longer[words]
        if not (unseen := sorted({*grown.values()} - neighbours.keys())):
            break
        neighbours |= counter.count(source, unseen)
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


def _extended(words: Words, neighbours: Neighbours, kinds: WordKinds) -> Words:
    """The words with their usual neighbour at either end, unless that is subject matter."""
    left, right = neighbours
    is_needed = not can_open(words[0], kinds.language) or (
        kinds.is_content(words[0]) and pooled(left.commonest, kinds) in (AUXILIARY, DETERMINER)
    )
    if left.share >= (_NEEDED if is_needed else _USUAL) and kinds.is_general(left.commonest):
        words = (left.commonest, *words)
    if right.share >= (_USUAL if can_close(words, kinds) else _NEEDED) and kinds.is_general(
        right.commonest
    ):
        words = (*words, right.commonest)
    return words


def _finished(words: Words, neighbours: Neighbours, kinds: WordKinds) -> Words | None:
    """The words without their loose ends, or None if they make no headword."""
    left, right = neighbours
    if left.share >= _TERM and kinds.is_content(left.commonest) and kinds.is_content(words[0]):
        return None  # It is the end of a term.
    if right.share >= _TERM and kinds.is_content(right.commonest):
        return None  # It is the start of one.
    leads_on = right.content >= _CUT_OFF * (right.words.total() + 1)
    is_verb = words[-1].endswith("ing") or words[-2:-1] in (("we",), ("i",))
    if kinds.is_content(words[-1]) and leads_on and not is_verb:
        return None  # It stops before the noun that it leads up to.
    if words[0] in ("of", "be", "been") and kinds.language == ENGLISH:
        return None  # It hangs on words that vary.
    if is_relative_clause(words, right.words):
        return None
    if is_noun(left.words) and words[1:] == ("that",) and not kinds.is_signal(words[0]):
        return None  # It is a noun before a relative clause.
    set_off = left.words[","] + left.words[NOTHING] >= _SET_OFF * left.words.total()
    trimmed = _trimmed(words, kinds)
    if not is_quotable(trimmed, kinds, set_off=set_off):
        return None
    return with_determiner(trimmed, left.words, kinds) if trimmed[0] == words[0] else trimmed


def _trimmed(words: Words, kinds: WordKinds) -> Words:
    while words and not can_close(words, kinds):
        words = words[:-1]
    while words and not can_open(words[0], kinds.language):
        words = words[1:]
    return words

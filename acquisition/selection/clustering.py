"""Grouping near-variant patterns, and one pattern for a whole group."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import LCSseq

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.text.inflection import lemma
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.matcher import inflections
from cuebook.lexicon.patterns import (
    MAX_GAP_TOKENS,
    ClassName,
    Element,
    Gap,
    Group,
    Pattern,
    PatternError,
    Start,
    Step,
    Word,
    escape,
    parse_pattern,
)
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.variants.index import Block, Meaning, VariantIndex, agree, block, closeness
from cuebook.lexicon.variants.spelling import real_words
from cuebook.lexicon.word_classes import default_word_classes, member_words

# Two role profiles clash when their total variation distance is this much above sampling noise.
_MAX_PROFILE_DISTANCE = 0.35
_NOISE = 0.7

# Past these, a covering pattern is harder to read than the list of its members.
_MAX_GROUPS = 3
_MAX_ALTERNATIVES = 5
_MAX_WORDINGS = 64

_Wording = tuple[Step, ...]
_Reaches = dict[Step, set[tuple[str, ...]]]


@dataclass
class _Cluster:
    members: list[int] = field(default_factory=list)
    meanings: set[Meaning] = field(default_factory=set)


def cluster_patterns(
    patterns: Sequence[str],
    word_classes: WordClasses,
    language: str,
    profiles: ArrayLike | None = None,
) -> list[list[int]]:
    """Clusters of indices into `patterns`, which come best first. A cluster's head is its first.

    A pattern joins a cluster only as a near-variant of every member, so nothing chains. `profiles`
    has a row of role counts for each pattern; patterns whose roles clearly differ stay apart.
    """
    counts = None if profiles is None else np.asarray(profiles, np.float64)
    if counts is not None and len(counts) != len(patterns):
        raise ValueError(f"{len(patterns)} patterns need as many profiles, not {len(counts)}")
    clusters = []
    blocks: defaultdict[Block, list[_Cluster]] = defaultdict(list)
    for index, meaning in enumerate(VariantIndex(patterns, word_classes, language).meanings):
        neighbours = blocks[block(meaning)]
        fitting = [
            cluster
            for cluster in neighbours
            if meaning in cluster.meanings
            or all(agree(meaning, other, language) for other in cluster.meanings)
            if counts is None or _roles_fit(counts[index], counts[cluster.members])
        ]
        if fitting:
            _, _, home = max(
                (closeness(patterns[index], patterns[each.members[0]]), -rank, each)
                for rank, each in enumerate(fitting)
            )
        else:
            home = _Cluster()
            neighbours.append(home)
            clusters.append(home.members)
        home.members.append(index)
        home.meanings.add(meaning)
    return clusters


def cluster_lines(text: str, language: str, repairs: Repairs, source: str) -> list[list[str]]:
    """Clusters of the lines of `text`, as written. One that is no pattern is taken literally."""
    patterns: dict[str, str | None] = {}
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        place = f"{source}, line {number}"
        if line in patterns:
            repairs.note("repeated line dropped", place)
        elif not line:
            continue
        elif _is_pattern(line):
            patterns[line] = line
        elif _is_pattern(escape(line)):
            repairs.note("line that is no valid pattern taken literally", place)
            patterns[line] = escape(line)
        else:
            repairs.note("line that cannot be a phrase left by itself", place)
            patterns[line] = None
    usable = {line: pattern for line, pattern in patterns.items() if pattern}
    lines = list(usable)
    found = cluster_patterns(list(usable.values()), default_word_classes(language), language)
    by_head = {lines[members[0]]: [lines[i] for i in members] for members in found}
    return [by_head.get(line, [line]) for line in patterns if line in by_head or line not in usable]


def _is_pattern(text: str) -> bool:
    try:
        parse_pattern(text)
    except PatternError:
        return False
    return True


def _roles_fit(profile: NDArray[np.float64], others: NDArray[np.float64]) -> bool:
    others = others[others.any(axis=1)]
    total, totals = profile.sum(), others.sum(axis=1)
    if not total:
        return True
    distances = np.abs(others / totals[:, None] - profile / total).sum(axis=1) / 2
    noise = _NOISE * np.sqrt(1 / total + 1 / totals)
    return bool((distances - noise <= _MAX_PROFILE_DISTANCE).all())


def covering_pattern(
    patterns: Sequence[str], word_classes: WordClasses | None = None, language: str = ENGLISH
) -> str | None:
    """One readable pattern that matches all that `patterns` do and means nothing more, or None.

    It may be one of `patterns`. Given `word_classes`, a class takes in its own members.
    """
    parsed = list(map(parse_pattern, patterns))
    steps = (step for pattern in parsed for step in pattern.steps())
    if any(p.conditions for p in parsed) or any(isinstance(s, Word) and s.prefix for s in steps):
        return None
    wordings = [wording for pattern in parsed for wording in pattern.wordings()]
    if not wordings or len(wordings) > _MAX_WORDINGS:
        return None
    anchored = all(wording[0] == Start() for wording in wordings)
    wordings = [wording[wording[0] == Start() :] for wording in wordings]
    wider = _wider_steps(wordings, word_classes or {}, language)
    wordings = list(dict.fromkeys(tuple(wider.get(s, s) for s in each) for each in wordings))

    elements = _merged(wordings, _reaches(wordings, word_classes or {}, language))
    groups = [element for element in elements if isinstance(element, Group)]
    if len(groups) > _MAX_GROUPS or any(len(g.alternatives) > _MAX_ALTERNATIVES for g in groups):
        return None
    if len(groups) == len(elements) and any(len(wording) > 1 for wording in wordings):
        return None
    pattern = Pattern((Start(),) * anchored + tuple(elements))
    if not _is_pattern(str(pattern)) or parse_pattern(str(pattern)) != pattern:
        return None
    # Groups combine freely, and so can allow a wording that says less than any member does.
    classes = default_word_classes(language) if word_classes is None else word_classes
    whole, *members = VariantIndex([str(pattern), *patterns], classes, language).meanings
    meant = {terms for member in members for terms in block(member)}
    return str(pattern) if meant.issuperset(block(whole)) else None


def _wider_steps(
    wordings: list[_Wording], word_classes: WordClasses, language: str
) -> dict[Step, Step]:
    """`~show` for words of which several forms occur, and a class for its members."""
    steps = list(dict.fromkeys(step for wording in wordings for step in wording))
    words = [step for step in steps if isinstance(step, Word)]
    wider: dict[Step, Step] = {}
    if language == ENGLISH:
        families = defaultdict(list)
        for word in words:
            families[lemma(word.text, real_words(ENGLISH))].append(word)
        for base, family in families.items():
            if len(family) > 1 and base.isalpha() and base not in ("a", "this", "that"):
                covered = (word for word in family if _forms(word) <= inflections(base))
                wider |= dict.fromkeys(covered, Word(base, inflected=True))
    for step in steps:
        if isinstance(step, ClassName):
            members = map(member_words, word_classes.get(step.name, ()))
            single = [member[0] for member in members if len(member) == 1]
            forms = {form for word in single for form in _forms(word) if language == ENGLISH}
            wider |= {word: step for word in words if word in single or _forms(word) <= forms}
    return wider


def _forms(word: Word) -> frozenset[str]:
    return inflections(word.text) if word.inflected else frozenset({word.text})


def _reaches(wordings: list[_Wording], word_classes: WordClasses, language: str) -> _Reaches:
    """For each word and class, the sequences of words that it is known to match."""

    def forms(word: Word) -> frozenset[str]:
        return _forms(word) if language == ENGLISH else frozenset({str(word)})

    reaches: _Reaches = {}
    for step in {step for wording in wordings for step in wording}:
        if isinstance(step, Word):
            reaches[step] = set(product(forms(step)))
        elif isinstance(step, ClassName) and step.name in word_classes:
            members = map(member_words, word_classes[step.name])
            reaches[step] = {words for each in members for words in product(*map(forms, each))}
    return reaches


def _covers(wide: _Wording, narrow: _Wording, reaches: _Reaches) -> bool:
    """Whether `wide` matches whatever `narrow` does."""
    if not wide or not narrow:
        return wide == narrow
    first, other = wide[0], narrow[0]
    same = first == other or (other in reaches and reaches[other] <= reaches.get(first, set()))
    if same and _covers(wide[1:], narrow[1:], reaches):
        return True
    if first != Gap():
        return False
    longest = (max(map(len, reaches[s])) if s in reaches else MAX_GAP_TOKENS + 1 for s in narrow)
    return any(
        tokens <= MAX_GAP_TOKENS and _covers(wide[1:], narrow[taken:], reaches)
        for taken, tokens in enumerate(accumulate(longest), 1)
    )


def _merged(wordings: list[_Wording], reaches: _Reaches) -> list[Element]:
    """The steps that all wordings share, with a group wherever they differ."""
    numbers: dict[Step, int] = {}
    coded = [[numbers.setdefault(step, len(numbers)) for step in each] for each in wordings]
    shared = coded[0]
    for each in coded[1:]:
        runs = LCSseq.editops(shared, each).as_matching_blocks()
        shared = [number for run in runs for number in shared[run.a : run.a + run.size]]
    steps = list(numbers)
    elements: list[Element] = []
    for step in (steps[number] for number in shared):
        cuts = [(each, each.index(step)) for each in wordings]
        elements += [*_group([each[:cut] for each, cut in cuts], reaches), step]
        wordings = [each[cut + 1 :] for each, cut in cuts]
    return elements + _group(wordings, reaches)


def _group(pieces: list[_Wording], reaches: _Reaches) -> list[Element]:
    """The pieces as alternatives, less each that another covers: "(have|*)" says only "*"."""
    kept: list[_Wording] = []
    for piece in filter(None, pieces):
        if not any(_covers(other, piece, reaches) for other in kept):
            kept = [*(other for other in kept if not _covers(piece, other, reaches)), piece]
    if len(kept) < len(set(pieces)) and () not in pieces:
        # What is left may have more in common.
        return _merged(kept, reaches)
    return [Group(tuple(kept), optional=() in pieces)] if kept else []

"""The few phrases of each sentence that speak most for what a model made of it."""

from collections.abc import Sequence
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from cuebook.classifier.model import Model
from cuebook.classifier.summaries.columns import from_columns
from cuebook.corpus.arrays import Floats, Ints, offsets, ranges, run_starts
from cuebook.corpus.documents import Sentence
from cuebook.corpus.text.token_offsets import character_spans
from cuebook.corpus.text.tokens import Tokens
from cuebook.lexicon.matching.find import Occurrence
from cuebook.lexicon.matching.matcher import Matches
from cuebook.lexicon.phrases import Phrase

_MOST_PHRASES = 4
# Each match of a sentence is compared with every other, so only the first so many count.
_MOST_MATCHES = 200
# A phrase that is this weak beside the sentence's strongest is not shown.
_FAINTEST = 0.25


def phrase_support(model: Model) -> Floats:
    """Phrases by roles: how much each speaks for extracting a sentence and giving it that role.

    Grades count beside weights, since phrases that training never met act through them alone.
    """
    snapshot = model.snapshot
    roles = model.roles if model.role_step else ("",)
    numbers = {name: number for number, name in enumerate(snapshot.scheme.classes)}
    agreement = np.array(
        [
            [(role in signalled) - 0.5 * bool(signalled) for role in roles]
            for signalled in snapshot.scheme.classes.values()
        ]
    )
    qualities = np.array([phrase.quality for phrase in snapshot.phrases]).reshape(-1, 1)
    by_phrase = agreement[[numbers[phrase.class_] for phrase in snapshot.phrases]]
    support: Floats = 0.25 * qualities + by_phrase * bool(model.role_step)
    if model.extraction_step:
        support += model.extraction_step.phrase_weights
    if step := model.role_step:
        support += step.phrase_weights - step.phrase_weights.mean(axis=1, keepdims=True)
    return support


class Shown(NamedTuple):
    """The phrases to show for many sentences, in the order of the text.

    Those of sentence i are `occurrences[bounds[i]:bounds[i + 1]]`.
    """

    occurrences: tuple[Occurrence, ...]
    bounds: list[int]


def supporting_phrases(
    sentences: Sequence[Sentence],
    tokens: Tokens,
    *,
    matches: Matches,
    phrases: Sequence[Phrase],
    support: Floats,
) -> Shown:
    """Each sentence's strongest `matches` that do not overlap. `support` has a value for each.

    A match is as strong as all that lie within it, so of nested ones the longest, which reads best,
    is taken.
    """
    useful = np.flatnonzero(support > 0)
    owner = matches.sentence[useful]
    firsts = offsets(np.bincount(owner, minlength=len(sentences)))
    useful = useful[np.arange(len(useful)) - firsts[owner] < _MOST_MATCHES]
    own, owner = support[useful], matches.sentence[useful]
    start, end = matches.start[useful], matches.end[useful]
    strength = _with_nested(own, sentence=owner, start=start, end=end)

    kept = _strongest_apart(strength, own, sentence=owner, start=start, end=end)
    owner = owner[kept]
    spans = character_spans(sentences, tokens, sentence=owner, start=start[kept], end=end[kept])
    texts = [sentence.text for sentence in sentences]
    occurrences = from_columns(
        Occurrence,
        len(spans),
        start=map(itemgetter(0), spans),
        end=map(itemgetter(1), spans),
        text=[texts[index][a:b] for index, (a, b) in zip(owner.tolist(), spans, strict=True)],
        phrase=map(phrases.__getitem__, matches.pattern[useful[kept]].tolist()),
        read_as=repeat(None),
    )
    return Shown(occurrences, offsets(np.bincount(owner, minlength=len(sentences))).tolist())


def _strongest_apart(
    strength: Floats, own: Floats, *, sentence: Ints, start: Ints, end: Ints
) -> Ints:
    """The indices of the matches to show, in order.

    In each round, every sentence takes its strongest match, and loses those that overlap it. Of
    equally strong ones it takes that with the most support of its `own`, and then the first.
    """
    left = np.flatnonzero(strength >= _FAINTEST * _group_maxima(strength, sentence))
    taken = np.zeros(len(strength), bool)
    for _ in range(_MOST_PHRASES):
        best = left
        for values in (strength, own):
            best = best[values[best] == _group_maxima(values[best], sentence[best])]
        best = best[run_starts(sentence[best])]
        taken[best] = True
        rival = best[np.cumsum(run_starts(sentence[left])) - 1]
        left = left[(end[left] <= start[rival]) | (start[left] >= end[rival])]
    return np.flatnonzero(taken)


def _group_maxima(values: Floats, groups: Ints) -> Floats:
    """For each value, the greatest in its group. A group's values are next to each other."""
    starts = np.flatnonzero(run_starts(groups))
    return np.repeat(np.maximum.reduceat(values, starts), np.diff(starts, append=len(values)))


def _with_nested(values: Floats, *, sentence: Ints, start: Ints, end: Ints) -> Floats:
    """For each match, the sum of the values of those within it. They come by sentence and start."""
    width = end.max(initial=0) + 1
    places = sentence.astype(np.int64) * width + start
    first = np.searchsorted(places, places)
    counts = np.searchsorted(places, places + end - start) - first
    outer, inner = np.repeat(np.arange(len(values)), counts), ranges(first, counts)
    sums = np.bincount(outer, values[inner] * (end[inner] <= end[outer]), len(values))
    return sums.astype(np.float64)

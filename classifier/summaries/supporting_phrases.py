"""The few phrases of each sentence that speak most for what a model made of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from cuebook.classifier.model import Model
from cuebook.corpus.arrays import Floats, Ints, ranges
from cuebook.corpus.documents import Sentence
from cuebook.corpus.text.token_offsets import character_spans
from cuebook.corpus.text.tokens import Tokens
from cuebook.lexicon.matching.find import Occurrence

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
    support = np.zeros((len(snapshot.phrases), len(roles)))
    for row, phrase in enumerate(snapshot.phrases):
        signalled = snapshot.scheme.classes[phrase.class_]
        agreement = [(role in signalled) - 0.5 * bool(signalled) for role in roles]
        support[row] = 0.25 * phrase.quality + np.array(agreement) * bool(model.role_step)
    if model.extraction_step:
        support += model.extraction_step.phrase_weights
    if step := model.role_step:
        support += step.phrase_weights - step.phrase_weights.mean(axis=1, keepdims=True)
    return support


def supporting_phrases(
    sentences: Sequence[Sentence], tokens: Tokens, *, model: Model, support: Floats, roles: Ints
) -> dict[int, tuple[Occurrence, ...]]:
    """By sentence, the strongest matches that do not overlap, in the order of the text.

    `support` comes from `phrase_support`, and `roles` has its column for each sentence. A match is
    as strong as all that lie within it, so of nested ones the longest, which reads best, is taken.
    """
    matches = model.snapshot.matcher.find(tokens)
    own = support[matches.pattern, roles[matches.sentence]]
    useful = np.flatnonzero(own > 0)
    owner = matches.sentence[useful]
    useful = useful[np.arange(len(useful)) - np.searchsorted(owner, owner) < _MOST_MATCHES]
    table = np.stack([matches.sentence, matches.start, matches.end, matches.pattern])[:, useful]
    own, owner = own[useful], table[0]
    strength = _with_nested(own, sentence=owner, start=table[1], end=table[2])
    strongest = np.zeros(len(sentences))
    np.maximum.at(strongest, owner, strength)
    order = np.lexsort((-own, -strength, owner))
    order = order[(strength >= _FAINTEST * strongest[owner])[order]]

    kept = sorted(_apart(table[:, order].T.tolist()))
    owner, start, end, _ = np.array(kept, np.int64).reshape(-1, 4).T
    spans = character_spans(sentences, tokens, sentence=owner, start=start, end=end)
    found: dict[int, tuple[Occurrence, ...]] = {}
    phrases = model.snapshot.phrases
    for (index, _, _, phrase), (first, last) in zip(kept, spans, strict=True):
        occurrence = Occurrence(first, last, sentences[index].text[first:last], phrases[phrase])
        found[index] = (*found.get(index, ()), occurrence)
    return found


def _apart(ranked: Iterable[list[int]]) -> Iterator[list[int]]:
    """The first few matches of each sentence that overlap no earlier one.

    A match is its sentence, start, end and phrase.
    """
    for _, matches in groupby(ranked, itemgetter(0)):
        taken, room = set[int](), _MOST_PHRASES
        for match in matches:
            if room and taken.isdisjoint(span := range(match[1], match[2])):
                taken.update(span)
                room -= 1
                yield match


def _with_nested(values: Floats, *, sentence: Ints, start: Ints, end: Ints) -> Floats:
    """For each match, the sum of the values of those within it. They come by sentence and start."""
    width = end.max(initial=0) + 1
    places = sentence.astype(np.int64) * width + start
    first = np.searchsorted(places, places)
    counts = np.searchsorted(places, places + end - start) - first
    outer, inner = np.repeat(np.arange(len(values)), counts), ranges(first, counts)
    sums = np.bincount(outer, values[inner] * (end[inner] <= end[outer]), len(values))
    return sums.astype(np.float64)

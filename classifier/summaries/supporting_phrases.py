"""The few phrases of each sentence that speak most for what a model made of it."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from cuebook.classifier.model import Model
from cuebook.corpus.arrays import Floats, Ints, ranges
from cuebook.corpus.documents import Sentence
from cuebook.corpus.text.tokens import Tokens, tokenize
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

    found, phrases = {}, model.snapshot.phrases
    for index, ranked in groupby(table[:, order].T.tolist(), itemgetter(0)):
        kept: list[tuple[int, int, int]] = []
        for _, first, last, phrase in ranked:
            if len(kept) < _MOST_PHRASES and all(last <= a or b <= first for a, b, _ in kept):
                kept.append((first, last, phrase))
        text = sentences[index].text
        words = tokenize(text, sentences[index].marks)
        spans = [(words[a].start, words[b - 1].end, phrase) for a, b, phrase in sorted(kept)]
        found[index] = tuple(Occurrence(a, b, text[a:b], phrases[p]) for a, b, p in spans)
    return found


def _with_nested(values: Floats, *, sentence: Ints, start: Ints, end: Ints) -> Floats:
    """For each match, the sum of the values of those within it. They come by sentence and start."""
    width = end.max(initial=0) + 1
    places = sentence.astype(np.int64) * width + start
    first = np.searchsorted(places, places)
    counts = np.searchsorted(places, places + end - start) - first
    outer, inner = np.repeat(np.arange(len(values)), counts), ranges(first, counts)
    sums = np.bincount(outer, values[inner] * (end[inner] <= end[outer]), len(values))
    return sums.astype(np.float64)

"""How much a sentence is like its document's abstract. Used only when a user asks for it."""

from collections.abc import Iterator, Sequence

import numpy as np

from cuebook.classifier.features.content import Terms, row_maxima, standardised
from cuebook.classifier.features.matrix import Column
from cuebook.corpus.arrays import Floats
from cuebook.corpus.documents import Corpus
from cuebook.corpus.text.languages import stemmer
from cuebook.corpus.text.tokens import Tokens, tokenize_all

_IN_ORDER = ("word pairs", "word triples", "subsequence", "long subsequence", "best", "claim")
# How sharply a sentence of the abstract favours the body sentence that is most like it.
_SHARPNESS = 20

_Words = Sequence[str]


def abstract_columns(corpus: Corpus, tokens: Tokens, terms: Terms) -> Iterator[Column]:
    abstracts = [s for document in corpus.documents for s in document.abstract]
    summaries, sizes = tokenize_all(abstracts), [len(d.abstract) for d in corpus.documents]
    labels, vectors = terms.labels, terms.vectors

    summary = terms.unit(terms.counts(summaries, np.repeat(np.arange(len(sizes)), sizes)))
    pairs = (summary @ vectors.T).tocoo()
    nearest = row_maxima(pairs.T)
    yield "abstract:nearest sentence", 3 * nearest
    yield "abstract:nearest sentence, in document", standardised(nearest, labels)
    yield "abstract:likeness", standardised(terms.likeness(summary.sum(axis=0)), labels)
    best = pairs.data >= row_maxima(pairs)[pairs.row]
    yield "abstract:best match", 3.0 * np.bincount(pairs.col[best], pairs.data[best], len(tokens))

    body, remaining = _stems(tokens, corpus.language), iter(_stems(summaries, corpus.language))
    values = np.zeros((len(_IN_ORDER), len(tokens)))
    for start, end, size in zip(labels.bounds, labels.bounds[1:], sizes, strict=False):
        abstract = [next(remaining) for _ in range(size)]
        if abstract and end > start:
            values[:, start:end] = _in_order(abstract, body[start:end])
    yield from zip((f"abstract:in order, {name}" for name in _IN_ORDER), values, strict=True)


def _stems(tokens: Tokens, language: str) -> list[_Words]:
    stems = {word: stemmer(language)(word) for word in tokens.vocabulary if word[0].isalpha()}
    return [[stems[w] for w in tokens.words(i) if w in stems] for i in range(len(tokens))]


def _in_order(abstract: Sequence[_Words], body: Sequence[_Words]) -> list[Floats]:
    """The measures of `_IN_ORDER`. Unlike cosines, they heed word order and function words."""
    # Most models have no use for these features, and start sooner without this library.
    from rapidfuzz import process
    from rapidfuzz.distance import LCSseq

    def shared(size: int) -> Floats:
        known = {run for words in abstract for run in _runs(words, size)}
        return np.array([len(known & _runs(words, size)) for words in body], np.float64)

    lengths = np.array([len(words) for words in body])
    common = process.cdist(abstract, body, scorer=LCSseq.similarity, dtype=np.float64)
    dice = 2 * common / (np.add.outer([len(words) for words in abstract], lengths) + 2)
    claims = np.exp(_SHARPNESS * dice)
    return [
        3 * shared(2) / (3 + lengths),
        np.log1p(shared(3)),
        3 * dice.max(axis=0),
        5 * np.maximum(dice.max(axis=0) - 0.4, 0),
        3 * (dice * (dice == dice.max(axis=1, keepdims=True))).max(axis=0),
        2 * np.minimum((claims / claims.sum(axis=1, keepdims=True)).sum(axis=0), 1),
    ]


def _runs(words: _Words, size: int) -> set[tuple[str, ...]]:
    return set(zip(*(words[i:] for i in range(size)), strict=False))

"""The five features of Teufel and Moens (1999) that need no lexicon, as their paper has them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cuebook.classifier.features.matrix import Column, categories
from cuebook.classifier.features.position import CLOSING, OPENING, header_groups
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.arrays import Floats, Ints, run_starts

_LONG_SENTENCE = 15
_THEMATIC_WORDS, _THEMATIC_SENTENCES = 10, 40
_TITLE_SENTENCES = 18
_LOCATIONS = [f"{z}, {p}" for z in ("middle", "opening", "closing") for p in ("inner", "edge")]
_NO_YES = ("no", "yes")


@dataclass(frozen=True)
class Collection:
    """Document frequencies for tf-idf.

    `spread` says how many of the training `documents` have each stem, if more than one does.
    """

    documents: int
    spread: Mapping[str, int]

    @classmethod
    def of(cls, prepared: PreparedCorpus) -> "Collection":
        stems = prepared.terms.stems.numbers
        counts = np.bincount(prepared.terms.stem, minlength=len(stems)).tolist()
        spread = {stem: count for stem, count in zip(stems, counts, strict=True) if count > 1}
        return cls(prepared.labels.documents, spread)


def heuristic_columns(prepared: PreparedCorpus, collection: Collection) -> Iterator[Column]:
    """Location, header, length, title words and thematic words, each one-hot encoded."""
    layout, terms, lengths = prepared.layout, prepared.terms, prepared.shard.tokens.lengths
    periphery = (layout.zone == OPENING) + 2 * (layout.zone == CLOSING)
    location = 2 * periphery + (layout.in_paragraph.edge > 0)
    yield from categories("location:relative", location, _LOCATIONS)
    yield from categories("header:group", layout.header, header_groups())
    yield from categories("length:long", (lengths >= _LONG_SENTENCE).astype(int), _NO_YES)

    def best(word_weights: Floats, sentences: int) -> Ints:
        scores = (terms.body @ word_weights / np.maximum(lengths, 1)).round(9)
        return np.asarray((scores > 0) & (prepared.labels.ranks(scores) < sentences), np.int64)

    in_title = (terms.titles.sum(axis=0) > 0).astype(np.float64)
    yield from categories("title:among best", best(in_title, _TITLE_SENTENCES), _NO_YES)
    thematic = best(_thematic_words(prepared, collection), _THEMATIC_SENTENCES)
    yield from categories("thematic:among best", thematic, _NO_YES)


def _thematic_words(prepared: PreparedCorpus, collection: Collection) -> Floats:
    """The tf.idf of each document's ten best words, and 0 for its others."""
    terms = prepared.terms
    spread = np.array([collection.spread.get(stem, 1) for stem in terms.stems.numbers], np.float64)
    weights = terms.body.sum(axis=0) * np.log((collection.documents + 1) / spread[terms.stem])
    order = np.lexsort((-weights.round(9), terms.document))
    place = np.arange(len(order))
    place -= np.maximum.accumulate(np.where(run_starts(terms.document[order]), place, 0))
    weights[order[place >= _THEMATIC_WORDS]] = 0
    return np.asarray(weights)

"""What a sentence is about, measured against its own document alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy import sparse

from cuebook.acquisition.shards import Shard
from cuebook.classifier.features import Column, bands
from cuebook.classifier.layout import CLOSING, OPENING, Layout
from cuebook.corpus.arrays import Bools, Floats, Ints, distinct
from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.labels import Labels
from cuebook.corpus.languages import stemmer, stop_words
from cuebook.corpus.tokens import Tokens, tokenize_all

# Comparing the two ends of a document sentence by sentence is quadratic, so each end is cut here.
_LONGEST_END = 200


@dataclass(frozen=True)
class Terms:
    """Counts of stemmed content words. A column is one stem in one document.

    So the product of two of these matrices compares only texts of the same document.
    """

    labels: Labels
    stems: Sequence[str]
    stem: Ints
    document: Ints
    body: sparse.csr_array
    titles: sparse.csr_array
    abstracts: sparse.csr_array

    @classmethod
    def of(cls, documents: Sequence[Document], shard: Shard, language: str) -> "Terms":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        stem, skipped = stemmer(language), stop_words(language)

        def read(tokens: Tokens, owner: Ints) -> tuple[Ints, Ints, int]:
            words = [
                numbers[stem(word)]
                if word[0].isalpha() and word[1:] and word not in skipped
                else -1
                for word in tokens.vocabulary
            ]
            found = np.array(words, np.int64)[tokens.ids]
            rows = tokens.sentence_of[found >= 0]
            return rows, owner[rows] << 32 | found[found >= 0], len(tokens)

        each = np.arange(len(documents))
        abstracts: list[Sentence] = [s for document in documents for s in document.abstract]
        texts = [
            read(shard.tokens, shard.labels.document),
            read(tokenize_all(document.title for document in documents), each),
            read(tokenize_all(abstracts), np.repeat(each, [len(d.abstract) for d in documents])),
        ]
        keys = distinct(np.concatenate([cells for _, cells, _ in texts]))
        matrices = [
            sparse.csr_array(
                (np.ones(len(rows)), (rows, np.searchsorted(keys, cells))), (size, len(keys))
            )
            for rows, cells, size in texts
        ]
        return cls(shard.labels, list(numbers), keys & (2**32 - 1), keys >> 32, *matrices)

    @cached_property
    def spread(self) -> Floats:
        """For each column, the sentences of the body that have it."""
        return np.bincount(self.body.indices, minlength=len(self.stem)).astype(np.float64)

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return self.unit(self.body)

    def unit(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Rows of length 1, in which a word weighs less the more of its document has it."""
        sentences = np.diff(self.labels.bounds)[self.document]
        weighted = (counts > 0) * np.log((sentences + 2) / (self.spread + 1))
        lengths = np.sqrt((weighted * weighted).sum(axis=1))
        return sparse.csr_array(weighted / np.maximum(lengths, 1e-9)[:, None])

    def likeness(self, profile: Floats) -> Floats:
        """The cosine of each sentence with its document's part of `profile`."""
        lengths = np.sqrt(np.bincount(self.document, profile**2, self.labels.documents))
        cosines: Floats = self.vectors @ (profile / np.maximum(lengths, 1e-9)[self.document])
        return cosines


def content_columns(terms: Terms, layout: Layout) -> Iterator[Column]:
    """The linear model's view of title words, central words and the document's abstract."""
    labels, vectors = terms.labels, terms.vectors
    present = sparse.csr_array(terms.body > 0, dtype=np.float64)
    words = np.maximum(present.sum(axis=1), 1)

    in_title = (terms.titles.sum(axis=0) > 0).astype(np.float64)
    shared = present @ in_title
    yield from bands("title:words", shared, (1, 2, 3, 4))
    yield "title:likeness", 2 * terms.likeness(terms.unit(terms.titles).sum(axis=0))

    central = terms.likeness(vectors.sum(axis=0))
    yield "thematic:central", _standardised(central, labels)
    ends = {}
    for name, zone in (("opening", OPENING), ("closing", CLOSING)):
        inside = ends[name] = _first_few(layout.zone == zone, labels)
        uses = present.T @ inside.astype(np.float64)
        echoed = np.where(inside, present @ (uses > 1), present @ (uses > 0))
        yield f"thematic:echoed in {name}", echoed / words
    cosines = vectors[ends["opening"]] @ vectors[ends["closing"]].T
    across = np.zeros(len(words))
    across[ends["opening"]], across[ends["closing"]] = _row_maxima(cosines), _row_maxima(cosines.T)
    yield "thematic:restated at other end", 3 * across

    by_term = present.tocsc()
    recurring = terms.spread > 2
    firsts = by_term.indices[by_term.indptr[:-1][recurring]]
    yield "thematic:first mentions", np.log1p(np.bincount(firsts, minlength=len(words))) / 2

    summary = terms.unit(terms.abstracts)
    nearest = _row_maxima(vectors @ summary.T)
    yield "abstract:nearest sentence", 3 * nearest
    yield "abstract:nearest sentence, in document", _standardised(nearest, labels)
    yield "abstract:likeness", _standardised(terms.likeness(summary.sum(axis=0)), labels)
    pairs = (summary @ vectors.T).tocoo()
    best = pairs.data >= _row_maxima(pairs)[pairs.row]
    yield "abstract:best match", 3.0 * np.bincount(pairs.col[best], pairs.data[best], len(words))


def _first_few(chosen: Bools, labels: Labels) -> Bools:
    return chosen & (labels.ranks(chosen.astype(np.float64)) < _LONGEST_END)


def _row_maxima(matrix: sparse.sparray) -> Floats:
    cells, maxima = matrix.tocoo(), np.zeros(matrix.shape[0])
    np.maximum.at(maxima, cells.row, cells.data)
    return maxima


def _standardised(values: Floats, labels: Labels) -> Floats:
    """Half of each value's z-score within its document."""
    sizes = np.maximum(np.diff(labels.bounds), 1)
    centred = values - (labels.by_document(values) / sizes)[labels.document]
    deviation = np.sqrt(labels.by_document(centred**2) / sizes)
    scaled: Floats = centred / (2 * np.maximum(deviation, 1e-3))[labels.document]
    return scaled

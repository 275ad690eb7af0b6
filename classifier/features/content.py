"""What a sentence is about, measured against its own document alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from cuebook.acquisition.shards.source import Shard
from cuebook.classifier.features.matrix import Column, bands
from cuebook.classifier.features.position import CLOSING, OPENING, Layout
from cuebook.corpus.arrays import Bools, Floats, Ints, distinct
from cuebook.corpus.documents import Document
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.text.languages import stemmer, stop_words
from cuebook.corpus.text.tokens import Tokens, tokenize_all
from cuebook.corpus.text.unspaced import has_unspaced

# Comparing the two ends of a document sentence by sentence is quadratic, so each end is cut here.
_LONGEST_END = 200


@dataclass(frozen=True)
class Terms:
    """The stemmed content words of documents. A column is one stem in the body of one document.

    So the product of two matrices of counts compares only texts of the same document.
    """

    documents: Sequence[Document]
    shard: Shard
    language: str

    @property
    def labels(self) -> Labels:
        return self.shard.labels

    @cached_property
    def stems(self) -> list[str]:
        """Sorted, so that sums run in one order whatever other documents there are."""
        return sorted({stem for stem in self._stemmed(self.shard.tokens) if stem})

    @property
    def stem(self) -> Ints:
        """For each column, an index into `stems`."""
        return self._keys % max(len(self.stems), 1)

    @property
    def document(self) -> Ints:
        return self._keys // max(len(self.stems), 1)

    @cached_property
    def body(self) -> sparse.csr_array:
        return self._counted(self.shard.tokens, self._body_columns)

    @cached_property
    def titles(self) -> sparse.csr_array:
        return self.counts(self._title_tokens, np.arange(len(self.documents)))

    @cached_property
    def spread(self) -> Floats:
        """For each column, the sentences of the body that have it."""
        return np.bincount(self.body.indices, minlength=len(self._keys)).astype(np.float64)

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return self.unit(self.body)

    def with_documents(self, documents: Sequence[Document]) -> "Terms":
        """The terms of the same sentences under other titles and headers. The body's are shared."""
        other = Terms(documents, self.shard, self.language)
        for name in ("stems", "body", "spread", "vectors", "_keys", "_body_columns"):
            vars(other)[name] = getattr(self, name)
        return other

    def counts(self, texts: Tokens, owner: Ints) -> sparse.csr_array:
        """Texts by columns. `owner` gives each text's document."""
        return self._counted(texts, self._columns(self._token_keys(texts, owner)))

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

    def title_pairs(self) -> Ints:
        """For each sentence, how many pairs of adjacent content words of the title it repeats."""
        titles, owner = self._title_tokens, np.arange(len(self.documents))
        _, known = self._pairs(titles, self._columns(self._token_keys(titles, owner)))
        sentence, pairs = self._pairs(self.shard.tokens, self._body_columns)
        return np.bincount(sentence[np.isin(pairs, known)], minlength=len(self.shard.tokens))

    @cached_property
    def _title_tokens(self) -> Tokens:
        return tokenize_all(document.title for document in self.documents)

    @cached_property
    def _body_keys(self) -> Ints:
        return self._token_keys(self.shard.tokens, self.labels.document)

    @cached_property
    def _keys(self) -> Ints:
        return distinct(self._body_keys[self._body_keys >= 0])

    @cached_property
    def _body_columns(self) -> Ints:
        return self._columns(self._body_keys)

    def _stemmed(self, texts: Tokens) -> list[str]:
        stem, skipped = stemmer(self.language), stop_words(self.language)
        return [
            stem(word) if _is_term(word) and word not in skipped else ""
            for word in texts.vocabulary
        ]

    def _token_keys(self, texts: Tokens, owner: Ints) -> Ints:
        numbers = {stem: number for number, stem in enumerate(self.stems)}
        stem = np.array([numbers.get(s, -1) for s in self._stemmed(texts)], np.int64)[texts.ids]
        return np.where(stem >= 0, owner[texts.sentence_of] * len(numbers) + stem, -1)

    def _columns(self, keys: Ints) -> Ints:
        """The column of each key, or -1."""
        columns = np.searchsorted(self._keys, keys)
        return np.where(np.append(self._keys, -2)[columns] == keys, columns, -1)

    def _counted(self, texts: Tokens, columns: Ints) -> sparse.csr_array:
        cells = (texts.sentence_of[columns >= 0], columns[columns >= 0])
        return sparse.csr_array((np.ones(len(cells[0])), cells), (len(texts), len(self._keys)))

    def _pairs(self, texts: Tokens, columns: Ints) -> tuple[Ints, Ints]:
        """The text and a code of each pair of adjacent content words."""
        text = texts.sentence_of
        at = np.flatnonzero((columns[:-1] >= 0) & (columns[1:] >= 0) & (text[:-1] == text[1:]))
        return text[at], columns[at] * len(self._keys) + columns[at + 1]


def _is_term(word: str) -> bool:
    """A single letter is a symbol, except in a script whose tokens are all characters."""
    return word[0].isalpha() and (len(word) > 1 or has_unspaced(word))


def content_columns(terms: Terms, layout: Layout) -> Iterator[Column]:
    """The linear model's features of similarity to the title and to the whole document."""
    labels, vectors = terms.labels, terms.vectors
    present = sparse.csr_array(terms.body > 0, dtype=np.float64)
    words = np.maximum(present.sum(axis=1), 1)

    yield from bands("title:words", present @ (terms.titles.sum(axis=0) > 0), (1, 2, 3, 4))
    yield "title:word pairs", np.log1p(terms.title_pairs())
    like_title = 2 * terms.likeness(terms.unit(terms.titles).sum(axis=0))
    yield from _stepped("title:likeness", like_title, (0.2, 0.5))
    headers = [" ".join(section.header for section in d.sections) for d in terms.documents]
    in_headers = terms.counts(tokenize_all(headers), np.arange(len(headers))).sum(axis=0) > 0
    yield "header:words", present @ in_headers / np.sqrt(1 + terms.shard.tokens.lengths)

    central = standardised(terms.likeness(vectors.sum(axis=0)), labels)
    yield from _stepped("thematic:central", central, (-0.3, 0.1, 0.5))
    ends = {}
    for name, zone in (("opening", OPENING), ("closing", CLOSING)):
        inside = ends[name] = _first_few(layout.zone == zone, labels)
        uses = present.T @ inside.astype(np.float64)
        echoed = np.where(inside, present @ (uses > 1), present @ (uses > 0))
        yield from _stepped(f"thematic:echoed in {name}", echoed / words, (0.25, 0.45, 0.65))
    cosines = vectors[ends["opening"]] @ vectors[ends["closing"]].T
    across = np.zeros(len(words))
    across[ends["opening"]], across[ends["closing"]] = row_maxima(cosines), row_maxima(cosines.T)
    yield from _stepped("thematic:restated at other end", 3 * across, (0.3, 0.5, 0.8))

    by_term = present.tocsc()
    firsts = np.bincount(by_term.indices[by_term.indptr[:-1][terms.spread > 2]], None, len(words))
    yield from _stepped("thematic:first mentions", np.log1p(firsts) / 2, (0.1, 0.6, 0.9))


def row_maxima(matrix: sparse.sparray) -> Floats:
    cells, maxima = matrix.tocoo(), np.zeros(matrix.shape[0])
    np.maximum.at(maxima, cells.row, cells.data)
    return maxima


def standardised(values: Floats, labels: Labels) -> Floats:
    """Half of each value's z-score within its document."""
    sizes = np.maximum(np.diff(labels.bounds), 1)
    centred = values - (labels.by_document(values) / sizes)[labels.document]
    deviation = np.sqrt(labels.by_document(centred**2) / sizes)
    scaled: Floats = centred / (2 * np.maximum(deviation, 1e-3))[labels.document]
    return scaled


def _stepped(name: str, values: Floats, steps: Sequence[float]) -> Iterator[Column]:
    """The values, and whether they pass each step, so that their effect need not be a line."""
    yield name, values
    for step in steps:
        yield f"{name}, over {step}", values.round(9) > step


def _first_few(chosen: Bools, labels: Labels) -> Bools:
    return chosen & (labels.ranks(chosen.astype(np.float64)) < _LONGEST_END)

"""What a sentence is about, measured against its own document alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import count, repeat

import numpy as np
from scipy import sparse

from cuebook.acquisition.shards.source import Shard
from cuebook.classifier.features.matrix import Column, bands
from cuebook.classifier.features.position import CLOSING, OPENING, Layout
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.documents import Document
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.text.languages import stemmer, stop_words
from cuebook.corpus.text.tokens import Tokens, tokenize_all
from cuebook.corpus.text.unspaced import has_unspaced

# Comparing the two ends of a document sentence by sentence is quadratic, so each end is cut here.
_LONGEST_END = 200
# What `Terms` caches that owes nothing to titles or headers.
_OF_THE_BODY = (
    "body", "present", "spread", "vectors", "centrality", "first_mentions", "document",
    "_body_index",
)  # fmt: skip


@dataclass(frozen=True)
class Stems:
    """The stems of a vocabulary's content words. `of_word` has each word's stem, or -1.

    They are numbered in sorted order, so that sums run in one order whatever other documents
    there are.
    """

    numbers: Mapping[str, int]
    of_word: Ints

    @classmethod
    def of(cls, vocabulary: Sequence[str], language: str) -> "Stems":
        stemmed = _stemmed(vocabulary, language)
        numbers = dict(zip(sorted(set(stemmed) - {""}), count()))
        return cls(numbers, _numbered(stemmed, numbers))


@dataclass(frozen=True)
class Terms:
    """The stemmed content words of documents. A column is one stem in the body of one document.

    So the product of two matrices of counts compares only texts of the same document. `stems` are
    those of the shard's vocabulary.
    """

    documents: Sequence[Document]
    shard: Shard
    language: str
    stems: Stems

    @property
    def labels(self) -> Labels:
        return self.shard.labels

    @property
    def stem(self) -> Ints:
        """For each column, the number of its stem."""
        return self._keys % max(len(self.stems.numbers), 1)

    @cached_property
    def document(self) -> Ints:
        return self._keys // max(len(self.stems.numbers), 1)

    @cached_property
    def body(self) -> sparse.csr_array:
        return self._counted(self.shard.tokens, self._body_columns)

    @cached_property
    def present(self) -> sparse.csr_array:
        """`body`, with 1 for any count."""
        return _with_values(self.body, np.ones(self.body.nnz))

    @cached_property
    def titles(self) -> sparse.csr_array:
        return self._counted(self._title_tokens, self._title_columns)

    @cached_property
    def spread(self) -> Floats:
        """For each column, the sentences of the body that have it."""
        return np.bincount(self.body.indices, minlength=len(self._keys)).astype(np.float64)

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return self.unit(self.body)

    @cached_property
    def centrality(self) -> Floats:
        """Each sentence's likeness to its whole document, standardised."""
        return standardised(self.likeness(self.vectors.sum(axis=0)), self.labels)

    @cached_property
    def first_mentions(self) -> Ints:
        """For each sentence, how many stems it brings in that at least two more sentences use."""
        by_term = self.present.tocsc()
        firsts = by_term.indices[by_term.indptr[:-1][self.spread > 2]]
        return np.bincount(firsts, minlength=by_term.shape[0])

    def with_documents(self, documents: Sequence[Document]) -> "Terms":
        """The terms of the same sentences under other titles and headers. The body's are shared."""
        other = replace(self, documents=documents)
        vars(other).update({name: getattr(self, name) for name in _OF_THE_BODY})
        return other

    def counts(self, texts: Tokens, owner: Ints) -> sparse.csr_array:
        """Texts by columns. `owner` gives each text's document."""
        return self._counted(texts, self._text_columns(texts, owner))

    def unit(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Rows of length 1, in which a word weighs less the more of its document has it."""
        sentences = np.diff(self.labels.bounds)[self.document]
        weights = np.log((sentences + 2) / (self.spread + 1))[counts.indices]
        lengths = np.sqrt(_with_values(counts, weights * weights).sum(axis=1))
        scales = 1 / np.maximum(lengths, 1e-9)
        return _with_values(counts, weights * np.repeat(scales, np.diff(counts.indptr)))

    def likeness(self, profile: Floats) -> Floats:
        """The cosine of each sentence with its document's part of `profile`."""
        lengths = np.sqrt(np.bincount(self.document, profile**2, self.labels.documents))
        cosines: Floats = self.vectors @ (profile / np.maximum(lengths, 1e-9)[self.document])
        return cosines

    def title_pairs(self) -> Ints:
        """For each sentence, how many pairs of adjacent content words of the title it repeats."""
        tokens, titles = self.shard.tokens, self._title_columns
        _, known = self._pairs(self._title_tokens, titles)
        if not len(known):
            return np.zeros(len(tokens), np.int64)
        # Few tokens are words of the title, so the others are set aside before pairs are sought.
        in_title = np.bincount(titles[titles >= 0], minlength=len(self._keys) + 1) > 0
        columns = np.where(in_title[self._body_columns], self._body_columns, -1)
        sentence, pairs = self._pairs(tokens, columns)
        return np.bincount(sentence[np.isin(pairs, known)], minlength=len(tokens))

    @cached_property
    def _title_tokens(self) -> Tokens:
        return tokenize_all(document.title for document in self.documents)

    @cached_property
    def _title_columns(self) -> Ints:
        return self._text_columns(self._title_tokens, np.arange(len(self.documents)))

    @cached_property
    def _body_index(self) -> tuple[Ints, Ints]:
        """The key of each column, and the column of each token of the body, or -1."""
        tokens = self.shard.tokens
        at, keys = self._token_keys(tokens, self.stems.of_word, self.labels.document)
        distinct_keys, places = np.unique(keys, return_inverse=True)
        columns = np.full(len(tokens.ids), -1)
        columns[at] = places
        return distinct_keys, columns

    @property
    def _keys(self) -> Ints:
        return self._body_index[0]

    @property
    def _body_columns(self) -> Ints:
        return self._body_index[1]

    def _text_columns(self, texts: Tokens, owner: Ints) -> Ints:
        of_word = _numbered(_stemmed(texts.vocabulary, self.language), self.stems.numbers)
        return self._columns(texts, *self._token_keys(texts, of_word, owner))

    def _token_keys(self, texts: Tokens, of_word: Ints, owner: Ints) -> tuple[Ints, Ints]:
        """The tokens that have a stem, and for each a code of its document and stem."""
        stem = of_word.take(texts.ids)
        at = np.flatnonzero(stem >= 0)
        document = owner.take(texts.sentence_of.take(at)).astype(np.int64, copy=False)
        return at, document * len(self.stems.numbers) + stem.take(at)

    def _columns(self, texts: Tokens, at: Ints, keys: Ints) -> Ints:
        """The column of each token, or -1."""
        columns, found = np.full(len(texts.ids), -1), np.searchsorted(self._keys, keys)
        columns[at] = np.where(np.append(self._keys, -1).take(found) == keys, found, -1)
        return columns

    def _counted(self, texts: Tokens, columns: Ints) -> sparse.csr_array:
        at = np.flatnonzero(columns >= 0)
        cells = (np.ones(len(at)), columns.take(at), np.searchsorted(at, texts.bounds))
        counts = sparse.csr_array(cells, (len(texts), len(self._keys)))
        counts.sum_duplicates()
        return counts

    def _pairs(self, texts: Tokens, columns: Ints) -> tuple[Ints, Ints]:
        """The text and a code of each pair of adjacent content words."""
        text = texts.sentence_of
        at = np.flatnonzero((columns[:-1] >= 0) & (columns[1:] >= 0) & (text[:-1] == text[1:]))
        return text[at], columns[at] * len(self._keys) + columns[at + 1]


def _stemmed(vocabulary: Sequence[str], language: str) -> list[str]:
    """Each word's stem, or "" if it is no content word."""
    return list(map(_term_stemmer(language), vocabulary))


@cache
def _term_stemmer(language: str) -> Callable[[str], str]:
    """It remembers recent words, since one batch of documents has much the same as the last."""
    stem, skipped = stemmer(language), stop_words(language)
    return lru_cache(maxsize=2**15)(
        lambda word: stem(word) if _is_term(word) and word not in skipped else ""
    )


def _numbered(stems: Sequence[str], numbers: Mapping[str, int]) -> Ints:
    return np.fromiter(map(numbers.get, stems, repeat(-1)), np.int64, len(stems))


def _with_values(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _is_term(word: str) -> bool:
    """A single letter is a symbol, except in a script whose tokens are all characters."""
    return word[0].isalpha() and (len(word) > 1 or has_unspaced(word))


def content_columns(terms: Terms, layout: Layout) -> Iterator[Column]:
    """The linear model's features of similarity to the title and to the whole document."""
    labels, vectors, present = terms.labels, terms.vectors, terms.present
    words = np.maximum(np.diff(present.indptr), 1)

    yield from bands("title:words", present @ (terms.titles.sum(axis=0) > 0), (1, 2, 3, 4))
    yield "title:word pairs", np.log1p(terms.title_pairs())
    like_title = 2 * terms.likeness(terms.unit(terms.titles).sum(axis=0))
    yield from _stepped("title:likeness", like_title, (0.2, 0.5))
    headers = [" ".join(section.header for section in d.sections) for d in terms.documents]
    in_headers = terms.counts(tokenize_all(headers), np.arange(len(headers))).sum(axis=0) > 0
    yield "header:words", present @ in_headers / np.sqrt(1 + terms.shard.tokens.lengths)

    yield from _stepped("thematic:central", terms.centrality, (-0.3, 0.1, 0.5))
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

    firsts = np.log1p(terms.first_mentions) / 2
    yield from _stepped("thematic:first mentions", firsts, (0.1, 0.6, 0.9))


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

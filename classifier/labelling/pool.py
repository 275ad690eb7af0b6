"""The sentences that can be labelled, with the features that need no labels and no lexicon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.documents import Corpus, Sentence
from cuebook.corpus.text.languages import stop_words
from cuebook.corpus.text.tokens import tokenize

_LONGEST = 3
# An n-gram is a feature if so many documents have it, or so many sentences in a smaller corpus.
_MIN_SPREAD, _ENOUGH_DOCUMENTS = 3, 10
# The length of a sentence's vector of n-grams, and the factor on its place and form.
_NGRAM_SCALE, _STRUCTURE_SCALE = 3.5, 0.5


@dataclass(frozen=True)
class Pool:
    """Training sentences, then held-out ones, with a row for each.

    The first `size` rows are the training sentences, and they alone decide which n-grams count.
    `ngrams` is sentences by n-grams, in rows of length 1. `starts` has a row for each length of
    n-gram: the column of the one that starts at each token, or -1.
    """

    prepared: PreparedCorpus
    size: int
    ngrams: sparse.csr_array
    starts: Ints

    @classmethod
    def of(cls, training: Corpus, held_out: Corpus | None = None) -> "Pool":
        documents = (*training.documents, *(held_out.documents if held_out else ()))
        prepared = PreparedCorpus.of(training.with_documents(documents))
        tokens, size = prepared.shard.tokens, int(prepared.labels.bounds[len(training.documents)])
        sentence = tokens.sentence_of.astype(np.int64)
        many = len(training.documents) >= _ENOUGH_DOCUMENTS
        unit = prepared.labels.document[sentence] if many else sentence

        starts, columns = np.full((_LONGEST, len(sentence)), -1), 0
        for extra in range(_LONGEST):
            at = np.flatnonzero(sentence[extra:] == sentence[: max(len(sentence) - extra, 0)])
            keys = tokens.ids[at + extra].astype(np.int64)
            if extra:
                # A widely spread n-gram can only begin with another.
                known = starts[extra - 1, at] >= 0
                at, keys = at[known], keys[known]
                keys += starts[extra - 1, at] * len(tokens.vocabulary)
            found, index = np.unique(keys, return_inverse=True)
            counted = sentence[at] < size
            pairs = np.unique(unit[at][counted] * len(found) + index[counted])
            kept = np.bincount(pairs % max(len(found), 1), minlength=len(found)) >= _MIN_SPREAD
            starts[extra, at] = np.where(kept, columns + np.cumsum(kept) - 1, -1)[index]
            columns += int(kept.sum())

        length, at = np.nonzero(starts >= 0)
        cells = (sentence[at], starts[length, at])
        present = sparse.csr_array((np.ones(len(at)), cells), (len(tokens), columns)) > 0
        # There is no idf, which would favour subject matter over the stock phrases that tell roles.
        ngrams = sparse.csr_array(present / np.sqrt(np.maximum(present.sum(axis=1), 1))[:, None])
        return cls(prepared, size, ngrams, starts)

    @cached_property
    def features(self) -> sparse.csr_array:
        """The n-grams, then the sentence's place and form."""
        parts = [_NGRAM_SCALE * self.ngrams, _STRUCTURE_SCALE * self.prepared.structure.matrix]
        return sparse.hstack(parts, format="csr")

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [s for document in self.prepared.corpus.documents for s in document.sentences]

    @cached_property
    def first_copy(self) -> Ints:
        """For each training sentence, the first row with the same text."""
        first: dict[str, int] = {}
        rows = enumerate(self.sentences[: self.size])
        return np.array([first.setdefault(s.text.casefold(), row) for row, s in rows], np.int64)

    def wordings(self, row: int, weights: Floats, *, count: int) -> tuple[str, ...]:
        """The stretches of a sentence whose n-grams have the greatest `weights`, best first."""
        sentence, bounds = self.sentences[row], self.prepared.shard.tokens.bounds
        tokens = tokenize(sentence.text, sentence.marks)
        starts = self.starts[:, bounds[row] : bounds[row + 1]]
        own = np.where(starts >= 0, weights[starts], 0)
        skipped, spans = stop_words(self.prepared.corpus.language), []
        for extra, at in zip(*np.nonzero(starts >= 0), strict=True):
            words = [token.text for token in tokens[at : at + extra + 1]]
            empty = len(words) < _LONGEST and all(word in skipped for word in words)
            if own[extra, at] > 0 and not empty and (words[0][0] + words[-1][0]).isalpha():
                inner = sum(own[n, at : at + extra - n + 1].sum() for n in range(extra + 1))
                spans.append((-float(inner), int(at), int(at + extra)))
        spans.sort()
        taken, found = np.zeros(len(tokens), bool), dict[str, str]()
        for weight, first, last in spans:
            if len(found) == count or weight > spans[0][0] / 4:
                break
            if not taken[first : last + 1].any():
                taken[first : last + 1] = True
                text = sentence.text[tokens[first].start : tokens[last].end]
                found.setdefault(text.casefold(), text)
        return tuple(found.values())

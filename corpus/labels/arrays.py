"""The labels of a corpus's sentences, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuebook.corpus.arrays import Bools, Floats, Ints, offsets, ranges
from cuebook.corpus.documents import Corpus


@dataclass(frozen=True)
class Labels:
    """A row for each sentence, document after document. `has_role` is sentences by roles."""

    bounds: Ints
    gold: Bools
    has_role: Bools

    @classmethod
    def of(cls, corpus: Corpus) -> "Labels":
        sentences = [s for document in corpus.documents for s in document.sentences]
        column = {role: i for i, role in enumerate(corpus.scheme.roles)}
        has_role = np.zeros((len(sentences), len(column)), bool)
        for row, sentence in enumerate(sentences):
            for role in sentence.roles:
                has_role[row, column[role]] = True
        lengths = np.array([len(document.sentences) for document in corpus.documents], np.int64)
        return cls(offsets(lengths), np.array([s.gold for s in sentences], bool), has_role)

    @classmethod
    def joined(cls, parts: Sequence["Labels"]) -> "Labels":
        bounds = offsets(np.concatenate([np.diff(part.bounds) for part in parts]))
        gold = np.concatenate([part.gold for part in parts])
        return cls(bounds, gold, np.concatenate([part.has_role for part in parts]))

    def rows(self, documents: Ints) -> Ints:
        """The sentences of these documents."""
        return ranges(self.bounds[documents], np.diff(self.bounds)[documents])

    def select(self, documents: Ints) -> "Labels":
        rows = self.rows(documents)
        bounds = offsets(np.diff(self.bounds)[documents])
        return Labels(bounds, self.gold[rows], self.has_role[rows])

    @property
    def documents(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def document(self) -> Ints:
        """For each sentence, its document."""
        return np.repeat(np.arange(self.documents), np.diff(self.bounds))

    @cached_property
    def position(self) -> Ints:
        """For each sentence, how many come before it in its document."""
        return np.arange(len(self.gold)) - self.bounds[self.document]

    def ranks(self, scores: Floats) -> Ints:
        """Each sentence's place in its document, from 0 for the highest. Ties go to the earlier."""
        ranks = np.empty(len(scores), np.int64)
        ranks[np.lexsort((-scores, self.document))] = self.position
        return ranks

    def by_document(self, values: Floats | Ints | Bools) -> Floats:
        """The sum of `values` in each document."""
        return np.bincount(self.document, values, self.documents).astype(np.float64)

    @cached_property
    def labelled(self) -> Bools:
        """Which sentences have a role."""
        return np.asarray(self.has_role.any(axis=1))

    @cached_property
    def shares(self) -> Floats:
        """Sentences by roles: each of a sentence's n roles counts 1/n."""
        shares: Floats = self.has_role / np.maximum(self.has_role.sum(axis=1, keepdims=True), 1)
        return shares

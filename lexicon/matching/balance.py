"""Counting in a pool of corpora, so that none drowns the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.documents import Document
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.pools import corpus_weights, member_names
from cuebook.lexicon.matching.tally import ROLE_UNIT, Tally, tally


@dataclass(frozen=True)
class Membership:
    """Which corpus of a pool each sentence is from: `corpus` indexes the sorted `names`."""

    names: tuple[str, ...]
    corpus: Ints

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Membership | None":
        """None unless the documents come from several corpora."""
        if not (names := member_names(documents)):
            return None
        of_document = np.array([names.index(each.corpus) for each in documents], np.int64)
        return cls(tuple(names), np.repeat(of_document, [len(d.sentences) for d in documents]))

    def weights(self, labelled: Bools) -> Floats:
        """How often each sentence counts, so that the corpora's `labelled` ones weigh alike."""
        sizes = np.bincount(self.corpus[labelled], minlength=len(self.names))
        return np.asarray(np.array(corpus_weights(sizes.tolist()))[self.corpus])

    def tallies(self, matrix: sparse.sparray, labels: Labels) -> list[Tally]:
        """The counts of the patterns in each corpus."""
        inside = (sparse.diags_array(1.0 * (self.corpus == i)) for i in range(len(self.names)))
        return [tally(each @ matrix, labels) for each in inside]

    def balanced_tally(self, matrix: sparse.sparray, labels: Labels) -> Tally:
        """The counts by which patterns are graded: see `balanced`."""
        everything = sparse.csr_array(np.ones((len(self.corpus), 1)))
        return balanced(self.tallies(matrix, labels), self.tallies(everything, labels))


def balanced(counts: Sequence[Tally], whole: Sequence[Tally]) -> Tally:
    """The counts of several corpora, added up for grading. `whole` has each corpus's totals.

    Roles are weighted by `corpus_weights`. If some corpora have gold, sentences are counted in
    those alone, since nobody said of the others' that they are not gold.
    """
    for_roles = corpus_weights([int(each.role_units.sum()) / ROLE_UNIT for each in whole])
    with_gold = [float(each.gold[0] > 0) for each in whole]
    with_gold = with_gold if any(with_gold) else [1.0] * len(whole)

    def weighted(columns: Sequence[Ints], weights: Sequence[float]) -> Ints:
        parts = (column * weight for column, weight in zip(columns, weights, strict=True))
        return np.asarray(np.rint(reduce(add, parts)), np.int64)

    return Tally(
        sentences=weighted([each.sentences for each in counts], with_gold),
        documents=reduce(add, (each.documents for each in counts)),
        gold=weighted([each.gold for each in counts], with_gold),
        role_units=weighted([each.role_units for each in counts], for_roles),
    )

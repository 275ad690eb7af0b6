"""Named features of sentences, as a sparse matrix.

A name is `group:detail`. Stored models refer to features by name, so a name keeps its meaning.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Bools, Floats, Ints, offsets

Column = tuple[str, Floats | Ints | Bools]
BY_ZONE = "quality:in "


@dataclass(frozen=True)
class Features:
    """A sparse matrix with a row for each sentence and a column for each of `names`."""

    names: tuple[str, ...]
    matrix: sparse.csr_array

    @classmethod
    def of(cls, columns: Iterable[Column], sentences: int) -> "Features":
        names, rows, values = [], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
        for name, column in columns:
            names.append(name)
            rows.append(np.flatnonzero(column).astype(np.int32))
            values.append(column[rows[-1]].astype(np.float32))
        bounds = offsets(np.array([len(each) for each in rows[1:]], np.int64))
        parts = (np.concatenate(values), np.concatenate(rows), bounds)
        return cls(tuple(names), sparse.csc_array(parts, (sentences, len(names))).tocsr())

    @classmethod
    def joined(cls, parts: Sequence["Features"]) -> "Features":
        names = tuple(name for part in parts for name in part.names)
        return cls(names, sparse.hstack([part.matrix for part in parts], format="csr"))

    @classmethod
    def stacked(cls, parts: Sequence["Features"]) -> "Features":
        """The same features of several batches of sentences, one after another."""
        return cls(parts[0].names, sparse.vstack([part.matrix for part in parts], format="csr"))

    def rows(self, sentences: Ints) -> "Features":
        return Features(self.names, self.matrix[sentences])

    def column(self, name: str) -> Floats:
        """The values of one feature; zeros if there is none of that name."""
        if name not in self.names:
            return np.zeros(self.matrix.shape[0])
        return np.asarray(self.matrix[:, [self.names.index(name)]].toarray()[:, 0], np.float64)

    def dense(self, names: Sequence[str]) -> Floats:
        """Sentences by these features; zeros for a name that is not among them."""
        rows, columns = self.matrix.shape
        column = {name: index for index, name in enumerate(self.names)}
        cells = (self.matrix.data, self.matrix.indices, self.matrix.indptr)
        padded = sparse.csr_array(cells, (rows, columns + 1))
        chosen = padded[:, [column.get(name, columns) for name in names]]
        return np.asarray(chosen.astype(np.float64).toarray())

    def in_groups(self, groups: Collection[str]) -> "Features":
        """The features of these groups. One that is crossed with a zone also needs `location`."""
        kept = [
            index
            for index, name in enumerate(self.names)
            if group_of(name) in groups and ("location" in groups or not name.startswith(BY_ZONE))
        ]
        if len(kept) == len(self.names):
            return self
        return Features(tuple(self.names[i] for i in kept), self.matrix[:, kept])


def group_of(name: str) -> str:
    """The group of a feature: its name up to the colon."""
    return name.partition(":")[0]


def categories(name: str, values: Ints, labels: Iterable[object]) -> Iterator[Column]:
    """One-hot encoding: a column for each of the `labels`, which `values` indexes."""
    for index, label in enumerate(labels):
        yield f"{name}={label}", values == index


def bands(name: str, values: Ints | Floats, starts: Sequence[float]) -> Iterator[Column]:
    """A column for each range of values, named by where it starts. Lower values have none."""
    return categories(name, np.searchsorted(starts, values, "right") - 1, (f"{s}+" for s in starts))

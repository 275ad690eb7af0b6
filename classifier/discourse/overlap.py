"""Recall, precision and F over EDUs, as means over documents; and annotators' agreement by them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.corpus.arrays import Floats
from cuebook.corpus.discourse.gold import extracts_of, genre_of
from cuebook.corpus.documents import Document


@dataclass(frozen=True)
class Overlap:
    """`low` and `high` bound F. `length` is the mean number of EDUs that were selected."""

    recall: float
    precision: float
    f: float
    low: float
    high: float
    length: float

    @classmethod
    def of(
        cls, selections: Sequence[Collection[int]], golds: Sequence[Collection[int]]
    ) -> "Overlap":
        """Selecting nothing has a precision of 0."""
        pairs = zip(selections, golds, strict=True)
        counts = [(len({*chosen} & {*gold}), len(chosen), len(gold)) for chosen, gold in pairs]
        hits, lengths, wanted = np.array(counts, float).T
        recall, precision = np.mean(hits / wanted), np.mean(hits / np.maximum(lengths, 1))
        f = mean_interval(2 * hits / (lengths + wanted))
        return cls(float(recall), float(precision), *f, float(lengths.mean()))


def mean_interval(by_document: Floats) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% interval."""
    return float(by_document.mean()), *ratio_interval(by_document, np.ones(len(by_document)))


def difference_interval(first: Floats, second: Floats) -> tuple[float, float, float]:
    """The mean of `second - first`, and the ends of its paired interval."""
    delta, low, high = mean_interval(second - first)
    return (delta, low, high) if len(first) > 1 else (delta, -1.0, 1.0)


def document_groups(documents: Sequence[Document], by: str) -> dict[str, list[int]]:
    """The documents' indices by `genre`, or by `length` in thirds as far as ties allow."""
    if by == "genre":
        genres = [genre_of(document) or "unknown" for document in documents]
        return {g: [i for i, each in enumerate(genres) if each == g] for g in sorted(set(genres))}
    sizes = np.array([len(document.sentences) for document in documents])
    thirds = np.searchsorted(np.quantile(sizes, [1 / 3, 2 / 3], method="lower"), sizes)
    bands = (np.flatnonzero(thirds == third) for third in np.unique(thirds))
    return {f"{sizes[band].min()}-{sizes[band].max()} EDUs": band.tolist() for band in bands}


@dataclass(frozen=True)
class Agreement:
    """The extracts of `second`, scored against those of `first`, where both made one."""

    first: str
    second: str
    documents: int
    overlap: Overlap


def agreement(documents: Sequence[Document]) -> list[Agreement]:
    """A row for each pair of annotators, as in Table 1 of Carlson et al. (2001)."""
    pairs: dict[tuple[str, str], list[tuple[frozenset[int], frozenset[int]]]] = {}
    for document in sorted((d for d in documents if d.discourse), key=lambda d: d.name):
        extracts = extracts_of(document)
        for first, second in combinations(sorted(extracts), 2):
            pairs.setdefault((first, second), []).append((extracts[second], extracts[first]))
    return [
        Agreement(*names, len(both), Overlap.of(*zip(*both, strict=True)))
        for names, both in sorted(pairs.items())
    ]

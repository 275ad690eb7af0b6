"""Features that set a sentence's phrases against its zone, its paragraph and its document.

They build on a sentence's *signal*: how strongly its phrases mark it out. The features' names,
which stored models fix, call it "cue".
"""

from collections.abc import Iterator

import numpy as np

from cuebook.classifier.features.content import standardised
from cuebook.classifier.features.grades import SentenceGrades
from cuebook.classifier.features.matrix import BY_ZONE, Column
from cuebook.classifier.features.position import AFTER, CLOSING, OPENING, ZONES
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.arrays import Floats

# Over so many sentences, nearness to a pivot falls to a third.
_REACH = 3
# The signal weighs the quality of the best phrase, and the log of the sum of all positive ones.
_QUALITY_WEIGHT, _SUPPORT_WEIGHT = 0.3, 0.4
# In a document's centroid a sentence weighs exp(sharpness * signal), and less outside its ends.
_SHARPNESS, _MIDDLE_WEIGHT = 1.5, 0.1


def context_columns(prepared: PreparedCorpus, grades: SentenceGrades) -> Iterator[Column]:
    """The signal by zone, the place beside the pivots, and the features of the paragraph."""
    signal = _QUALITY_WEIGHT * grades.quality + _SUPPORT_WEIGHT * np.log1p(grades.support)
    for index, name in enumerate(ZONES[:AFTER]):
        inside = prepared.layout.zone == index
        yield f"{BY_ZONE}{name}, cue", inside * (signal - 1)
        yield f"{BY_ZONE}{name}, negative phrases", inside * np.log1p(grades.against)
    yield from _pivot_columns(prepared, signal)
    yield from _paragraph_columns(prepared, signal)
    yield "context:like cued sentences", _like_signalled(prepared, signal)


def _pivot_columns(prepared: PreparedCorpus, signal: Floats) -> Iterator[Column]:
    """Where a sentence stands beside the pivot of the opening or the closing zone.

    The pivot is the zone's sentence with the strongest signal. It is most often there that an
    introduction turns from background to the authors' own work.
    """
    labels, zone = prepared.labels, prepared.layout.zone
    for index in (OPENING, CLOSING):
        inside, name = zone == index, f"context:{ZONES[index]} pivot"
        best = labels.ranks(np.where(inside, signal, -np.inf)) == 0
        offset = labels.position - labels.by_document(best * labels.position)[labels.document]
        nearness = inside * np.exp((1 - np.abs(offset)) / _REACH)
        yield name, inside & best
        yield f"{name}, just before", nearness * (offset < 0)
        yield f"{name}, just after", nearness * (offset > 0)
        yield f"{name}, after", inside & (offset > 0)


def _paragraph_columns(prepared: PreparedCorpus, signal: Floats) -> Iterator[Column]:
    """Features of the whole paragraph, which tends to do one thing, such as to review work."""
    place, structure = prepared.layout.in_paragraph, prepared.structure
    starts = np.flatnonzero(place.before == 0)
    sizes = np.diff(starts, append=len(signal))
    if not len(starts):
        return
    yield "context:paragraph, log length", np.repeat(np.log(sizes) - 1, sizes)
    yield "context:paragraph, log from start", np.log1p(place.before)
    for name, values in (("cue", signal), ("title likeness", structure.column("title:likeness"))):
        best = np.maximum.reduceat(values, starts)
        yield f"context:paragraph, best {name}", np.repeat(best, sizes)
    for name in ("citation", "cross-reference"):
        share = np.add.reduceat(structure.column(f"form:{name}"), starts) / sizes
        yield f"context:paragraph, share with {name}", np.repeat(share, sizes)


def _like_signalled(prepared: PreparedCorpus, signal: Floats) -> Floats:
    """Each sentence's similarity to the centroid of its document's others, weighted by signal.

    The centroid stands in for an abstract.
    """
    labels, zone = prepared.labels, prepared.layout.zone
    weight = np.exp(_SHARPNESS * signal) * np.where(
        (zone == OPENING) | (zone == CLOSING), 1, _MIDDLE_WEIGHT
    )
    weight /= labels.by_document(weight)[labels.document]
    vectors = prepared.vectors
    likeness = vectors @ (vectors.T @ weight) - weight * (np.diff(vectors.indptr) > 0)
    return standardised(likeness, labels)

"""A sentence's cues in their setting: its zone, its paragraph and the document's other cues."""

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


def context_columns(sample: PreparedCorpus, grades: SentenceGrades) -> Iterator[Column]:
    # How well cued a sentence is: by its best phrase, and by how many others bear that out.
    cue = 0.3 * grades.quality + 0.4 * np.log1p(grades.support)
    for index, name in enumerate(ZONES[:AFTER]):
        inside = sample.layout.zone == index
        yield f"{BY_ZONE}{name}, cue", inside * (cue - 1)
        yield f"{BY_ZONE}{name}, negative phrases", inside * np.log1p(grades.against)
    yield from _pivot_columns(sample, cue)
    yield from _paragraph_columns(sample, cue)
    yield "context:like cued sentences", _like_cued(sample, cue)


def _pivot_columns(sample: PreparedCorpus, cue: Floats) -> Iterator[Column]:
    """An introduction turns from background to the authors' own work, most often at its best cue.

    That sentence is the zone's pivot.
    """
    labels, zone = sample.labels, sample.layout.zone
    for index in (OPENING, CLOSING):
        inside, name = zone == index, f"context:{ZONES[index]} pivot"
        best = labels.ranks(np.where(inside, cue, -np.inf)) == 0
        offset = labels.position - labels.by_document(best * labels.position)[labels.document]
        nearness = inside * np.exp((1 - np.abs(offset)) / _REACH)
        yield name, inside & best
        yield f"{name}, just before", nearness * (offset < 0)
        yield f"{name}, just after", nearness * (offset > 0)
        yield f"{name}, after", inside & (offset > 0)


def _paragraph_columns(sample: PreparedCorpus, cue: Floats) -> Iterator[Column]:
    """A paragraph tends to do one thing: to review others' work, say, or to list the sections."""
    place, structure = sample.layout.in_paragraph, sample.structure
    starts = np.flatnonzero(place.before == 0)
    sizes = np.diff(starts, append=len(cue))
    if not len(starts):
        return
    yield "context:paragraph, log length", np.repeat(np.log(sizes) - 1, sizes)
    yield "context:paragraph, log from start", np.log1p(place.before)
    for name, values in (("cue", cue), ("title likeness", structure.column("title:likeness"))):
        best = np.maximum.reduceat(values, starts)
        yield f"context:paragraph, best {name}", np.repeat(best, sizes)
    for name in ("citation", "cross-reference"):
        share = np.add.reduceat(structure.column(f"form:{name}"), starts) / sizes
        yield f"context:paragraph, share with {name}", np.repeat(share, sizes)


def _like_cued(sample: PreparedCorpus, cue: Floats) -> Floats:
    """The words of the other well-cued sentences stand in for an abstract."""
    labels, zone = sample.labels, sample.layout.zone
    weight = np.exp(1.5 * cue) * np.where((zone == OPENING) | (zone == CLOSING), 1, 0.1)
    weight /= labels.by_document(weight)[labels.document]
    vectors = sample.vectors
    likeness = vectors @ (vectors.T @ weight) - weight * (np.diff(vectors.indptr) > 0)
    return standardised(likeness, labels)

"""A sentence's quality and class, from those of the phrases that it matches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.acquisition.selection.grading import Grader
from cuebook.classifier.features.matrix import Column, categories
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.corpus.arrays import Bools, Floats, Ints, distinct
from cuebook.corpus.fingerprints import find_copies
from cuebook.corpus.labels.arrays import Labels
from cuebook.lexicon.matching.tally import Tally, tally, totals
from cuebook.lexicon.phrases import QUALITIES
from cuebook.lexicon.snapshots import Snapshot

# How specific a single role is taken to be where counts cannot tell, or a person overruled them.
TRUSTED = 0.9


@dataclass(frozen=True)
class Grades:
    """Qualities, and indices into the scheme's classes: of phrases, or of their matches.

    Of several phrases in a sentence, the one with the highest `specificity` gives the class.
    """

    quality: Ints
    class_: Ints
    specificity: Floats

    def __getitem__(self, rows: Ints) -> "Grades":
        return Grades(self.quality[rows], self.class_[rows], self.specificity[rows])

    @classmethod
    def stated(cls, snapshot: Snapshot, specificity: Floats) -> "Grades":
        numbers = {name: number for number, name in enumerate(snapshot.scheme.classes)}
        return cls(
            np.array([phrase.quality for phrase in snapshot.phrases], np.int64),
            np.array([numbers[phrase.class_] for phrase in snapshot.phrases], np.int64),
            specificity,
        )


@dataclass(frozen=True)
class SentenceGrades:
    """`support` sums the positive qualities matched, and `against` counts the negative ones."""

    quality: Ints
    class_: Ints
    support: Ints
    against: Ints


def sentence_grades(
    matches: sparse.csr_array, of_matches: Grades, snapshot: Snapshot
) -> SentenceGrades:
    """The highest positive quality, else -1 if one is negative, else 0; the most specific class.

    `of_matches` has a row for each stored cell of `matches`.
    """
    sentences, zero = matches.shape[0], len(snapshot.scheme.classes) - 1
    row = np.repeat(np.arange(sentences), np.diff(matches.indptr))
    quality = np.zeros(sentences, np.int64)
    np.maximum.at(quality, row, of_matches.quality)
    support = np.bincount(row, np.maximum(of_matches.quality, 0), sentences).astype(np.int64)
    against = np.bincount(row[of_matches.quality < 0], minlength=sentences)
    quality[(against > 0) & (quality == 0)] = -1

    classed = of_matches.class_ != zero
    specificity, class_ = np.full(sentences, -np.inf), np.full(sentences, zero)
    np.maximum.at(specificity, row[classed], of_matches.specificity[classed])
    best = classed & (of_matches.specificity == specificity[row])
    np.minimum.at(class_, row[best], of_matches.class_[best])
    return SentenceGrades(quality, class_, support, against)


def grade_columns(grades: SentenceGrades, snapshot: Snapshot) -> Iterator[Column]:
    yield from categories("quality:sentence", grades.quality - QUALITIES[0], QUALITIES)
    yield from categories("rhetorics:class", grades.class_, snapshot.scheme.classes)


@dataclass(frozen=True)
class Regrading:
    """What the training documents say of a snapshot's phrases.

    `stated` has the snapshot's values, `counted` those that the counts imply, and `of_matches` the
    values to train on. `grader` is None where the snapshot's roles are not the corpus's.
    """

    counts: Tally
    grader: Grader | None
    stated: Grades
    counted: Grades
    of_matches: Grades

    @classmethod
    def of(cls, snapshot: Snapshot, sample: PreparedCorpus) -> "Regrading":
        """A phrase looks too good on the documents that it was mined from. So in each of those, a
        value that a run set is replaced by what the counts of all other documents imply."""
        matches, labels, scheme = sample.matches(snapshot), sample.labels, snapshot.scheme
        sizes = np.array([len(roles) for roles in scheme.classes.values()])
        stated = Grades.stated(snapshot, np.zeros(len(snapshot.phrases)))
        trusted = TRUSTED / np.maximum(sizes[stated.class_], 1)
        roles = sample.corpus.scheme.roles
        if set(roles) != set(scheme.roles):
            stated = Grades(stated.quality, stated.class_, trusted)
            return cls(tally(matches, labels), None, stated, stated, stated[matches.indices])

        order = [roles.index(role) for role in scheme.roles]
        labels = Labels(labels.bounds, labels.gold, labels.has_role[:, order])
        counts, grader = tally(matches, labels), Grader(scheme, totals(labels))
        counted = _graded(grader, counts)
        own_quality = np.array([p.quality_by == "person" for p in snapshot.phrases], bool)
        own_class = np.array([p.class_by == "person" for p in snapshot.phrases], bool)
        overruled = own_class & (counted.class_ != stated.class_)
        specificity = np.where(overruled, trusted, grader.reliability(counts, stated.class_))
        stated = Grades(stated.quality, stated.class_, specificity.round(4))
        if grader.meaning != snapshot.quality_meaning:
            own_quality[:] = True
            counted = Grades(stated.quality, counted.class_, counted.specificity)

        phrase, own, cell = _by_document(matches, labels)
        without = _graded(grader, counts[phrase] - own)[cell]
        given = stated[matches.indices]
        fed = np.repeat(_fed(snapshot, sample)[labels.document], np.diff(matches.indptr))
        requalify, reclass = fed & ~own_quality[matches.indices], fed & ~own_class[matches.indices]
        of_matches = Grades(
            np.where(requalify, without.quality, given.quality),
            np.where(reclass, without.class_, given.class_),
            np.where(reclass, without.specificity, given.specificity),
        )
        return cls(counts, grader, stated, counted, of_matches)


def _graded(grader: Grader, counts: Tally) -> Grades:
    classes = grader.classes(counts)
    reliability = grader.reliability(counts, classes).round(4)
    return Grades(grader.qualities(counts, classes), classes, reliability)


def _fed(snapshot: Snapshot, sample: PreparedCorpus) -> Bools:
    digests = {seen.digest for seen in snapshot.seen}
    fed = np.array([each.digest in digests for each in sample.fingerprints], bool)
    if snapshot.seen and not fed.all():
        fed[list(find_copies(sample.fingerprints, snapshot.seen))] = True
    return fed


def _by_document(matches: sparse.csr_array, labels: Labels) -> tuple[Ints, Tally, Ints]:
    """The phrase and the counts of each pair of phrase and document, and each match's pair."""
    row = np.repeat(np.arange(matches.shape[0]), np.diff(matches.indptr))
    keys = matches.indices.astype(np.int64) * labels.documents + labels.document[row]
    pairs = distinct(keys)
    cell = np.searchsorted(pairs, keys)
    by_pair = sparse.csr_array((matches.data, cell, matches.indptr), (matches.shape[0], len(pairs)))
    return pairs // max(labels.documents, 1), tally(by_pair, labels), cell

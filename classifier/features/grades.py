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
from cuebook.corpus.labels.partial_gold import labels_for_grading
from cuebook.lexicon.matching.tally import Tally, tally
from cuebook.lexicon.phrases import QUALITIES
from cuebook.lexicon.snapshots import Snapshot

# The specificity of a one-role class where the counts cannot tell, or a person overruled them.
TRUSTED = 0.9


@dataclass(frozen=True)
class Grades:
    """A quality and a class for each phrase, or for each match of a phrase.

    `class_` indexes the scheme's classes. `specificity` is how reliably the phrase signals its
    class. Of several phrases in a sentence, the most specific gives the sentence its class.
    """

    quality: Ints
    class_: Ints
    specificity: Floats

    def __getitem__(self, rows: Ints) -> "Grades":
        return Grades(self.quality[rows], self.class_[rows], self.specificity[rows])

    @classmethod
    def stated(cls, snapshot: Snapshot, specificity: Floats) -> "Grades":
        """The grades that the snapshot gives its phrases."""
        numbers = {name: number for number, name in enumerate(snapshot.scheme.classes)}
        return cls(
            np.array([phrase.quality for phrase in snapshot.phrases], np.int64),
            np.array([numbers[phrase.class_] for phrase in snapshot.phrases], np.int64),
            specificity,
        )


@dataclass(frozen=True)
class SentenceGrades:
    """A quality and a class for each sentence.

    `support` sums the positive qualities matched, and `against` counts the negative ones.
    """

    quality: Ints
    class_: Ints
    support: Ints
    against: Ints

    def __getitem__(self, rows: Ints) -> "SentenceGrades":
        return SentenceGrades(*(values[rows] for values in vars(self).values()))


def sentence_grades(
    matches: sparse.csr_array, of_matches: Grades, snapshot: Snapshot
) -> SentenceGrades:
    """Grade each sentence by the phrases that it matches.

    Its quality is the highest positive one, or else -1 if one is negative, or else 0. Its class is
    that of the most specific phrase. `of_matches` has a row for each stored cell of `matches`.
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
    """The sentence's quality and class, one-hot encoded."""
    yield from categories("quality:sentence", grades.quality - QUALITIES[0], QUALITIES)
    yield from categories("rhetorics:class", grades.class_, snapshot.scheme.classes)


@dataclass(frozen=True)
class Regrading:
    """The phrases' grades for training, recomputed with each document left out in turn.

    A phrase looks too good on the documents that it was mined from, and a model trained on those
    grades would trust them too much. So in each such document, a value that a run set is replaced
    by what the counts of all other documents imply. A person's value is never replaced.

    `stated` has the snapshot's values, `counted` those that the counts imply, and `of_matches` the
    values to train on. `grader` is None where the snapshot's roles are not the corpus's.
    """

    counts: Tally
    grader: Grader | None
    stated: Grades
    counted: Grades
    of_matches: Grades

    @classmethod
    def of(cls, snapshot: Snapshot, prepared: PreparedCorpus) -> "Regrading":
        """Regrade the snapshot's phrases on the training documents."""
        matches, scheme = prepared.matches(snapshot), snapshot.scheme
        labels = labels_for_grading(prepared.labels)
        sizes = np.array([len(roles) for roles in scheme.classes.values()])
        stated = Grades.stated(snapshot, np.zeros(len(snapshot.phrases)))
        trusted = TRUSTED / np.maximum(sizes[stated.class_], 1)
        roles = prepared.corpus.scheme.roles
        if set(roles) != set(scheme.roles):
            stated = Grades(stated.quality, stated.class_, trusted)
            return cls(
                counts=tally(matches, labels),
                grader=None,
                stated=stated,
                counted=stated,
                of_matches=stated[matches.indices],
            )

        order = [roles.index(role) for role in scheme.roles]
        labels = Labels(labels.bounds, labels.gold, labels.has_role[:, order])
        count = prepared.membership.balanced_tally if prepared.membership else tally
        everything = sparse.csr_array(np.ones((len(labels.gold), 1)))
        counts, grader = count(matches, labels), Grader(scheme, count(everything, labels))
        counted = _graded(grader, counts)
        keep_quality = np.array([p.quality_by == "person" for p in snapshot.phrases], bool)
        keep_class = np.array([p.class_by == "person" for p in snapshot.phrases], bool)
        overruled = keep_class & (counted.class_ != stated.class_)
        specificity = np.where(overruled, trusted, grader.reliability(counts, stated.class_))
        stated = Grades(stated.quality, stated.class_, specificity.round(4))
        if grader.meaning != snapshot.quality_meaning:
            # These counts would grade something else than the snapshot's qualities do.
            keep_quality[:] = True
            counted = Grades(stated.quality, counted.class_, counted.specificity)

        phrase, by_pair, cell = _by_document(matches, labels)
        left_out = _graded(grader, counts[phrase] - count(by_pair, labels))[cell]
        given = stated[matches.indices]
        fed = np.repeat(_fed(snapshot, prepared)[labels.document], np.diff(matches.indptr))
        requalify, reclass = (
            fed & ~keep_quality[matches.indices],
            fed & ~keep_class[matches.indices],
        )
        of_matches = Grades(
            np.where(requalify, left_out.quality, given.quality),
            np.where(reclass, left_out.class_, given.class_),
            np.where(reclass, left_out.specificity, given.specificity),
        )
        return cls(
            counts=counts, grader=grader, stated=stated, counted=counted, of_matches=of_matches
        )


def _graded(grader: Grader, counts: Tally) -> Grades:
    classes = grader.classes(counts)
    reliability = grader.reliability(counts, classes).round(4)
    return Grades(grader.qualities(counts, classes), classes, reliability)


def _fed(snapshot: Snapshot, prepared: PreparedCorpus) -> Bools:
    """Which documents fed the snapshot, themselves or as near copies."""
    digests = {seen.digest for seen in snapshot.seen}
    fed = np.array([each.digest in digests for each in prepared.fingerprints], bool)
    if snapshot.seen and not fed.all():
        fed[list(find_copies(prepared.fingerprints, snapshot.seen))] = True
    return fed


def _by_document(matches: sparse.csr_array, labels: Labels) -> tuple[Ints, sparse.csr_array, Ints]:
    """The phrase and the matches of each pair of phrase and document, and each match's pair."""
    row = np.repeat(np.arange(matches.shape[0]), np.diff(matches.indptr))
    keys = matches.indices.astype(np.int64) * labels.documents + labels.document[row]
    pairs = distinct(keys)
    cell = np.searchsorted(pairs, keys)
    by_pair = sparse.csr_array((matches.data, cell, matches.indptr), (matches.shape[0], len(pairs)))
    return pairs // max(labels.documents, 1), by_pair, cell

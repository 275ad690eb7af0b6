"""Bootstrapping: new phrases from unlabelled documents, which a snapshot labels provisionally.

Left to itself such a loop drifts, since each mistake recruits more of its kind. The guards:

- Only the more confident guesses become labels.
- There is one round, and a bootstrapped phrase never labels a sentence by its own grade.
- A candidate must be told apart, in the same way, in both halves of the documents.
- It must not match nearly the same sentences as a known phrase, as a piece of that would.
- It never gets the top quality, and never changes a phrase of the snapshot.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from scipy import sparse

from cuebook.acquisition.provenance import with_record
from cuebook.acquisition.released.contrast import contrast_patterns
from cuebook.acquisition.released.proposals import propose
from cuebook.acquisition.selection.candidates import corpus_grader, graded_run
from cuebook.acquisition.selection.contrast import contrast_entries
from cuebook.acquisition.selection.grading import Grader, class_members
from cuebook.acquisition.shards.source import HeldShards, Shard, Source
from cuebook.acquisition.transfer import check_same_language
from cuebook.classifier.features.grades import Grades, sentence_grades
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.corpus.arrays import Bools
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import joined_seen
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import tally, totals
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.runs import Run, RunRecord
from cuebook.lexicon.snapshots import Snapshot

MAX_PHRASES = 500
_FEWEST_DOCUMENTS = 4
# A model's guess becomes a label: for gold, in this top share of a document; for a role, from this
# probability.
_GOLD_SHARE, _CONFIDENT = 0.05, 0.6
# A candidate and a known phrase that share more than this of their sentences are one phrase.
_OVERLAP = 0.8
_TOP_QUALITY = 2
_RELEASED_SHORTLIST = 6
_RECORD = RunRecord(method="bootstrap")


def bootstrap(
    snapshot: Snapshot,
    documents: PreparedCorpus,
    teacher: Model | None = None,
    max_phrases: int = MAX_PHRASES,
    progress: Progress = silent,
    held: Collection[str] = (),
    *,
    as_released: bool = False,
) -> Run:
    """Propose phrases from every document given, ignoring its labels: pass the training split.

    The `teacher`, a model of the snapshot, labels the sentences; without one, the phrases' grades
    do. The run's evidence counts these guesses. Patterns in `held` are not proposed either.
    Save it over a fork of the snapshot, which brings along the documents that fed that.
    `as_released` chooses the phrases as release 0.1.0 did, to repeat one of its runs.
    """
    check_same_language(snapshot, documents.source)
    if documents.labels.documents < _FEWEST_DOCUMENTS:
        raise InputError(
            f"bootstrapping needs at least {_FEWEST_DOCUMENTS} training documents, and "
            f"{documents.corpus.name!r} has {documents.labels.documents}"
        )
    progress("Labelling", 0, 1)
    labels = _by_model(teacher, documents) if teacher else _by_grades(snapshot, documents)
    shard = Shard(documents.shard.tokens, labels)
    source = replace(documents.source, scheme=snapshot.scheme, shards=HeldShards([shard]))
    grader = corpus_grader(source)
    if grader.meaning != snapshot.quality_meaning or not (labels.gold | labels.labelled).any():
        raise RefusedError(
            f"{snapshot.ref} singles out no sentences of {source.name!r}, so there is nothing to "
            "learn from; `cuebook transfer` shows what it matches there"
        )
    guards = _Guards(snapshot, documents, labels, grader, held=held, has_teacher=bool(teacher))
    select = _select_as_released if as_released else _select
    run = select(source, guards, max_phrases, progress)
    record = replace(
        run.record,
        max_phrases=max_phrases,
        from_=snapshot.ref,
        from_hash=snapshot.hash,
        held=sorted(guards.passed_over) or None,
    )
    candidates = tuple(
        replace(c, origin="bootstrapped", quality=min(c.quality, _TOP_QUALITY))
        for c in run.candidates
    )
    taught = set(teacher.seen if teacher else ()) - set(snapshot.seen)
    run = replace(run.recording(record), candidates=candidates, seen=joined_seen(taught, run.seen))
    return with_record(run, documents.source)


@dataclass
class _Guards:
    """The checks on a pattern. `passed_over` collects those that failed for being `held`."""

    snapshot: Snapshot
    documents: PreparedCorpus
    labels: Labels
    grader: Grader
    held: Collection[str]
    has_teacher: bool
    passed_over: set[str] = field(default_factory=set)

    def passed(self, patterns: Sequence[str]) -> Bools:
        snapshot, documents = self.snapshot, self.documents
        own = {pattern_key(phrase.pattern) for phrase in snapshot.phrases}
        others = set(map(pattern_key, self.held)) - own
        self.passed_over |= {p for p in patterns if pattern_key(p) in others}
        sound = np.array([pattern_key(p) not in own for p in patterns], bool)
        sound &= np.array([p not in self.passed_over for p in patterns], bool)

        matcher = Matcher(patterns, snapshot.word_classes, snapshot.language)
        matches = matcher.matrix(documents.shard.tokens)
        digests = [each.digest for each in documents.fingerprints]
        halves = np.argsort(np.argsort(digests, kind="stable")) % 2
        sound &= _confirmed(matches, self.labels, halves == 1, self.grader)
        if not self.has_teacher and self.grader.meaning == "gold":
            # That no phrase matches a sentence is no evidence against it.
            sound &= self.grader.gold_odds(tally(matches, self.labels)) > 1
        passed: Bools = sound & _distinct(matches, documents.matches(snapshot))
        return passed


def _select(source: Source, guards: _Guards, limit: int, progress: Progress) -> Run:
    grader, word_classes = guards.grader, guards.snapshot.word_classes
    entries = contrast_entries(
        source,
        grader,
        word_classes=word_classes,
        limit=limit,
        allowed=guards.passed,
        progress=progress,
    )
    return graded_run(
        source, grader, entries, word_classes=word_classes, record=_RECORD, progress=progress
    )


def _select_as_released(source: Source, guards: _Guards, limit: int, progress: Progress) -> Run:
    grader, word_classes = guards.grader, guards.snapshot.word_classes
    scores = contrast_patterns(
        source,
        grader,
        word_classes=word_classes,
        limit=_RELEASED_SHORTLIST * limit,
        progress=progress,
    )
    patterns = sorted(scores, key=lambda pattern: (-scores[pattern], pattern))
    kept = {p: scores[p] for p in list(compress(patterns, guards.passed(patterns)))[:limit]}
    run = propose(source, grader, kept, word_classes=word_classes, record=_RECORD, limit=len(kept))
    # A cluster's wider pattern has passed no guard.
    candidates = tuple(c for c in run.candidates if c.pattern in kept)
    clusters = tuple(c if c.proposal in kept else replace(c, proposal=None) for c in run.clusters)
    return replace(run, candidates=candidates, clusters=clusters)


def _by_model(teacher: Model, documents: PreparedCorpus) -> Labels:
    found, labels, scheme = teacher.predict(documents), documents.labels, teacher.snapshot.scheme
    gold = np.zeros(len(labels.gold), bool)
    if found.gold is not None and teacher.snapshot.quality_meaning == "gold":
        wanted = np.ceil(_GOLD_SHARE * np.diff(labels.bounds))
        gold = labels.ranks(found.gold) < wanted[labels.document]
    has_role = np.zeros((len(gold), len(scheme.roles)), bool)
    if found.roles is not None and set(teacher.roles) <= set(scheme.roles):
        has_role[:, [scheme.roles.index(role) for role in teacher.roles]] = (
            found.roles >= _CONFIDENT
        )
    # Where there is gold, a model has learnt the roles of gold sentences alone.
    return Labels(labels.bounds, gold, has_role & gold[:, None] if gold.any() else has_role)


def _by_grades(snapshot: Snapshot, documents: PreparedCorpus) -> Labels:
    """A sentence is labelled by its best phrase of quality 2 or 3."""
    quality = np.array([p.quality * (p.origin != "bootstrapped") for p in snapshot.phrases])
    matches = sparse.csr_array(documents.matches(snapshot) * (quality >= 2))
    matches.eliminate_zeros()
    stated = Grades.stated(snapshot, quality.astype(np.float64))
    grades = sentence_grades(matches, stated[matches.indices], snapshot)
    members = class_members(snapshot.scheme, snapshot.scheme.roles) > 0
    gold = (grades.quality > 0) & (snapshot.quality_meaning == "gold")
    return Labels(documents.labels.bounds, gold, members[grades.class_])


def _confirmed(matches: sparse.csr_array, labels: Labels, second: Bools, whole: Grader) -> Bools:
    """Whether each half of the documents bears out the quality, or the class, that all imply."""
    counts = tally(matches, labels)
    classes = whole.classes(counts)
    quality = whole.qualities(counts, classes)
    by_quality = (quality != 0) & (whole.meaning == "gold")
    by_class = whole.members[classes].any(axis=1)
    for half in (np.flatnonzero(second), np.flatnonzero(~second)):
        own = labels.select(half)
        grader, counts = Grader(whole.scheme, totals(own)), tally(matches[labels.rows(half)], own)
        odds, spread = grader.gold_odds(counts), counts.documents > 1
        by_quality, by_class = by_quality & spread, by_class & spread
        by_quality &= np.where(quality > 0, (odds > 2) & (counts.gold > 1), odds < 0.5)
        hits = (counts.roles * whole.members[classes]).sum(axis=1)
        by_class &= (hits > 1) & (grader.reliability(counts, classes) > 0.1)
    confirmed: Bools = by_quality | by_class
    return confirmed


def _distinct(matches: sparse.csr_array, known: sparse.csr_array) -> Bools:
    """Whether no known phrase matches nearly the same sentences."""
    shared = (matches.T.astype(np.int64) @ known.astype(np.int64)).tocoo()
    larger = np.maximum(matches.sum(axis=0)[shared.row], known.sum(axis=0)[shared.col])
    distinct = np.ones(matches.shape[1], bool)
    distinct[shared.row[shared.data > _OVERLAP * larger]] = False
    return distinct

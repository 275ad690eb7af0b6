"""Ranking trees that a summarizer has not seen: by folds, by split, or with a finished model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cuebook.classifier.discourse.methods import (
    METHODS,
    Method,
    Ranking,
    Summarizer,
    check_method,
    gold_sample,
    train_summarizer,
)
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.crossvalidation import acquired_lexicon
from cuebook.classifier.scoring.held_out import check_held_out
from cuebook.corpus.arrays import Floats
from cuebook.corpus.discourse.gold import annotators, extracts_of
from cuebook.corpus.documents import Corpus, Document
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.snapshots import Snapshot


@dataclass(frozen=True)
class Design:
    """With no `folds`, methods train on the training split and rank the test split.

    With no `annotator`, an EDU is gold if anyone chose it. `options` are for `combined`.
    """

    folds: int | None = 10
    seed: int = 0
    annotator: str | None = None
    options: Options | None = None
    allow_seen: bool = False


_DEFAULTS = Design()


@dataclass(frozen=True)
class Trial:
    """Each method's ranking of each document. `position`, the baseline, is always among them.

    `seen` says that some of the documents fed the snapshot or model. `unknown_origin` counts the
    phrases for which that cannot be told.
    """

    documents: Sequence[Document]
    rankings: Mapping[Method, Sequence[Ranking]]
    seen: bool = False
    unknown_origin: int = 0

    @property
    def golds(self) -> list[set[int]]:
        return [{i for i, s in enumerate(d.sentences) if s.gold} for d in self.documents]

    def scores(self, method: Method) -> Floats:
        """Each document's F at the length of its gold, where recall and precision equal it."""
        pairs = zip(self.rankings[method], self.golds, strict=True)
        return np.array([len(gold & {*r.best(len(gold))}) / len(gold) for r, gold in pairs])


def gold_standards(corpus: Corpus, fewest: int) -> tuple[Sequence[str | None], Sequence[str]]:
    """The annotators to score against, and those left out for fewer than `fewest` extracts.

    Each stands alone, as in the paper; or all as one (None), if no two share a document.
    """
    extracts = [extracts_of(document) for document in corpus.documents if document.discourse]
    names = annotators(corpus)
    if len(names) != 1 and all(len(each) < 2 for each in extracts):
        return [None], []
    enough = [name for name in names if sum(name in each for each in extracts) >= fewest] or names
    return enough, [name for name in names if name not in enough]


def run_trial(
    corpus: Corpus,
    methods: Sequence[Method] = METHODS,
    design: Design = _DEFAULTS,
    snapshot: Snapshot | None = None,
    progress: Progress = silent,
) -> Trial:
    """Without a snapshot, `combined` acquires one from the training documents of each fold."""
    for method in methods:
        check_method(method)
    if design.folds is None:
        scored = gold_sample(corpus.part("test"), design.annotator, "test")
        training = gold_sample(corpus.part("train"), design.annotator, "training")
        folds, fed = [], {"the training": training.fingerprints}
    else:
        scored = gold_sample(corpus, design.annotator)
        folds, fed = document_folds(scored.fingerprints, folds=design.folds, seed=design.seed), {}
    if snapshot and "combined" in methods:
        fed = {snapshot.ref: snapshot.seen, **fed}
    seen = sum(check_held_out(scored.fingerprints, fed[by], by, design.allow_seen) for by in fed)

    wanted = [method for method in METHODS if method == "position" or method in methods]
    work = partial(_train_and_rank, methods=wanted, snapshot=snapshot, options=design.options)
    if folds:
        trials = map_folds(work, scored, folds, progress=progress)
    else:
        progress("Folds", 0, 1)
        trials = [work(training, scored)]
    documents = [document for trial in trials for document in trial.documents]
    rankings = {m: [ranking for t in trials for ranking in t.rankings[m]] for m in wanted}
    return Trial(documents, rankings, bool(seen), trials[0].unknown_origin)


def model_trial(
    summarizer: Summarizer,
    corpus: Corpus,
    *,
    annotator: str | None = None,
    allow_seen: bool = False,
) -> Trial:
    """Rank every tree given: pass the test split. One that fed the model is refused."""
    prepared = gold_sample(corpus, annotator, "test")
    seen = check_held_out(prepared.fingerprints, summarizer.seen, "the model", allow_seen)
    baseline = Summarizer("position", length_factor=summarizer.length_factor)
    return replace(_trial([baseline, summarizer], prepared), seen=bool(seen))


def _train_and_rank(
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    *,
    methods: Sequence[Method],
    snapshot: Snapshot | None,
    options: Options | None,
) -> Trial:
    if snapshot is None and "combined" in methods:
        snapshot = acquired_lexicon(training)
    return _trial([train_summarizer(training, m, snapshot, options) for m in methods], held_out)


def _trial(summarizers: Sequence[Summarizer], prepared: PreparedCorpus) -> Trial:
    # In a fixed order, which the bootstrap's draws depend on.
    digests = (each.digest for each in prepared.fingerprints)
    pairs = sorted(zip(digests, prepared.corpus.documents, strict=True), key=lambda pair: pair[0])
    documents = [document for _, document in pairs]
    rankings = {s.method: [s.rank(document) for document in documents] for s in summarizers}
    unknown = sum(s.snapshot.unknown_origin for s in summarizers if s.snapshot)
    return Trial(documents, rankings, unknown_origin=unknown)

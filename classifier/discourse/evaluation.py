"""The measures of Tables 2 and 3 of Carlson et al. (2001), with baselines and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuebook.classifier.discourse.methods import Method
from cuebook.classifier.discourse.overlap import (
    Overlap,
    difference_interval,
    document_groups,
    mean_interval,
)
from cuebook.classifier.discourse.trials import Design, Trial, run_trial
from cuebook.corpus.documents import Corpus
from cuebook.lexicon.snapshots import Snapshot


@dataclass(frozen=True)
class MethodScores:
    """`score` is F at the gold's length, and `delta` its paired difference from `position`."""

    method: Method
    score: float
    low: float
    high: float
    delta: float
    delta_low: float
    delta_high: float
    own_length: Overlap


@dataclass(frozen=True)
class Scores:
    """`edus` and `gold` are means for a document.

    `chance` is the expected score of a random ranking. `everything` selects every EDU.
    """

    documents: int
    edus: float
    gold: float
    chance: float
    everything: Overlap
    methods: list[MethodScores]


@dataclass(frozen=True)
class Comparison:
    """`delta` is `b - a`, and `low` and `high` bound it. `baseline` is the score of `position`."""

    a: float
    b: float
    delta: float
    low: float
    high: float
    baseline: float
    documents: int
    seen: bool
    unknown_origin: int


def measure_trial(trial: Trial, documents: Sequence[int] | None = None) -> Scores:
    """The scores of all the trial's documents, or of those with these indices."""
    if documents is not None:
        rankings = {m: [each[i] for i in documents] for m, each in trial.rankings.items()}
        trial = Trial([trial.documents[i] for i in documents], rankings)
    golds, baseline = trial.golds, trial.scores("position")
    methods = []
    for method, ranked in trial.rankings.items():
        scores, own = trial.scores(method), Overlap.of([r.selected for r in ranked], golds)
        delta = difference_interval(baseline, scores)
        methods.append(MethodScores(method, *mean_interval(scores), *delta, own))
    sizes = np.array([len(document.sentences) for document in trial.documents])
    wanted = np.array([len(gold) for gold in golds])
    edus, gold, chance = (float(values.mean()) for values in (sizes, wanted, wanted / sizes))
    everything = Overlap.of([range(size) for size in sizes], golds)
    return Scores(len(golds), edus, gold, chance, everything, methods)


def measure_groups(trial: Trial, by: str) -> dict[str, Scores]:
    """The scores by `genre` or by `length`."""
    groups = document_groups(trial.documents, by)
    return {name: measure_trial(trial, documents) for name, documents in groups.items()}


def compare_snapshots(a: Snapshot, b: Snapshot, corpus: Corpus, design: Design) -> Comparison:
    """What each snapshot is worth to `combined`, on the same documents."""
    first, second = (run_trial(corpus, ["combined"], design, snapshot) for snapshot in (a, b))
    before, after = first.scores("combined"), second.scores("combined")
    return Comparison(
        float(before.mean()),
        float(after.mean()),
        *difference_interval(before, after),
        baseline=float(first.scores("position").mean()),
        documents=len(before),
        seen=first.seen or second.seen,
        unknown_origin=max(first.unknown_origin, second.unknown_origin),
    )

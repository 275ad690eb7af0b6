"""Many systems cross-validated on the same folds, sharing what they can."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cuebook.acquisition.settings import Settings
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.fitting.optimiser import sigmoid, softmax
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.model import Model, Predictions
from cuebook.classifier.options import PAPER_FEATURES, GoldStandard, Options
from cuebook.classifier.scoring.crossvalidation import acquired_lexicon
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train_for
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.snapshots import Snapshot


@dataclass(frozen=True)
class System:
    """`lexicon` is a method of acquisition, `none`, or the key of a fixed snapshot."""

    lexicon: str
    options: Options


@dataclass(frozen=True)
class Results:
    """`scored` has the documents in the order of the outcomes. `phrases` has the size of each
    lexicon, as its mean over the folds."""

    scored: PreparedCorpus
    outcomes: Mapping[System, Outcomes]
    phrases: Mapping[str, int]


def run_systems(
    prepared: PreparedCorpus,
    systems: Iterable[System],
    fixed: Mapping[str, Snapshot],
    folds: int,
    seed: int = 0,
    progress: Progress = silent,
) -> Results:
    """Each lexicon is acquired once in a fold. The caller answers for what `fixed` has seen."""
    wanted = list(dict.fromkeys(systems))
    splits = document_folds(prepared.fingerprints, folds=folds, seed=seed)
    work = partial(_run_fold, systems=wanted, fixed=fixed)
    sentences = len(prepared.shard.tokens)
    by_fold = map_folds(work, prepared, splits, progress=progress, acquires_from=sentences)
    outcomes, sizes = zip(*by_fold, strict=True)
    return Results(
        scored=prepared.select(np.concatenate([fold.held_out for fold in splits])),
        outcomes={
            system: Outcomes.joined([each[system] for each in outcomes]) for system in wanted
        },
        phrases={name: round(float(np.mean([each[name] for each in sizes]))) for name in sizes[0]},
    )


def _run_fold(
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    *,
    systems: list[System],
    fixed: Mapping[str, Snapshot],
) -> tuple[dict[System, Outcomes], dict[str, int]]:
    """Each system's outcomes in one fold, and the size of each lexicon."""
    outcomes, sizes = dict[System, Outcomes](), dict[str, int]()
    for name in dict.fromkeys(system.lexicon for system in systems):
        snapshot = fixed[name] if name in fixed else _fresh(name, training)
        sizes[name] = len(snapshot.phrases)
        scorer = _FoldScorer(snapshot, training, held_out)
        outcomes |= {
            each: scorer.outcomes(each.options) for each in systems if each.lexicon == name
        }
    return outcomes, sizes


def _fresh(method: str, training: PreparedCorpus) -> Snapshot:
    if method == "none":
        return Snapshot(method, 0, (), {}, training.corpus.scheme, training.corpus.language)
    settings = Settings("frequency" if method == "frequency" else "contrast")
    return acquired_lexicon(training, settings=settings)


class _FoldScorer:
    """Trains and scores models of one lexicon in one fold.

    Naive Bayes weighs each feature alone, so one training serves for every set of them.
    """

    def __init__(
        self, snapshot: Snapshot, training: PreparedCorpus, held_out: PreparedCorpus
    ) -> None:
        self._snapshot, self._training, self._held_out = snapshot, training, held_out
        self._bayes: dict[GoldStandard, tuple[Model, Predictions]] = {}

    def outcomes(self, options: Options) -> Outcomes:
        if options.classifier != "bayes":
            return Outcomes.of(
                train_for(self._held_out, self._snapshot, self._training, options), self._held_out
            )
        if options.gold not in self._bayes:
            every = Options("bayes", PAPER_FEATURES, PAPER_FEATURES, gold=options.gold)
            model = train_for(self._held_out, self._snapshot, self._training, every)
            self._bayes[options.gold] = model, model.predict(self._held_out)
        model, found = self._bayes[options.gold]
        if step := model.extraction_step:
            features = found.features.in_groups(options.extraction_groups)
            scores = step.scores(features, found.matches, found.shapes)
            found = replace(found, gold=sigmoid(scores[:, 0]))
        if step := model.role_step:
            features = (found.role_features or found.features).in_groups(options.role_groups)
            scores = step.scores(features, found.matches, found.shapes)
            found = replace(found, roles=softmax(scores))
        return Outcomes.of(model, self._held_out, found)

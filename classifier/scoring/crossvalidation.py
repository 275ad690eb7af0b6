"""Cross-validation by document, with a lexicon made afresh in each fold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cuebook.acquisition.from_snapshot import acquire_from, snapshot_over
from cuebook.acquisition.pipeline import acquire_for_training
from cuebook.acquisition.settings import Settings
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.held_out import check_base_for_folds
from cuebook.classifier.scoring.measures import Evaluation, measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train_for
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.snapshots import Snapshot

# Makes a fold's lexicon. It is given the fold's training documents, and never the held-out ones.
FoldLexicon = Callable[[PreparedCorpus], Snapshot]

_SETTINGS, _OPTIONS = Settings(), Options()
_GRADES_ALONE = Options("bayes", extraction_features=["quality"], role_features=["rhetorics"])


@dataclass(frozen=True)
class CrossValidation:
    """The scores of a cross-validation.

    `evaluation` pools the held-out documents of all folds. `quality_alone` is the extraction score
    of naive Bayes with the sentence's quality as its only feature, and `class_alone` its role
    accuracy with the sentence's class alone. `phrases` has the size of each fold's lexicon.
    """

    evaluation: Evaluation
    quality_alone: float | None
    class_alone: float | None
    phrases: list[int]

    def to_json(self) -> dict[str, Any]:
        """The scores as `cuebook crossval --json` prints them."""
        alone = {"quality_alone": self.quality_alone, "class_alone": self.class_alone}
        return {**self.evaluation.to_json(), **alone, "phrases": self.phrases}


def cross_validate(
    corpus: Corpus | PreparedCorpus,
    folds: int = 10,
    seed: int = 0,
    settings: Settings = _SETTINGS,
    options: Options = _OPTIONS,
    progress: Progress = silent,
) -> CrossValidation:
    """Estimate how well acquisition and training do on new documents, by k-fold cross-validation.

    Every document is used, whatever its split, and `seed` decides its fold. Each fold acquires a
    lexicon with `settings` and trains a model with `options` on the other folds alone.
    """
    prepared = PreparedCorpus.of(corpus)
    (full, alone), sizes = fold_outcomes(
        prepared,
        partial(acquired_lexicon, settings=settings),
        models=[options, replace(_GRADES_ALONE, gold=options.gold)],
        folds=folds,
        seed=seed,
        progress=progress,
    )
    evaluation, by_grades = measure(full), measure(alone)
    if evaluation.extraction is None and evaluation.roles is None:
        raise InputError(f"too few documents of {prepared.corpus.name!r} have labels to score")
    return CrossValidation(
        evaluation,
        quality_alone=by_grades.extraction.score if by_grades.extraction else None,
        class_alone=by_grades.roles.accuracy if by_grades.roles else None,
        phrases=sizes,
    )


def cross_validate_from(
    base: Snapshot | None,
    corpus: Corpus | PreparedCorpus,
    *,
    folds: int = 10,
    seed: int = 0,
    settings: Settings = _SETTINGS,
    options: Options = _OPTIONS,
    progress: Progress = silent,
) -> CrossValidation:
    """As `cross_validate`, but each fold's acquisition starts from `base`, if there is one.

    A `base` that any of the documents fed is refused.
    """
    if base is None:
        return cross_validate(
            corpus, folds=folds, seed=seed, settings=settings, options=options, progress=progress
        )
    prepared = PreparedCorpus.of(corpus)
    check_base_for_folds(base, prepared.fingerprints)
    (outcomes,), sizes = fold_outcomes(
        prepared,
        partial(acquired_lexicon, settings=settings, base=base),
        models=[options],
        folds=folds,
        seed=seed,
        progress=progress,
    )
    evaluation = measure(outcomes, unknown_origin=base.unknown_origin)
    return CrossValidation(evaluation, quality_alone=None, class_alone=None, phrases=sizes)


def acquired_lexicon(
    training: PreparedCorpus, *, settings: Settings = _SETTINGS, base: Snapshot | None = None
) -> Snapshot:
    """The usual `FoldLexicon`: all that a run on `training` proposes, over `base` if given."""
    if base is None:
        return acquire_for_training(training.source, settings)
    return snapshot_over(*acquire_from(base, training.source, settings))


def fold_outcomes(
    prepared: PreparedCorpus,
    lexicon: FoldLexicon,
    *,
    models: list[Options],
    folds: int,
    seed: int,
    progress: Progress = silent,
) -> tuple[list[Outcomes], list[int]]:
    """The held-out outcomes of each model over all folds, and the size of each fold's lexicon."""
    results = map_folds(
        partial(_score_fold, lexicon=lexicon, models=models),
        prepared,
        document_folds(prepared.fingerprints, folds=folds, seed=seed),
        progress=progress,
        acquires_from=len(prepared.shard.tokens),
    )
    by_model = zip(*(outcomes for outcomes, _ in results), strict=True)
    return [Outcomes.joined(each) for each in by_model], [size for _, size in results]


def _score_fold(
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    *,
    lexicon: FoldLexicon,
    models: list[Options],
) -> tuple[list[Outcomes], int]:
    snapshot = lexicon(training)
    trained = (train_for(held_out, snapshot, training, options) for options in models)
    return [Outcomes.of(model, held_out) for model in trained], len(snapshot.phrases)

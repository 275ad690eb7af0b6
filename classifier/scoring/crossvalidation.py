"""Cross-validation by document, acquiring afresh in each fold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.settings import Settings
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.measures import Evaluation, measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.splits import fold_numbers

_SETTINGS, _OPTIONS = Settings(), Options()
_GRADES_ALONE = Options("bayes", ["quality"], ["rhetorics"])


@dataclass(frozen=True)
class CrossValidation:
    """`quality_alone` is the extraction score of that one feature, `class_alone` the role accuracy
    of that one. `phrases` has the size of each fold's lexicon."""

    evaluation: Evaluation
    quality_alone: float | None
    class_alone: float | None
    phrases: list[int]

    def to_json(self) -> dict[str, Any]:
        alone = {"quality_alone": self.quality_alone, "class_alone": self.class_alone}
        return {**self.evaluation.to_json(), **alone, "phrases": self.phrases}


def split_folds(
    sample: PreparedCorpus, folds: int, seed: int
) -> Iterator[tuple[PreparedCorpus, PreparedCorpus]]:
    """The training and the held-out documents of each fold, in the order of their digests."""
    numbers = np.array(fold_numbers(sample.fingerprints, folds, seed))
    order = np.argsort([each.digest for each in sample.fingerprints], kind="stable")
    for fold in sorted(set(numbers.tolist())):
        held_out = numbers[order] == fold
        yield sample.select(order[~held_out]), sample.select(order[held_out])


def cross_validate(
    corpus: Corpus | PreparedCorpus,
    folds: int = 10,
    seed: int = 0,
    settings: Settings = _SETTINGS,
    options: Options = _OPTIONS,
    progress: Progress = silent,
) -> CrossValidation:
    """Use every document given, whatever its split. The seed deals the folds."""
    sample = PreparedCorpus.of(corpus)
    full, alone, sizes = [], [], []
    progress("Folds", 0, folds)
    for done, (training, held_out) in enumerate(split_folds(sample, folds, seed), 1):
        snapshot = snapshot_of(acquire(training.source, settings))
        full.append(Outcomes.of(train(snapshot, training, options), held_out))
        by_grades = train(snapshot, training, replace(_GRADES_ALONE, gold=options.gold))
        alone.append(Outcomes.of(by_grades, held_out))
        sizes.append(len(snapshot.phrases))
        progress("Folds", done, folds)
    evaluation, simple = measure(Outcomes.joined(full)), measure(Outcomes.joined(alone))
    if evaluation.extraction is None and evaluation.roles is None:
        raise InputError(f"too few documents of {sample.corpus.name!r} have labels to score")
    return CrossValidation(
        evaluation,
        simple.extraction.score if simple.extraction else None,
        simple.roles.accuracy if simple.roles else None,
        sizes,
    )

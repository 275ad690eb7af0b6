"""The one loop over cross-validation folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, Self, TypeVar

import numpy as np

from cuebook.acquisition.workers.spreading import spread
from cuebook.corpus.arrays import Ints
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.splits import fold_numbers


class Selectable(Protocol):
    """Data from which a part can be taken by index, such as a `PreparedCorpus`."""

    def select(self, indices: Ints, /) -> Self: ...


Data = TypeVar("Data", bound=Selectable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Fold:
    """One round of cross-validation: the indices to train on, and those to score."""

    training: Ints
    held_out: Ints


def document_folds(documents: Sequence[Fingerprint], *, folds: int, seed: int) -> list[Fold]:
    """Divide documents into folds, keeping copies of one text together.

    Each side is sorted by digest, so the order of the files changes no result.
    """
    numbers = np.array(fold_numbers(documents, folds, seed))
    order = np.argsort([each.digest for each in documents], kind="stable")
    return [
        Fold(training=order[numbers[order] != number], held_out=order[numbers[order] == number])
        for number in sorted(set(numbers.tolist()))
    ]


def map_folds(
    work: Callable[[Data, Data], Result],
    data: Data,
    folds: Sequence[Fold],
    *,
    progress: Progress = silent,
    stage: str = "Folds",
    acquires_from: int = 0,
) -> list[Result]:
    """The result of `work(training, held_out)` for each fold of `data`, in the folds' order.

    `work` must return all that it finds and change nothing outside itself, so that no fold depends
    on another. A fold's data is selected only when its turn comes, to save memory. If `work`
    acquires and trains, `acquires_from` is the number of sentences, and many folds may run at once.
    """
    results = []
    progress(stage, 0, len(folds))
    job = partial(_on_fold, work, data)
    for result in spread(job, folds, sentences=acquires_from, acquires=acquires_from > 0):
        results.append(result)
        progress(stage, len(results), len(folds))
    return results


def _on_fold(work: Callable[[Data, Data], Result], data: Data, fold: Fold) -> Result:
    return work(data.select(fold.training), data.select(fold.held_out))

"""Paired differences between two models on the same documents."""

from dataclasses import dataclass
from typing import Literal

from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.arrays import Bools
from cuebook.corpus.labels.arrays import Labels

Task = Literal["extraction", "roles"]
Verdict = Literal["better", "worse", "noise", "same"]

TASKS: tuple[Task, ...] = ("extraction", "roles")
# With fewer documents than this, a bootstrap interval is too narrow to be taken at its word.
FEW_DOCUMENTS = 10


@dataclass(frozen=True)
class PairedScore:
    """`delta` is `b` less `a`, and `low` to `high` is its 95% interval.

    Of the `sentences` that count, B alone has `gained` right, and A alone `lost`. The verdict is
    on B: `noise` if the interval includes zero, and `same` if each has the same sentences right.
    """

    a: float
    b: float
    delta: float
    low: float
    high: float
    verdict: Verdict
    gained: int
    lost: int
    sentences: int


def hits(outcomes: Outcomes, task: Task) -> tuple[Bools, Bools] | None:
    """Which sentences are right, and which count. None if the step or its labels are lacking."""
    labels = outcomes.labels
    right = outcomes.extracted if task == "extraction" else outcomes.right_role
    among = labels.gold if task == "extraction" else labels.labelled
    return None if right is None else (right & among, among)


def paired_score(a: Outcomes, b: Outcomes, task: Task) -> PairedScore | None:
    """How B differs from A. Both must be outcomes of the same documents, in the same order."""
    first, second = hits(a, task), hits(b, task)
    if first is None or second is None:
        return None
    return _paired(a.labels, first[0], second[0], first[1])


def _paired(labels: Labels, a: Bools, b: Bools, among: Bools) -> PairedScore:
    gained, lost, total = int((b & ~a).sum()), int((a & ~b).sum()), int(among.sum())
    totals = labels.by_document(among)
    verdict: Verdict
    if not gained and not lost:
        low, high, verdict = 0.0, 0.0, "same"
    elif (totals > 0).sum() < 2:
        low, high, verdict = -1.0, 1.0, "noise"
    else:
        low, high = ratio_interval(labels.by_document(b) - labels.by_document(a), totals)
        verdict = "better" if low > 0 else "worse" if high < 0 else "noise"
    scores = int(a.sum()) / total, int(b.sum()) / total, (gained - lost) / total
    return PairedScore(*scores, low, high, verdict, gained, lost, total)

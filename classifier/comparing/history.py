"""The scores of a lexicon's snapshots, each against the one before."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from cuebook.classifier.comparing.paired import PairedScore, Task, paired_scores
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.classifier.scoring.held_out import check_held_out
from cuebook.classifier.scoring.measures import Evaluation, evaluate_outcomes
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.matching.rates import Rate
from cuebook.lexicon.snapshots import Snapshot


@dataclass(frozen=True)
class Version:
    """`evaluation` is None if held-out documents fed the snapshot, so that it was not scored.

    `changes` are the differences from `previous`, the last snapshot before it that was scored.
    """

    ref: str
    hash: str
    phrases: int
    evaluation: Evaluation | None
    previous: str | None
    changes: Mapping[Task, PairedScore]

    def rate(self, task: Task) -> Rate | None:
        return headline(self.evaluation, task) if self.evaluation else None


def headline(evaluation: Evaluation, task: Task) -> Rate | None:
    """The score of one step, with its interval."""
    if task == "extraction" and (found := evaluation.extraction):
        return Rate(found.hits, found.gold, found.low, found.high)
    if task == "roles" and (roles := evaluation.roles):
        return Rate(round(roles.accuracy * roles.sentences), roles.sentences, roles.low, roles.high)
    return None


def score_versions(
    snapshots: Iterable[Snapshot],
    model_of: Callable[[Snapshot], Model],
    held_out: PreparedCorpus,
    allow_seen: bool = False,
) -> Iterator[Version]:
    """`model_of` must train every snapshot on the same documents, with the same options."""
    previous: str | None = None
    before: Outcomes | None = None
    for snapshot in snapshots:
        about = snapshot.ref, snapshot.hash, len(snapshot.phrases)
        try:
            check_held_out(held_out.fingerprints, snapshot.seen, snapshot.ref, allow_seen)
        except RefusedError:
            yield Version(*about, None, None, {})
            continue
        evaluation, outcomes = evaluate_outcomes(model_of(snapshot), held_out, allow_seen)
        changes = paired_scores(before, outcomes) if before else {}
        yield Version(*about, evaluation, previous, changes)
        previous, before = snapshot.ref, outcomes

"""The scores of a lexicon's snapshots, each against the one before."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice

from cuebook.classifier.comparing.paired import PairedScore, Task, paired_scores
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.classifier.scoring.measures import Evaluation, evaluate_outcomes
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.fingerprints import find_copies
from cuebook.lexicon.matching.rates import Rate
from cuebook.lexicon.snapshots import Snapshot

# So many versions are held at a time, which lets several cores train them.
_TRAINED_TOGETHER = 16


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
    models_of: Callable[[Sequence[Snapshot]], list[Model]],
    held_out: PreparedCorpus,
    allow_seen: bool = False,
) -> Iterator[Version]:
    """`models_of` must train every snapshot on the same documents, with the same options."""
    previous: str | None = None
    before: Outcomes | None = None
    coming = iter(snapshots)
    while batch := list(islice(coming, _TRAINED_TOGETHER)):
        scorable = [allow_seen or not find_copies(held_out.fingerprints, s.seen) for s in batch]
        models = iter(models_of(list(compress(batch, scorable))))
        for snapshot, is_scorable in zip(batch, scorable, strict=True):
            about = snapshot.ref, snapshot.hash, len(snapshot.phrases)
            if not is_scorable:
                yield Version(*about, None, None, {})
                continue
            evaluation, outcomes = evaluate_outcomes(next(models), held_out, allow_seen)
            changes = paired_scores(before, outcomes) if before else {}
            yield Version(*about, evaluation, previous, changes)
            previous, before = snapshot.ref, outcomes

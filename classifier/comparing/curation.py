"""Judging a person's review fairly: apart from what it has not reached, and apart from size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cuebook.acquisition.pipeline import snapshot_of
from cuebook.classifier.comparing.paired import Scores, scores_json
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.runs import Run
from cuebook.lexicon.snapshots import Snapshot

# A snapshot that has more of the proposals than this is too like the machine's choice to be worth
# training another model for.
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Review:
    """How far the review of a lexicon had come when `snapshot` was taken.

    `runs` had proposed phrases, oldest first. `unreviewed` are those that were still candidates, by
    `pattern_key`.
    """

    snapshot: Snapshot
    runs: Sequence[Run]
    unreviewed: Mapping[str, Phrase]

    @cached_property
    def proposed(self) -> dict[str, Phrase]:
        return proposals(self.runs)

    @cached_property
    def accepted(self) -> dict[str, Phrase]:
        return {pattern_key(phrase.pattern): phrase for phrase in self.snapshot.phrases}

    @property
    def rejected(self) -> int:
        """How many of the proposals had been rejected, removed or rewritten."""
        return len(self.proposed.keys() - self.accepted.keys() - self.unreviewed.keys())

    def awaited(self, other: Snapshot) -> dict[str, Phrase]:
        """The unreviewed phrases that `other` has, and that so count against this snapshot."""
        keys = (pattern_key(phrase.pattern) for phrase in other.phrases if self.unreviewed)
        return {key: self.unreviewed[key] for key in keys if key in self.unreviewed}

    def completed(self, other: Snapshot) -> "Review | None":
        """The review as if it had accepted the `awaited` phrases. None if there are none."""
        if not (awaited := self.awaited(other)):
            return None
        added = (replace(phrase, status="accepted") for phrase in awaited.values())
        rest = {key: phrase for key, phrase in self.unreviewed.items() if key not in awaited}
        whole = with_phrases(self.snapshot, [*self.snapshot.phrases, *added])
        return Review(whole, self.runs, rest)

    @property
    def is_selective(self) -> bool:
        """Whether the snapshot is enough smaller than the proposals for its size to matter."""
        return 0 < len(self.accepted) <= _NEARLY_ALL * len(self.proposed)


@dataclass(frozen=True)
class Curation:
    """What the review behind the snapshot `ref` is worth. That snapshot is B in both comparisons.

    `decisions` compares it with `against` after putting back the `awaited` phrases: those that it
    had not reviewed and the other has. `same_size` compares it with as many of the run's best
    phrases. Either is None where it does not apply.
    """

    ref: str
    against: str
    accepted: int
    rejected: int
    unreviewed: int
    awaited: int
    decisions: Scores | None
    same_size: Scores | None

    @classmethod
    def of(
        cls, review: Review, other: Snapshot, *, decisions: Scores | None, same_size: Scores | None
    ) -> "Curation":
        return cls(
            ref=review.snapshot.ref,
            against=other.ref,
            accepted=len(review.snapshot.phrases),
            rejected=review.rejected,
            unreviewed=len(review.unreviewed),
            awaited=len(review.awaited(other)),
            decisions=decisions,
            same_size=same_size,
        )

    def to_json(self) -> dict[str, Any]:
        compared = {"decisions": self.decisions, "same_size": self.same_size}
        return {**vars(self), **{k: scores_json(s) if s else None for k, s in compared.items()}}


def review_to_judge(a: Review, b: Review) -> tuple[Review, Review] | None:
    """The side whose review bears on the comparison, and then the other. B has the first claim."""
    if b.awaited(a.snapshot):
        return b, a
    if a.awaited(b.snapshot) and a.snapshot.lexicon != b.snapshot.lexicon:
        return a, b
    return (b, a) if b.is_selective and a.snapshot.hash != b.snapshot.hash else None


def proposals(runs: Sequence[Run]) -> dict[str, Phrase]:
    """What the runs proposed, by `pattern_key`. The latest run comes first, in its own order."""
    found: dict[str, Phrase] = {}
    for run in reversed(runs):
        phrases = {phrase.pattern: phrase for phrase in snapshot_of(run).phrases}
        for candidate in run.candidates:
            found.setdefault(pattern_key(candidate.pattern), phrases[candidate.pattern])
    return found


def machines_choice(snapshot: Snapshot, runs: Sequence[Run]) -> Snapshot:
    """As many of the runs' best phrases as the snapshot has, with the values that they gave."""
    best = list(proposals(runs).values())[: len(snapshot.phrases)]
    classes = {name: words for run in runs for name, words in run.word_classes.items()}
    # A restore can take a confusion pair out of a scheme.
    known = [phrase for phrase in best if phrase.class_ in snapshot.scheme.classes]
    return replace(with_phrases(snapshot, known), word_classes={**snapshot.word_classes, **classes})


def with_phrases(snapshot: Snapshot, phrases: Sequence[Phrase]) -> Snapshot:
    ordered = tuple(sorted(phrases, key=lambda phrase: phrase.pattern))
    return replace(snapshot, number=0, phrases=ordered, entries=())

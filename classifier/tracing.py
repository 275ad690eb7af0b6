"""Tracing changed predictions to the edits between two snapshots.

Each sentence that is gained or lost is shared among the edits that pushed it that way, by how hard
each pushed. So the shares add up to the whole difference. Edits that match the sentence come first,
then those that match a sentence with which it changed places, and last those felt by retraining.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cuebook.classifier.differences import Task, hits
from cuebook.classifier.features import group_of
from cuebook.classifier.models import Model, Predictions
from cuebook.classifier.outcomes import Outcomes
from cuebook.classifier.samples import Sample
from cuebook.classifier.spillover import Spillover
from cuebook.corpus.arrays import Floats
from cuebook.corpus.schemes import ZERO
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

Kind = Literal["added", "removed", "regraded", "confirmed", "word_class"]
KINDS: tuple[Kind, ...] = ("added", "removed", "regraded", "confirmed", "word_class")
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Cause:
    """One edit. `name` is a pattern, or for a word class `@NAME`.

    A phrase is `confirmed` if only the setter of a value differs, which training heeds.
    """

    kind: Kind
    name: str
    old: Phrase | None = None
    new: Phrase | None = None


@dataclass(frozen=True)
class Flip:
    """A sentence, by its row, that one model has right and the other has not.

    `shares` add up to 1, or are empty if no edit accounts for it. Where it is `indirect`, the edits
    moved it by changing other weights, and their shares are estimates.
    """

    task: Task
    row: int
    gained: bool
    shares: Mapping[Cause, float]
    indirect: bool


@dataclass(frozen=True)
class Side:
    """A model, and what it makes of the scored documents."""

    model: Model
    predictions: Predictions
    outcomes: Outcomes

    @classmethod
    def of(cls, model: Model, scored: Sample) -> "Side":
        predictions = model.predict(scored)
        return cls(model, predictions, Outcomes.of(model, scored, predictions))

    def phrases(self, row: int) -> dict[str, Phrase]:
        matches, phrases = self.predictions.matches, self.model.snapshot.phrases
        columns = matches.indices[matches.indptr[row] : matches.indptr[row + 1]]
        return {phrases[column].pattern: phrases[column] for column in columns}

    def grades(self, row: int) -> tuple[int, str]:
        grades, classes = self.predictions.grades, list(self.model.snapshot.scheme.classes)
        return int(grades.quality[row]), classes[grades.class_[row]]

    def weights(self, signs: Mapping[str | None, int]) -> Floats:
        """Each phrase's weight on a signed sum of scores: of roles, or for None of gold."""
        model, total = self.model, np.zeros(len(self.model.snapshot.phrases))
        for role, sign in signs.items():
            if step := model.extraction_step if role is None else model.role_step:
                total += sign * step.phrase_weights[:, model.roles.index(role) if role else 0]
        return total

    def role(self, row: int) -> str | None:
        return None if self.outcomes.role is None else self.outcomes.roles[self.outcomes.role[row]]


def list_causes(a: Snapshot, b: Snapshot) -> list[Cause]:
    """The edits that lead from A to B."""
    diff = diff_snapshots(a, b)
    causes = [
        Cause(
            "regraded" if each.action == "changed" else each.action, each.name, each.old, each.new
        )
        for each in diff.phrases
    ]
    listed, before = {cause.name for cause in causes}, {p.pattern: p for p in a.phrases}
    for new in b.phrases:
        old = before.get(new.pattern, new)
        same_setters = (old.quality_by, old.class_by) == (new.quality_by, new.class_by)
        if not same_setters and new.pattern not in listed:
            causes.append(Cause("confirmed", new.pattern, old, new))
    return causes + [Cause("word_class", f"@{each.name}") for each in diff.word_classes]


class Tracer:
    """Says which `causes` moved a sentence between the models `a` and `b`."""

    def __init__(self, a: Side, b: Side, training: Sample) -> None:
        self.a, self.b, self._training = a, b, training
        self._spillovers: dict[Task, Spillover] = {}
        self.causes = list_causes(a.model.snapshot, b.model.snapshot)
        self._by_pattern = {p.pattern: c for c in self.causes for p in (c.old, c.new) if p}
        self._word_classes = {c.name[1:]: c for c in self.causes if c.kind == "word_class"}
        self._entered = np.zeros(len(a.outcomes.labels.gold), np.int64)
        before, after = a.outcomes.extracted, b.outcomes.extracted
        if before is not None and after is not None:
            self._entered = after.astype(np.int64) - before

    def flips(self, task: Task) -> Iterator[Flip]:
        first, second = hits(self.a.outcomes, task), hits(self.b.outcomes, task)
        if first is None or second is None:
            return
        for row in np.flatnonzero(first[0] != second[0]).tolist():
            gained = bool(second[0][row])
            way = 1 if gained else -1
            signs: dict[str | None, int] = {None: way}
            if task == "roles":
                signs = {self.b.role(row): 1, self.a.role(row): -1}
            rivals = self._rivals(row, way) if task == "extraction" else []
            pushes = self._pushes(row, signs)
            for rival in [] if pushes else rivals:
                for cause, push in self._pushes(rival, {None: -way}).items():
                    pushes[cause] = pushes.get(cause, 0) + push
            indirect = not pushes
            if indirect and self.causes:
                pushes = self._spilt(task, row, rivals, signs)
            total = sum(pushes.values())
            yield Flip(task, row, gained, {c: push / total for c, push in pushes.items()}, indirect)

    def _rivals(self, row: int, way: int) -> list[int]:
        """An extract has a fixed length, so a sentence also moves when another takes its place."""
        labels = self.a.outcomes.labels
        rivals = (self._entered == -way) & (labels.document == labels.document[row])
        return np.flatnonzero(rivals & ~labels.gold).tolist()

    def _spilt(
        self, task: Task, row: int, rivals: list[int], signs: Mapping[str | None, int]
    ) -> dict[Cause, float]:
        """As `_pushes`, for what the edits do to the sentence by way of other weights."""
        if task not in self._spillovers:
            a, b = (side.model.predict(self._training) for side in (self.a, self.b))
            labels, scored = self._training.labels, self.b.predictions
            self._spillovers[task] = Spillover.of(task, a, b, labels, scored)
        against = [-1 / len(rivals) for _ in rivals]
        reaches = self._spillovers[task].reach([row, *rivals], [1, *against])
        pushes: dict[Cause, float] = defaultdict(float)
        for side, reach, edited, direction in zip(
            (self.a, self.b), reaches, self._edited, (1, -1), strict=True
        ):
            spilt = (direction * reach * side.weights(signs)).tolist()
            for column, cause in edited:
                pushes[cause] += spilt[column]
        return {cause: push for cause, push in pushes.items() if push > _NEGLIGIBLE}

    @cached_property
    def _edited(self) -> list[list[tuple[int, Cause]]]:
        """For each side, the phrases that an edit bears on, by their columns."""
        sides = (enumerate(side.model.snapshot.phrases) for side in (self.a, self.b))
        return [[(i, c) for i, p in each for c in self._causes_of(p.pattern)] for each in sides]

    def _pushes(self, row: int, signs: Mapping[str | None, int]) -> dict[Cause, float]:
        """What each edit adds to a signed sum of the sentence's scores, where that is positive.

        The keys of `signs` are roles, or None for the log-odds of gold.
        """
        old, new = self.a.phrases(row), self.b.phrases(row)
        touched = [
            (phrase, cause)
            for phrase in (*old.values(), *new.values())
            for cause in self._causes_of(phrase.pattern, phrase.pattern in old.keys() & new.keys())
        ]
        if not touched:
            return {}
        moved: dict[str, float] = defaultdict(float)
        for side, direction in ((self.a, -1), (self.b, 1)):
            for role, sign in signs.items():
                for name, value in side.model.explain(side.predictions, row, role):
                    key = name if group_of(name) == "phrase" else group_of(name)
                    moved[key] += direction * sign * value

        # Besides its own weight, a phrase acts through the quality and class that it gives.
        qualities, classes = map(set, zip(self.a.grades(row), self.b.grades(row), strict=True))
        parts: dict[str, dict[Cause, None]] = defaultdict(dict)
        for phrase, cause in touched:
            parts[f"phrase:{phrase.pattern}"][cause] = None
            if len(qualities) > 1 and phrase.quality in qualities - {0}:
                parts["quality"][cause] = None
            if len(classes) > 1 and phrase.class_ in classes - {ZERO}:
                parts["rhetorics"][cause] = None
        pushes: dict[Cause, float] = defaultdict(float)
        for part, causes in parts.items():
            for cause in causes:
                pushes[cause] += moved[part] / len(causes)
        return {cause: push for cause, push in pushes.items() if push > _NEGLIGIBLE}

    def _causes_of(self, pattern: str, matches_in_both: bool = False) -> list[Cause]:
        if pattern in self._by_pattern:
            return [self._by_pattern[pattern]]
        if matches_in_both or not self._word_classes:
            return []
        used = sorted(parse_pattern(pattern).class_names() & self._word_classes.keys())
        return [self._word_classes[name] for name in used]

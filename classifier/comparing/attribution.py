"""Tracing changed predictions to the edits between two snapshots.

Each sentence that is gained or lost is shared among the edits that pushed it that way, by how hard
each pushed. So the shares add up to the whole difference.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cuebook.classifier.comparing.indirect_effects import Spillover
from cuebook.classifier.comparing.paired import Task, hits
from cuebook.classifier.features.matrix import group_of
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model, Predictions
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.labels.schemes import ZERO
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

Kind = Literal["added", "removed", "regraded", "confirmed", "word_class"]
KINDS: tuple[Kind, ...] = ("added", "removed", "regraded", "confirmed", "word_class")
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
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

    An edit is `direct` where it matches the sentence, or one with which that changed places. It is
    `indirect`, and its share an estimate, where it acts through other weights or other sentences.
    The shares of both add up to 1, or are empty if no edit accounts for the change.
    """

    task: Task
    row: int
    gained: bool
    direct: Mapping[Cause, float]
    indirect: Mapping[Cause, float]


Pushes = dict[Cause, float]
# The keys are roles, or None for the log-odds of gold.
Signs = Mapping[str | None, int]


@dataclass(frozen=True)
class Side:
    """A model, and what it makes of the scored documents."""

    model: Model
    predictions: Predictions
    outcomes: Outcomes

    @classmethod
    def of(cls, model: Model, scored: PreparedCorpus) -> "Side":
        predictions = model.predict(scored)
        return cls(model, predictions, Outcomes.of(model, scored, predictions))

    def phrases(self, row: int) -> dict[str, Phrase]:
        matches, phrases = self.predictions.matches, self.model.snapshot.phrases
        columns = matches.indices[matches.indptr[row] : matches.indptr[row + 1]]
        return {phrases[column].pattern: phrases[column] for column in columns}

    def grades(self, row: int) -> tuple[int, str]:
        grades, classes = self.predictions.grades, list(self.model.snapshot.scheme.classes)
        return int(grades.quality[row]), classes[grades.class_[row]]

    def weights(self, signs: Signs) -> Floats:
        """Each phrase's weight on a signed sum of scores."""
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

    def __init__(self, a: Side, b: Side, training: PreparedCorpus) -> None:
        self.a, self.b, self._training = a, b, training
        self.causes = list_causes(a.model.snapshot, b.model.snapshot)
        self._labels = a.outcomes.labels
        self._by_pattern = {p.pattern: c for c in self.causes for p in (c.old, c.new) if p}
        self._word_classes = {c.name[1:]: c for c in self.causes if c.kind == "word_class"}
        self._spillovers: dict[Task, Spillover] = {}
        self._cues: dict[int, dict[Cause, float]] = {}

    def flips(self, task: Task) -> Iterator[Flip]:
        first, second = hits(self.a.outcomes, task), hits(self.b.outcomes, task)
        if first is None or second is None:
            return
        for row in np.flatnonzero(first[0] != second[0]).tolist():
            gained = bool(second[0][row])
            way = 1 if gained else -1
            signs: Signs = {None: way}
            rows = {row: 1.0}
            if task == "roles":
                signs = {self.b.role(row): 1, self.a.role(row): -1}
            elif rivals := self._rivals(row, way):
                rows |= dict.fromkeys(rivals, -1 / len(rivals))
            pushes = self._pushes(task, rows, signs) if self.causes else ({}, {})
            yield Flip(task, row, gained, *_shares(*pushes))

    def _rivals(self, row: int, way: int) -> list[int]:
        """An extract has a fixed length, so a sentence also moves when another takes its place."""
        labels = self._labels
        rivals = (self._entered == -way) & (labels.document == labels.document[row])
        return np.flatnonzero(rivals & ~labels.gold).tolist()

    def _pushes(self, task: Task, rows: Mapping[int, float], signs: Signs) -> tuple[Pushes, Pushes]:
        """What each edit adds to a signed sum of the sentences' scores: directly, and otherwise."""
        direct: Pushes = defaultdict(float)
        indirect = self._spilt(task, rows, signs)
        for row, factor in rows.items():
            moved = self._moved(row, signs)
            for part, causes in self._parts(row).items():
                for cause in causes:
                    direct[cause] += factor * moved[part] / len(causes)
            if moved["context"]:
                for cause, share in self._changed_cues(int(self._labels.document[row])).items():
                    indirect[cause] += factor * moved["context"] * share
        return direct, indirect

    def _moved(self, row: int, signs: Signs) -> dict[str, float]:
        """How much more each phrase and each group of features adds under B."""
        moved: dict[str, float] = defaultdict(float)
        for side, direction in ((self.a, -1), (self.b, 1)):
            for role, sign in signs.items():
                for name, value in side.model.explain(side.predictions, row, role):
                    key = name if group_of(name) == "phrase" else group_of(name)
                    moved[key] += direction * sign * value
        return moved

    def _parts(self, row: int) -> dict[str, list[Cause]]:
        """The parts of a sentence's score on which edits bear, named as in `_moved`."""
        old, new = self.a.phrases(row), self.b.phrases(row)
        qualities, classes = map(set, zip(self.a.grades(row), self.b.grades(row), strict=True))
        parts: dict[str, list[Cause]] = defaultdict(list)
        for phrase in (*old.values(), *new.values()):
            causes = self._causes_of(
                phrase.pattern, phrase.pattern in old and phrase.pattern in new
            )
            parts[f"phrase:{phrase.pattern}"] += causes
            # Besides its own weight, a phrase acts through the quality and class that it gives.
            gives = len(qualities) > 1 and phrase.quality in qualities
            if phrase.quality and (gives or self._resupported[row]):
                parts["quality"] += causes
            if len(classes) > 1 and phrase.class_ in classes - {ZERO}:
                parts["rhetorics"] += causes
        return {part: list(dict.fromkeys(causes)) for part, causes in parts.items()}

    def _changed_cues(self, document: int) -> Pushes:
        """Features of context follow a document's best cues. The edits to those, in shares."""
        if document not in self._cues:
            rows = self._labels.rows(np.array([document]))
            grades = (side.predictions.grades for side in (self.a, self.b))
            old, new = (np.exp(each.quality[rows]) + each.support[rows] for each in grades)
            changes, shares = np.abs(new - old), defaultdict[Cause, float](float)
            for at in np.flatnonzero(changes):
                causes = self._parts(int(rows[at])).get("quality", [])
                for cause in causes:
                    shares[cause] += float(changes[at] / changes.sum()) / len(causes)
            self._cues[document] = shares
        return self._cues[document]

    def _spilt(self, task: Task, rows: Mapping[int, float], signs: Signs) -> Pushes:
        """What the edits add by way of other weights. Naive Bayes has no weights of phrases."""
        pushes: Pushes = defaultdict(float)
        if self.b.model.options.classifier == "bayes":
            return pushes
        if task not in self._spillovers:
            a = self._training.matches(self.a.model.snapshot)
            b = self.b.model.predict(self._training)
            labels, scored = self._training.labels, self.b.predictions
            self._spillovers[task] = Spillover.of(task, a, b, labels, scored)
        reaches = self._spillovers[task].reach(list(rows), list(rows.values()))
        for side, reach, edited, direction in zip(
            (self.a, self.b), reaches, self._edited, (1, -1), strict=True
        ):
            spilt = (direction * reach * side.weights(signs)).tolist()
            for column, cause in edited:
                pushes[cause] += spilt[column]
        return pushes

    @cached_property
    def _resupported(self) -> Bools:
        """Where the sum of qualities differs. The linear model heeds it, beside the highest."""
        old, new = self.a.predictions.grades, self.b.predictions.grades
        differs = (old.support != new.support) | (old.against != new.against)
        return np.asarray(differs & (self.b.model.options.classifier == "linear"))

    @cached_property
    def _entered(self) -> Ints:
        """For each sentence: 1 if B alone extracts it, and -1 if A alone does."""
        before, after = self.a.outcomes.extracted, self.b.outcomes.extracted
        assert before is not None and after is not None
        return after.astype(np.int64) - before

    @cached_property
    def _edited(self) -> list[list[tuple[int, Cause]]]:
        """For each side, the phrases that an edit bears on, by their columns."""
        sides = (enumerate(side.model.snapshot.phrases) for side in (self.a, self.b))
        return [[(i, c) for i, p in each for c in self._causes_of(p.pattern)] for each in sides]

    def _causes_of(self, pattern: str, matches_in_both: bool = False) -> list[Cause]:
        if pattern in self._by_pattern:
            return [self._by_pattern[pattern]]
        if matches_in_both or not self._word_classes:
            return []
        used = sorted(parse_pattern(pattern).class_names() & self._word_classes.keys())
        return [self._word_classes[name] for name in used]


def _shares(direct: Pushes, indirect: Pushes) -> tuple[Pushes, Pushes]:
    """Each way gets a share by its net push, and hands it to the edits that pushed forward.

    Gross pushes would not do: a thousand small indirect ones that cancel out would outweigh all.
    """
    forward = [{c: p for c, p in each.items() if p > _NEGLIGIBLE} for each in (direct, indirect)]
    nets = [max(sum(each.values()), 0.0) for each in (direct, indirect)]
    nets = [net if ahead else 0.0 for net, ahead in zip(nets, forward, strict=True)]
    if not any(nets):
        nets = [sum(ahead.values()) for ahead in forward]
    shares = []
    for net, ahead in zip(nets, forward, strict=True):
        scale = net / sum(nets) / sum(ahead.values()) if net else 0.0
        shares.append({cause: push * scale for cause, push in ahead.items() if scale})
    return shares[0], shares[1]

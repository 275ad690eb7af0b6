"""What each edit did to the score: the traced sentences, summed by edit and by kind."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cuebook.classifier.comparing.attribution import KINDS, Cause, Flip, Side
from cuebook.classifier.comparing.paired import (
    TASKS,
    PairedScore,
    Task,
)
from cuebook.classifier.features.prepared import PreparedCorpus

_CAUSES, _LEAST_SHARE = 5, 0.02
# The kind of cause of a changed prediction that no edit accounts for.
RETRAINING = "retraining"


@dataclass(frozen=True)
class Effect:
    """Sentences gained and lost, in shares, and what they add to the difference in score.

    `indirect` is the part of `delta` that came by way of other weights or sentences, an estimate.
    """

    gained: float
    lost: float
    delta: float
    indirect: float


@dataclass(frozen=True)
class Blame:
    """The effect on each step that was scored: of one edit, or of `edits` of one kind."""

    effects: Mapping[Task, Effect]
    edits: int = 1

    @property
    def size(self) -> float:
        return sum(abs(effect.delta) for effect in self.effects.values())

    def to_json(self) -> dict[str, Any]:
        return {t: asdict(self.effects[t]) if t in self.effects else None for t in TASKS}


@dataclass(frozen=True)
class ChangedSentence:
    """A held-out sentence that one side has right. `a` and `b` are the predicted roles.

    `causes` are the edits that did most to move it, for the most part `indirect`ly or not.
    """

    task: Task
    gained: bool
    document: str
    digest: str
    text: str
    roles: tuple[str, ...]
    a: str | None
    b: str | None
    causes: tuple[Cause, ...]
    indirect: bool


def share_blame(
    causes: Sequence[Cause], flips: Sequence[Flip], scores: Mapping[Task, PairedScore]
) -> tuple[dict[Cause, Blame], dict[str, Blame]]:
    """The effect of each edit, largest first, and of each kind of edit."""
    sums: dict[tuple[Cause | str, Task], list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for flip in flips:
        parts: list[tuple[Cause | str, float, bool]] = [
            (key, share, indirect)
            for shares, indirect in ((flip.direct, False), (flip.indirect, True))
            for cause, share in shares.items()
            for key in (cause, cause.kind)
        ]
        for key, share, indirect in parts or [(RETRAINING, 1.0, True)]:
            counts = sums[key, flip.task]
            counts[0 if flip.gained else 1] += share
            counts[2] += indirect * (share if flip.gained else -share)

    def blame(key: Cause | str, edits: int = 1) -> Blame:
        effects = {}
        for task, score in scores.items():
            gained, lost, indirect = sums[key, task]
            values = gained, lost, (gained - lost) / score.sentences, indirect / score.sentences
            effects[task] = Effect(*(round(value, 12) + 0.0 for value in values))
        return Blame(effects, edits)

    each = sorted(((c, blame(c)) for c in causes), key=lambda pair: (-pair[1].size, pair[0].name))
    edits = Counter(cause.kind for cause in causes)
    kinds: dict[str, Blame] = {kind: blame(kind, edits[kind]) for kind in KINDS}
    return dict(each), {**kinds, RETRAINING: blame(RETRAINING, 0)}


def changed_sentence(flip: Flip, held_out: PreparedCorpus, a: Side, b: Side) -> ChangedSentence:
    index, position = held_out.labels.document[flip.row], held_out.labels.position[flip.row]
    document = held_out.corpus.documents[index]
    sentence = document.sentences[position]
    shares = Counter(flip.direct) + Counter(flip.indirect)
    return ChangedSentence(
        flip.task,
        flip.gained,
        document.name,
        held_out.fingerprints[index].digest,
        sentence.text,
        sentence.roles,
        a.role(flip.row),
        b.role(flip.row),
        tuple(cause for cause, share in shares.most_common(_CAUSES) if share >= _LEAST_SHARE),
        sum(flip.indirect.values()) > 0.5,
    )

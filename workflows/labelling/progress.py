"""How far the labelling of a corpus has come: counts, the learning curve and agreement."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cuebook.classifier.comparing.paired import FEW_DOCUMENTS
from cuebook.classifier.labelling.guessing import CurvePoint
from cuebook.corpus.labels.agreement import Agreement, agreements, is_disputed
from cuebook.lexicon.store.db.database import Store
from cuebook.workflows.labelling.queues import Learner, has_curve
from cuebook.workflows.labelling.state import LabelState
from cuebook.workflows.results import Result, counted

# With fewer, the 95% interval of an accuracy is wider than ten points either way.
_ENOUGH_HELD_OUT = 100


@dataclass(frozen=True, slots=True)
class LabelCount:
    """Sentences labelled one by one in each split, and those labelled as matches of a phrase."""

    training: int
    from_phrases: int
    held_out: int


@dataclass(frozen=True, kw_only=True)
class LabelProgress(Result):
    """The labels of a corpus.

    `curve` has the guesser's score on the held-out labels as the training labels grew, and is empty
    until both splits have labels. `disputed` counts sentences whose labels still differ.
    """

    corpus: str
    sentences: int
    labelled: LabelCount
    roles: Mapping[str, LabelCount]
    no_role: LabelCount
    gold: LabelCount
    curve: tuple[CurvePoint, ...]
    agreement: tuple[Agreement, ...]
    disputed: int

    def to_json(self) -> dict[str, Any]:
        """As `cuebook label --json` prints it."""
        return {k: v for k, v in asdict(self).items() if k not in ("notes", "caveats")}


def label_progress(store: Store, corpus: str) -> LabelProgress:
    """Count a corpus's labels, and measure the learning curve and the agreement between people."""
    with store.reading() as db:
        state = LabelState.load(db, corpus)
    return progress_of(state, Learner(state).curve(state) if has_curve(state) else ())


def progress_of(state: LabelState, curve: Sequence[CurvePoint]) -> LabelProgress:
    by_phrase = [place for place in state.labelled if not state.is_read(place)]
    groups = [
        [state.labelled[place] for place in places]
        for places in (state.read("train"), by_phrase, state.read("test"))
    ]
    labelled = LabelCount(*map(len, groups))
    caveats = []
    passed = sum(state.split(p) == "test" and not state.is_read(p) for p in state.skipped())
    if curve and passed:
        caveats.append(
            f"{counted(passed, 'held-out sentence')} skipped; if hard ones are left out, the "
            "scores are too high"
        )
    documents = len({document for document, _ in state.read("test")})
    if curve and documents < FEW_DOCUMENTS:
        caveats.append(
            f"the held-out labels are from {counted(documents, 'document')}, so the intervals "
            "are rough and tend to be too narrow"
        )
    return LabelProgress(
        corpus=state.corpus.name,
        sentences=sum(len(document.sentences) for document in state.corpus.documents),
        labelled=labelled,
        roles={
            role: LabelCount(*(sum(role in s.roles for s in group) for group in groups))
            for role in state.corpus.scheme.roles
        },
        no_role=LabelCount(*(sum(not s.roles for s in group) for group in groups)),
        gold=LabelCount(*(sum(s.gold for s in group) for group in groups)),
        curve=tuple(curve),
        agreement=tuple(agreements(state.decisions)),
        disputed=sum(map(is_disputed, state.by_place.values())),
        notes=(_advice(curve, sum(bool(s.roles) for s in groups[-1])),),
        caveats=tuple(caveats),
    )


def _advice(curve: Sequence[CurvePoint], held_out: int) -> str:
    """What the curve says about going on."""
    if not curve:
        return (
            "the learning curve needs labels on both sides; label about "
            f"{_ENOUGH_HELD_OUT} held-out sentences with --held-out, and others without it"
        )
    if held_out < _ENOUGH_HELD_OUT:
        return (
            f"the curve rests on {counted(held_out, 'held-out sentence')} with a role, too few to "
            f"stop by; label at least {_ENOUGH_HELD_OUT} with --held-out"
        )
    last = curve[-1]
    earlier = [point for point in curve if 0 < point.labels <= last.labels / 2]
    if not earlier:
        return "there are too few training labels to show a trend"
    half = earlier[-1]
    accuracy, macro_f1 = last.accuracy - half.accuracy, last.macro_f1 - half.macro_f1
    return (
        f"from {half.labels:,} to {last.labels:,} labels, the guesses' accuracy moved by "
        f"{100 * accuracy:+.1f} points and their macro-F1 by {100 * macro_f1:+.1f}; stop when a "
        "doubling no longer gains enough to be worth the work"
    )

"""Phrases and the counts behind them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Literal

from cuebook.corpus.documents import Setter
from cuebook.corpus.labels.schemes import ZERO

QUALITIES = (-1, 0, 1, 2, 3)

Status = Literal["candidate", "accepted", "rejected"]
Origin = Literal["mined", "bootstrapped", "added", "imported", "model-written"]
# What quality grades: how likely a sentence is to be gold, or how reliable the phrase's class is.
QualityMeaning = Literal["gold", "class"]
# Each name, upper case and without its `@`, with its members: words, `~words` or short phrases.
WordClasses = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A pattern, as it was written, with its values and who set each."""

    pattern: str
    quality: int = 0
    class_: str = ZERO
    status: Status = "accepted"
    note: str = ""
    origin: Origin = "added"
    quality_by: Setter = "person"
    class_by: Setter = "person"
    status_by: Setter = "person"


# A phrase's values, in the order of its fields. `astuple` would deep-copy each of them.
phrase_row = attrgetter(*(each.name for each in fields(Phrase)))


@dataclass(frozen=True, slots=True)
class Evidence:
    """The sentences that something matches. A sentence with n roles adds 1/n to each."""

    sentences: int
    documents: int
    gold: int
    roles: Mapping[str, float] = field(default_factory=dict)


def evidence_json(evidence: Evidence) -> dict[str, Any]:
    """The arguments of `Evidence`, as plain numbers even where they came from NumPy."""
    return {
        "sentences": int(evidence.sentences),
        "documents": int(evidence.documents),
        "gold": int(evidence.gold),
        "roles": {role: float(count) for role, count in evidence.roles.items()},
    }

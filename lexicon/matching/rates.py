"""How often a phrase's sentences are gold, or have its class, and how sure that figure is."""

from dataclasses import dataclass
from math import sqrt

from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.phrases import Evidence

Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Rate:
    """A proportion.

    `hits` of `total`, with an interval from `low` to `high`.
    """

    hits: float
    total: float
    low: float
    high: float

    @property
    def value(self) -> float:
        return self.hits / self.total


def rate(hits: float, total: float, z: float = Z_95) -> Rate | None:
    """The score interval of Wilson (1927), which holds up at small counts. None of nothing."""
    if total <= 0:
        return None
    hits = min(hits, total)
    centre = hits + z * z / 2
    margin = z * sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = ((centre + side) / (total + z * z) for side in (-margin, margin))
    return Rate(hits, total, low if hits else 0.0, high if hits < total else 1.0)


def gold_rate(evidence: Evidence, z: float = Z_95) -> Rate | None:
    """The share of the sentences that are gold."""
    return rate(evidence.gold, evidence.sentences, z)


def class_rate(evidence: Evidence, class_: str, scheme: Scheme, z: float = Z_95) -> Rate | None:
    """The share of the labelled sentences that have a role of the class. `ZERO` has none."""
    roles = scheme.classes.get(class_)
    if not roles:
        return None
    hits = sum(evidence.roles.get(role, 0) for role in roles)
    return rate(hits, round(sum(evidence.roles.values())), z)


def singles_out_gold(totals: Evidence) -> bool:
    """Whether the counts of a whole corpus make the share of gold worth reporting."""
    return 0 < totals.gold < totals.sentences

"""The tally of what a reader skipped or repaired."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass
class Repairs:
    """What readers skipped or repaired: a count for each kind, and where it first happened."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, str] = field(default_factory=dict)

    def note(self, kind: str, place: object, count: int = 1) -> None:
        """Count a repair.

        `kind` is a fixed phrase, such as "repeated attribute dropped".
        """
        if count:
            self.counts[kind] += count
            self.places.setdefault(kind, str(place))

    def add(self, later: "Repairs") -> None:
        for kind, count in later.counts.items():
            self.note(kind, later.places[kind], count)

    def without(self, kinds: Collection[str]) -> "Repairs":
        """The repairs of every other kind."""
        kept = [kind for kind in self.counts if kind not in kinds]
        counts = Counter({kind: self.counts[kind] for kind in kept})
        return Repairs(counts, {kind: self.places[kind] for kind in kept})

    def lines(self) -> list[str]:
        """A line for each kind, with its count and first place."""
        counts = sorted(self.counts.items())
        return [f"{kind}: {count:,} (first at {self.places[kind]})" for kind, count in counts]

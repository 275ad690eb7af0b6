"""The tally of what a reader skipped or repaired."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Repairs:
    """Counts by kind, each with the first place where it happened."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, str] = field(default_factory=dict)

    def note(self, kind: str, place: object, count: int = 1) -> None:
        """`kind` is a fixed phrase, such as "repeated attribute dropped"."""
        if count:
            self.counts[kind] += count
            self.places.setdefault(kind, str(place))

    def add(self, later: "Repairs") -> None:
        for kind, count in later.counts.items():
            self.note(kind, later.places[kind], count)

    def lines(self) -> list[str]:
        counts = sorted(self.counts.items())
        return [f"{kind}: {count:,} (first at {self.places[kind]})" for kind, count in counts]

"""What an export wrote, and what its format could not hold."""

from dataclasses import dataclass, field

from cuebook.lexicon.phrases import Phrase


@dataclass
class Losses:
    """What an export could not say: for each kind of loss, the patterns that suffer it."""

    patterns: dict[str, list[str]] = field(default_factory=dict)

    def note(self, kind: str, phrase: Phrase) -> None:
        listed = self.patterns.setdefault(kind, [])
        if listed[-1:] != [phrase.pattern]:
            listed.append(phrase.pattern)


@dataclass(frozen=True)
class Exported:
    """What an export wrote, and what it lost.

    `phrases` counts those of which anything was written. `always_lost` holds for any lexicon.
    """

    phrases: int
    entries: int
    always_lost: str
    losses: Losses

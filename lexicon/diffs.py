"""How two versions of a lexicon differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

T = TypeVar("T")
Action = Literal["added", "removed", "changed"]


@dataclass(frozen=True, slots=True)
class Difference(Generic[T]):
    """One named thing in two versions; None where a version lacks it."""

    name: str
    old: T | None
    new: T | None

    @property
    def action(self) -> Action:
        return "added" if self.old is None else "removed" if self.new is None else "changed"


@dataclass(frozen=True)
class Diff:
    """Notes and provenance are left out, as they are from a snapshot's hash."""

    phrases: tuple[Difference[Phrase], ...]
    word_classes: tuple[Difference[tuple[str, ...]], ...]
    settings: tuple[Difference[str], ...]
    documents_added: int
    documents_removed: int

    @property
    def same_content(self) -> bool:
        return not (self.phrases or self.word_classes or self.settings)

    def count(self, action: Action) -> int:
        return sum(each.action == action for each in self.phrases)


def diff_snapshots(old: Snapshot, new: Snapshot) -> Diff:
    """What leads from `old` to `new`, in order of name."""
    old_seen, new_seen = ({each.digest for each in side.seen} for side in (old, new))
    old_words, new_words = (
        {name: tuple(sorted(members)) for name, members in side.word_classes.items()}
        for side in (old, new)
    )
    return Diff(
        tuple(sorted(_phrases(old, new), key=lambda each: (each.name.casefold(), each.name))),
        _differences(old_words, new_words),
        _differences(_settings(old), _settings(new)),
        len(new_seen - old_seen),
        len(old_seen - new_seen),
    )


def _phrases(old: Snapshot, new: Snapshot) -> Iterator[Difference[Phrase]]:
    unmatched = {phrase.pattern: phrase for phrase in old.phrases}
    added = []
    for phrase in new.phrases:
        before = unmatched.pop(phrase.pattern, None)
        if before is None:
            added.append(phrase)
        elif (before.quality, before.class_) != (phrase.quality, phrase.class_):
            yield Difference(phrase.pattern, before, phrase)
    # Parsing is slow, so only what is left over is searched for other spellings.
    by_key = {pattern_key(pattern): pattern for pattern in unmatched} if added else {}
    for phrase in added:
        spelling = by_key.get(pattern_key(phrase.pattern), "") if by_key else ""
        yield Difference(phrase.pattern, unmatched.pop(spelling, None), phrase)
    for phrase in unmatched.values():
        yield Difference(phrase.pattern, phrase, None)


def _settings(snapshot: Snapshot) -> dict[str, str]:
    return {
        "classes": " ".join(snapshot.scheme.classes),
        "language": snapshot.language,
        "quality_meaning": snapshot.quality_meaning,
        "rules": str(snapshot.rules),
    }


def _differences(old: Mapping[str, T], new: Mapping[str, T]) -> tuple[Difference[T], ...]:
    names = sorted(old.keys() | new.keys())
    return tuple(Difference(n, old.get(n), new.get(n)) for n in names if old.get(n) != new.get(n))

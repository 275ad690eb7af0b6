"""How two versions of a lexicon differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

from cuebook.lexicon.entries import Entry, covering_entries
from cuebook.lexicon.origins import without_markers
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
    """Notes and provenance are left out, as they are from a snapshot's hash.

    `entries` are those that both versions have and that differ, each under its head's pattern.
    `headwords` names the entry of each phrase in `phrases`, where somebody has named it.
    """

    phrases: tuple[Difference[Phrase], ...]
    word_classes: tuple[Difference[tuple[str, ...]], ...]
    settings: tuple[Difference[str], ...]
    documents_added: int
    documents_removed: int
    entries: tuple[Difference[Entry], ...] = ()
    headwords: Mapping[str, str] = field(default_factory=dict)

    @property
    def same_content(self) -> bool:
        """Whether nothing differs but, at most, the grouping of phrases."""
        renamed = any(e.old and e.new and _values(e.old) != _values(e.new) for e in self.entries)
        return not (self.phrases or self.word_classes or self.settings or renamed)

    def count(self, action: Action) -> int:
        return sum(each.action == action for each in self.phrases)


def diff_snapshots(old: Snapshot, new: Snapshot) -> Diff:
    """What leads from `old` to `new`, in order of name."""
    old_seen, new_seen = (
        {each.digest for each in without_markers(side.seen)} for side in (old, new)
    )
    old_words, new_words = (
        {name: tuple(sorted(members)) for name, members in side.word_classes.items()}
        for side in (old, new)
    )
    phrases = sorted(_phrases(old, new), key=lambda each: (each.name.casefold(), each.name))
    named = {p: e.headword for side in (old, new) for e in side.entries for p in e.patterns}
    return Diff(
        tuple(phrases),
        _differences(old_words, new_words),
        _differences(_settings(old), _settings(new)),
        len(new_seen - old_seen),
        len(old_seen - new_seen),
        entries=tuple(_entries(old, new)),
        headwords={each.name: named[each.name] for each in phrases if named.get(each.name)},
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


def _entries(old: Snapshot, new: Snapshot) -> Iterator[Difference[Entry]]:
    """Each new entry that differs from the old entry of its first phrase, most useful first.

    Phrases that only one side has are listed as phrases, and make no entry differ.
    """
    if not old.entries and not new.entries:
        return
    before = {pattern: entry for entry in covering_entries(old) for pattern in entry.patterns}
    common = before.keys() & {phrase.pattern for phrase in new.phrases}
    for entry in covering_entries(new):
        shared = [pattern for pattern in entry.patterns if pattern in common]
        if not shared:
            continue
        earlier = before[shared[0]]
        held = [pattern for pattern in earlier.patterns if pattern in common]
        regrouped = held[0] != shared[0] or set(held) != set(shared)
        # A snapshot with no entries may be from before snapshots held them.
        if not (old.entries and new.entries):
            regrouped &= "person" in (earlier.patterns_by, entry.patterns_by)
        if not regrouped:
            earlier = replace(earlier, patterns=entry.patterns)
        # A run's headword comes and goes with its head, which is no renaming.
        if "person" not in (earlier.headword_by, entry.headword_by) and (
            regrouped or not (earlier.headword and entry.headword)
        ):
            earlier = replace(earlier, headword=entry.headword)
        if regrouped or _values(earlier) != _values(entry):
            yield Difference(entry.patterns[0], earlier, entry)


def _values(entry: Entry) -> tuple[str, str, bool]:
    return entry.headword, entry.function, entry.is_cue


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

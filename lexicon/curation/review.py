"""Reviewing a lexicon: the queue of clusters, and a session that saves each decision at once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.curation.undo import undo
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store.clusters import list_clusters
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction, current_author
from cuebook.lexicon.store.history import list_changes, list_events, record_event
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.phrases import (
    StoredPhrase,
    find_phrases,
    list_phrases,
    phrases_by_id,
    update_phrases,
)

COMMAND = "review"
_SKIPPED = "skipped in review"


@dataclass(frozen=True, slots=True)
class Entry:
    """A cluster or a lone phrase, by the ids of its phrases: head first, `wider` among them."""

    phrases: tuple[int, ...]
    wider: int | None = None


@dataclass(frozen=True)
class Queue:
    """Entries, most useful first; their phrases; and which of those this person has skipped."""

    entries: tuple[Entry, ...]
    phrases: Mapping[int, StoredPhrase]
    skipped: frozenset[int]


def is_open(phrase: Phrase) -> bool:
    """Whether no person has accepted or rejected the phrase."""
    return phrase.status == "candidate" or phrase.status_by == "run"


def outcome_of(before: Phrase, after: Phrase) -> str:
    """What a change amounts to: `accepted`, `rejected` or `edited`."""
    decided = not is_open(after) and (is_open(before) or before.status != after.status)
    return after.status if decided else "edited"


def review_queue(
    db: Transaction,
    lexicon: Lexicon,
    *,
    decided: bool = False,
    classes: Collection[str] = (),
    limit: int | None = None,
) -> Queue:
    """The entries with an open phrase (of one of `classes`), or with `decided` all of them.

    An entry ranks by its best score. What this person skipped comes after everything else.
    """
    phrases = {stored.id: stored for stored in list_phrases(db, lexicon, order="score")}
    wanted = {lexicon.scheme.parse_class(label) for label in classes}
    skipped = _skipped(db, lexicon)
    ranks = {id_: rank for rank, id_ in enumerate(phrases)}
    ranked = []
    for entry in _entries(db, lexicon, phrases):
        due = [id_ for id_ in entry.phrases if decided or is_open(phrases[id_].phrase)]
        if any(not wanted or phrases[id_].phrase.class_ in wanted for id_ in due):
            rank = min(ranks[id_] for id_ in entry.phrases)
            ranked.append((skipped.issuperset(due), rank, entry))
    entries = tuple(entry for *_, entry in sorted(ranked, key=lambda item: item[:2])[:limit])
    return Queue(entries, {i: phrases[i] for entry in entries for i in entry.phrases}, skipped)


def _entries(db: Transaction, lexicon: Lexicon, phrases: Mapping[int, StoredPhrase]) -> list[Entry]:
    """Each phrase once. A wider pattern stands with the cluster that proposed it."""
    alone = {id_: None for id_, stored in phrases.items() if stored.cluster is None}
    entries = []
    for cluster in list_clusters(db, lexicon):
        members, wider = cluster.members, cluster.proposal
        if wider in alone:
            del alone[wider]
            members = (*members, wider)
        entries.append(Entry(members, wider if wider in members else None))
    return entries + [Entry((id_,)) for id_ in alone]


def _skipped(db: Transaction, lexicon: Lexicon) -> frozenset[int]:
    latest: dict[int, bool] = {}
    author = current_author()
    for event in list_events(db, _SKIPPED, lexicon.name):
        if event.stamp.author == author:
            latest.update(dict.fromkeys(event.details["phrases"], event.details["skipped"]))
    return frozenset(id_ for id_, skipped in latest.items() if skipped)


@dataclass(frozen=True, slots=True)
class _Step:
    """One decision: each phrase before and after it. A skip has the same values on both sides."""

    changeset: int
    values: Mapping[int, tuple[Phrase, Phrase]]
    skip: bool = False


class ReviewSession:
    """One person's pass through a queue. `phrases` holds the values that they have been shown."""

    def __init__(self, store: Store, lexicon: Lexicon, queue: Queue) -> None:
        self.lexicon = lexicon
        self.entries = queue.entries
        self.phrases = dict(queue.phrases)
        self.skipped = set(queue.skipped)
        self._store = store
        self._steps: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def members(self, entry: Entry) -> list[int]:
        """The phrases of `entry` that nobody has removed."""
        return [id_ for id_ in entry.phrases if id_ in self.phrases]

    def open_members(self, entry: Entry) -> list[int]:
        return [id_ for id_ in self.members(entry) if is_open(self.phrases[id_].phrase)]

    def decide(self, decisions: Mapping[int, Edit]) -> bool:
        """Save decisions on phrases, by id, as one transaction; False if they change nothing.

        If a colleague has changed one since it was shown, nothing is saved: `StaleError` says what
        they did, and `phrases` has their values.
        """
        shown = {id_: self.phrases[id_].phrase for id_ in decisions}
        new = {id_: decisions[id_].applied_to(phrase) for id_, phrase in shown.items()}
        if new == shown:
            return False
        with self._store.writing(COMMAND, create=False) as db:
            current = phrases_by_id(db, shown)
            self._take(shown, current)
            # Values are compared, not versions: a run that only rescored a phrase is no conflict.
            for id_, phrase in shown.items():
                if id_ not in current or current[id_].phrase != phrase:
                    raise StaleError(conflict(db, id_, phrase, current.get(id_)))
            saved = update_phrases(db, self.lexicon, [(current[id_], new[id_]) for id_ in new])
            changeset = db.changeset()
        self.phrases.update({stored.id: stored for stored in saved})
        self._steps.append(_Step(changeset, {s.id: (shown[s.id], s.phrase) for s in saved}))
        return True

    def check_pattern(self, id_: int, pattern: str) -> None:
        """Refuse a new pattern for a phrase if it is faulty, or is already another phrase's."""
        with self._store.reading() as db:
            owner = find_phrases(db, self.lexicon, [pattern]).get(pattern)
        if owner and owner.id != id_:
            raise RefusedError(
                f'the lexicon already has "{owner.phrase.pattern}" ({owner.phrase.status}); '
                "reject this phrase instead"
            )

    def skip(self, ids: Sequence[int]) -> None:
        """Leave phrases open, and behind all others in this person's next queue."""
        if fresh := [id_ for id_ in ids if id_ not in self.skipped]:
            values = {id_: (self.phrases[id_].phrase,) * 2 for id_ in fresh}
            self._steps.append(_Step(self._note_skip(fresh, True), values, skip=True))

    def undo(self) -> list[int]:
        """Take back the latest decision or skip of this session, and return its phrases."""
        if not self._steps:
            raise RefusedError("there is nothing to undo in this session")
        step = self._steps[-1]
        try:
            if step.skip:
                self._note_skip(list(step.values), False)
            else:
                with self._store.writing(COMMAND, create=False) as db:
                    self._take(step.values, phrases_by_id(db, step.values))
                    undo(db, step.changeset)
                    restored = phrases_by_id(db, step.values)
                self._take(step.values, restored)
        except RefusedError:
            # It can never succeed, and must not bar the way to earlier steps.
            self._steps.pop()
            raise
        return list(self._steps.pop().values)

    def refresh(self, ids: Sequence[int]) -> None:
        """Take in what colleagues have done to these phrases."""
        with self._store.reading() as db:
            self._take(ids, phrases_by_id(db, ids))

    def outcome(self) -> dict[str, int]:
        """How many phrases this session has accepted, rejected, only edited, and skipped."""
        first: dict[int, Phrase] = {}
        last: dict[int, Phrase] = {}
        for step in self._steps:
            for id_, (before, after) in step.values.items():
                first.setdefault(id_, before)
                last[id_] = after
        counts = dict.fromkeys(("accepted", "rejected", "edited", "skipped"), 0)
        for id_, after in last.items():
            if first[id_] != after:
                counts[outcome_of(first[id_], after)] += 1
            elif id_ in self.skipped:
                counts["skipped"] += 1
        return counts

    def _note_skip(self, ids: list[int], skipped: bool) -> int:
        with self._store.writing(COMMAND, create=False) as db:
            record_event(db, _SKIPPED, self.lexicon.name, {"phrases": ids, "skipped": skipped})
            changeset = db.changeset()
        self.skipped = self.skipped | set(ids) if skipped else self.skipped - set(ids)
        return changeset

    def _take(self, ids: Iterable[int], current: Mapping[int, StoredPhrase]) -> None:
        for id_ in ids:
            self.phrases.pop(id_, None)
        self.phrases.update(current)


def conflict(db: Transaction, id_: int, shown: Phrase, current: StoredPhrase | None) -> str:
    """Who changed a phrase after it was shown, and to what."""
    author = list_changes(db, kind="phrase", subject=str(id_))[-1].stamp.author
    if current is None:
        return f'{author} has removed "{shown.pattern}" in the meantime'
    now = current.phrase
    values = [now.status, f"quality {now.quality}", now.class_]
    values += [f'spelt "{now.pattern}"'] * (now.pattern != shown.pattern)
    values += [f'with the note "{now.note}"'] * (now.note != shown.note)
    return f'{author} has changed "{shown.pattern}" in the meantime: now {", ".join(values)}'

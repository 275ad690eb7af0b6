"""Reviewing a lexicon: the queue of entries, and a session that saves each decision at once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.curation.findings import Findings
from cuebook.lexicon.curation.listing import (
    ListedEntry,
    Listing,
    is_open,
    label_entries,
    load_listing,
    parse_roles,
)
from cuebook.lexicon.curation.progress import RoleProgress, lexicon_progress, role_progress
from cuebook.lexicon.curation.undo import undo
from cuebook.lexicon.edits import Edit, EntryEdit
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.phrases import Phrase, WordClasses
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction, current_author
from cuebook.lexicon.store.lexicons import Lexicon, load_word_classes
from cuebook.lexicon.store.log.history import list_changes, list_events, record_event
from cuebook.lexicon.store.phrases import StoredPhrase, find_phrases, phrases_by_id, update_phrases

COMMAND = "review"
_SKIPPED = "skipped in review"


@dataclass(frozen=True)
class Queue:
    """The entries to review, the whole lexicon, and the phrases that this person has skipped."""

    entries: tuple[ListedEntry, ...]
    listing: Listing
    word_classes: WordClasses
    skipped: frozenset[int]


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
    roles: Collection[str] = (),
    cues: bool | None = None,
    limit: int | None = None,
) -> Queue:
    """The entries with an open phrase (of one of `classes`), or with `decided` all of them.

    An entry ranks by its best score. What this person skipped comes after the other entries, and
    cues come last. `cues` keeps only the cues, or if False none of them.
    """
    listing = load_listing(db, lexicon)
    wanted = {lexicon.scheme.parse_class(label) for label in classes}
    wanted_roles = parse_roles(lexicon, roles)
    skipped = _skipped(db, lexicon)
    ranked = []
    for entry in listing.entries:
        if cues not in (None, entry.is_cue) or (roles and wanted_roles.isdisjoint(entry.roles)):
            continue
        phrases = {id_: listing.phrases[id_].phrase for id_ in entry.phrases}
        due = [id_ for id_, phrase in phrases.items() if decided or is_open(phrase)]
        if any(not wanted or phrases[id_].class_ in wanted for id_ in due):
            ranked.append((entry.is_cue, skipped.issuperset(due), entry))
    entries = tuple(entry for *_, entry in sorted(ranked, key=lambda item: item[:2])[:limit])
    return Queue(entries, listing, load_word_classes(db, lexicon), skipped)


def _skipped(db: Transaction, lexicon: Lexicon) -> frozenset[int]:
    latest: dict[int, bool] = {}
    author = current_author()
    for event in list_events(db, _SKIPPED, lexicon.name):
        if event.stamp.author == author:
            latest.update(dict.fromkeys(event.details["phrases"], event.details["skipped"]))
    return frozenset(id_ for id_, skipped in latest.items() if skipped)


@dataclass(frozen=True, slots=True)
class _Step:
    """One decision: each phrase before and after it, and whether it was a skip or on an entry."""

    changeset: int
    values: Mapping[int, tuple[Phrase, Phrase]]
    skip: bool = False
    on_entry: bool = False


class ReviewSession:
    """One person's pass through a queue. `phrases` holds the values that they have been shown."""

    def __init__(self, store: Store, lexicon: Lexicon, queue: Queue) -> None:
        self.lexicon = lexicon
        self.entries = list(queue.entries)
        self.all_entries = list(queue.listing.entries)
        self.phrases = dict(queue.listing.phrases)
        self.word_classes = queue.word_classes
        self.findings: Findings | None = None
        self.skipped = set(queue.skipped)
        self._store = store
        self._steps: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def consult(self, concordance: Concordance) -> None:
        """Take evidence from a corpus, and from it the headwords that nobody has given."""
        self.findings = Findings(concordance)
        self.entries = self.findings.named(self.entries, self.phrases)

    def progress(self) -> list[RoleProgress]:
        """The progress of the whole lexicon, and then of each role."""
        return lexicon_progress(self.lexicon.scheme, self.all_entries, self.phrases, self.findings)

    def progress_of(self, role: str | None) -> RoleProgress:
        return role_progress(role, self.all_entries, self.phrases, self.findings)

    def patterns(self, entry: ListedEntry) -> list[str]:
        return [self.phrases[id_].phrase.pattern for id_ in self.members(entry)]

    def members(self, entry: ListedEntry) -> list[int]:
        """The phrases of `entry` that nobody has removed."""
        return [id_ for id_ in entry.phrases if id_ in self.phrases]

    def open_members(self, entry: ListedEntry) -> list[int]:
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
        listing = None
        with self._store.writing(COMMAND, create=False) as db:
            current = phrases_by_id(db, shown)
            self._take(shown, current)
            # Values are compared, not versions: a run that only rescored a phrase is no conflict.
            for id_, phrase in shown.items():
                if id_ not in current or current[id_].phrase != phrase:
                    raise StaleError(conflict(db, id_, phrase, current.get(id_)))
            saved = update_phrases(db, self.lexicon, [(current[id_], new[id_]) for id_ in new])
            changeset = db.changeset()
            if any(
                (new[i].pattern, new[i].class_) != (p.pattern, p.class_) for i, p in shown.items()
            ):
                listing = load_listing(db, self.lexicon, shown.keys())
        self.phrases.update({stored.id: stored for stored in saved})
        if listing:
            self._take_entries(listing)
        self._steps.append(_Step(changeset, {s.id: (shown[s.id], s.phrase) for s in saved}))
        return True

    def label(self, entry: ListedEntry, edit: EntryEdit) -> None:
        """Save an entry's headword, function or kind, unless a colleague has just changed it."""
        members = self.members(entry)
        with self._store.writing(COMMAND, create=False) as db:
            listing = load_listing(db, self.lexicon, members)
            now = listing.by_phrase().get(members[0]) if members else None
            if now is None or set(now.phrases) != set(members):
                raise StaleError(
                    f'a colleague has changed the patterns of "{entry.headword}" in the meantime; '
                    "open review again to see them"
                )
            if overtaken := _overtaken(entry, now, edit):
                self._take_entries(listing)
                raise StaleError(f"a colleague has {overtaken} in the meantime")
            label_entries(db, self.lexicon, {members[0]: edit})
            listing, changeset = load_listing(db, self.lexicon, members), db.recorded
        self._take_entries(listing)
        if changeset:
            values = {id_: (self.phrases[id_].phrase,) * 2 for id_ in members}
            self._steps.append(_Step(changeset, values, on_entry=True))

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
                    listing = load_listing(db, self.lexicon, step.values.keys())
                self._take(step.values, restored)
                self._take_entries(listing)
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
        labelled = {next(iter(step.values)) for step in self._steps if step.on_entry}
        for id_, after in last.items():
            if first[id_] != after or id_ in labelled:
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

    def _take_entries(self, listing: Listing) -> None:
        """Bring headwords, functions, kinds and roles up to date, but not the members."""
        fresh = list(listing.entries)
        if self.findings:
            fresh = self.findings.named(fresh, listing.phrases)
        by_head = {entry.phrases[0]: entry for entry in fresh}
        for entries in (self.entries, self.all_entries):
            for at, old in enumerate(entries):
                if new := by_head.get(old.phrases[0]):
                    entries[at] = replace(new, phrases=old.phrases, wider=old.wider)


def _overtaken(shown: ListedEntry, now: ListedEntry, edit: EntryEdit) -> str:
    """What a person has done to a value that `edit` would overwrite, if anything."""
    if edit.headword is not None and now.headword_by == "person" and now.headword != shown.headword:
        return f'renamed "{shown.headword}" to "{now.headword}"'
    if edit.function is not None and now.function != shown.function:
        return f'set the function of "{shown.headword}" to "{now.function}"'
    return ""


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

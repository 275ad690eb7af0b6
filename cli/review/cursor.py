"""The reviewer's place in the queue: an entry, or one of its phrases, among those of a role."""

from collections.abc import Sequence

from cuebook.lexicon.curation.listing import ListedEntry
from cuebook.lexicon.curation.review import ReviewSession

Row = tuple[int, int | None]


class Cursor:
    """`index` counts the session's entries. `member` is a phrase's id once an entry is entered.

    `shown` holds the indexes of the entries of `role`, or of all, with the cues last.
    """

    def __init__(self, session: ReviewSession) -> None:
        self._session = session
        self.member: int | None = None
        # Skipped in an earlier session, and so offered once more in this one.
        self._carried = set(session.skipped)
        self.role: str | None = None
        self.shown = list(range(len(session.entries)))
        self.index = 0

    @property
    def entry(self) -> ListedEntry:
        return self._session.entries[self.index]

    @property
    def position(self) -> int:
        return self.shown.index(self.index)

    def selected(self) -> list[int]:
        """The phrases of the entry, head first, or the one that has been entered."""
        members = self._session.members(self.entry)
        return members if self.member is None else [m for m in members if m == self.member]

    def targets(self) -> list[int]:
        """The phrases that a key acts on. An entry's key spares those decided singly."""
        waiting = self._session.open_members(self.entry)
        return waiting if waiting and self.member is None else self.selected()

    def show_role(self, role: str | None) -> bool:
        """Narrow the queue to a role, at its first open entry. False if it has no entry."""
        entries = self._session.entries
        shown = [i for i, entry in enumerate(entries) if role is None or role in entry.roles]
        if shown:
            self.role, self.shown = role, sorted(shown, key=lambda i: entries[i].is_cue)
            self.index = next((i for i in self.shown if self._due(entries[i])), self.shown[0])
            self.member = None
        return bool(shown)

    def move(self, steps: int) -> None:
        members = self._session.members(self.entry)
        if self.member in members and abs(steps) == 1:
            at = members.index(self.member) + steps
            if 0 <= at < len(members):
                self.member = members[at]
                return
            steps = max(steps, 0)
        self.index = self.shown[min(max(self.position + steps, 0), len(self.shown) - 1)]
        self.member = None

    def open(self) -> None:
        members = self._session.members(self.entry)
        if len(members) > 1 and self.member is None:
            self.member = (self._session.open_members(self.entry) or members)[0]

    def advance(self) -> bool:
        """Go on to the next thing to decide, past what colleagues have decided meanwhile."""
        self._carried.difference_update(self.selected())
        if self.member is not None and (due := self._due(self.entry)):
            later = self.entry.phrases[self.entry.phrases.index(self.member) :]
            self.member = next((id_ for id_ in due if id_ in later), due[0])
            return True
        self.member = None
        for index in self._onward():
            entry = self._session.entries[index]
            if self._due(entry):
                self._session.refresh(entry.phrases)
                if self._due(entry):
                    self.index = index
                    return True
        return False

    def go_to(self, ids: Sequence[int]) -> None:
        """Select the entry of these phrases, or the phrase itself if it is one of several."""
        index = next(i for i, e in enumerate(self._session.entries) if ids[0] in e.phrases)
        if index not in self.shown:
            self.show_role(None)
        self.index = index
        members = self._session.members(self.entry)
        self.member = ids[0] if len(ids) == 1 < len(members) and ids[0] in members else None

    def find(self, text: str) -> bool:
        """Go to the next headword, function or pattern with `text`, among those shown first."""
        sought, entries = text.casefold(), self._session.entries
        for index in dict.fromkeys([*self._onward(), *range(len(entries))]):
            entry = entries[index]
            if sought in f"{entry.headword}\n{entry.function}".casefold():
                self.go_to(entry.phrases)
                return True
            for id_ in self._session.members(entry):
                if sought in self._session.phrases[id_].phrase.pattern.casefold():
                    self.go_to([id_])
                    return True
        return False

    def window(self, height: int) -> list[Row]:
        """The rows to show, as entry and member. Only the current entry lists its members."""
        members = self._session.members(self.entry)
        rows: list[Row] = []
        for index in self.shown[max(self.position - height, 0) :][: 2 * height]:
            rows.append((index, None))
            if index == self.index and len(members) > 1:
                rows += [(index, id_) for id_ in members]
        # The selection stays on one line of the screen, where the eye can rest.
        head = rows.index((self.index, None))
        at = head + (1 + members.index(self.member) if self.member in members else 0)
        top = min(max(head - height // 4, at - height + 2), len(rows) - height)
        return rows[max(top, 0) :][:height]

    def _due(self, entry: ListedEntry) -> list[int]:
        skipped, waiting = self._session.skipped, self._session.open_members(entry)
        return [id_ for id_ in waiting if id_ not in skipped or id_ in self._carried]

    def _onward(self) -> list[int]:
        after = self.position + 1
        return [*self.shown[after:], *self.shown[:after]]

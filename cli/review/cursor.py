"""The reviewer's place in the queue: an entry, or one phrase of a cluster."""

from collections.abc import Sequence

from cuebook.lexicon.curation.review import Entry, ReviewSession

Row = tuple[int, int | None]


class Cursor:
    """`index` counts entries. `member` is the id of a phrase once a cluster has been entered."""

    def __init__(self, session: ReviewSession) -> None:
        self._session = session
        self.index = 0
        self.member: int | None = None
        # Skipped in an earlier session, and so offered once more in this one.
        self._carried = set(session.skipped)

    @property
    def entry(self) -> Entry:
        return self._session.entries[self.index]

    def selected(self) -> list[int]:
        """The phrases whose evidence is shown."""
        members = self._session.members(self.entry)
        return members if self.member is None else [m for m in members if m == self.member]

    def targets(self) -> list[int]:
        """The phrases that a key acts on. A cluster's key spares those decided singly."""
        waiting = self._session.open_members(self.entry)
        return waiting if waiting and self.member is None else self.selected()

    def move(self, steps: int) -> None:
        members = self._session.members(self.entry)
        if self.member in members and abs(steps) == 1:
            at = members.index(self.member) + steps
            if 0 <= at < len(members):
                self.member = members[at]
                return
            steps = max(steps, 0)
        self.index = min(max(self.index + steps, 0), len(self._session.entries) - 1)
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
        """Select the entry of these phrases, or the phrase itself if it is one of a cluster."""
        entries = self._session.entries
        self.index = next(i for i, entry in enumerate(entries) if ids[0] in entry.phrases)
        members = self._session.members(self.entry)
        self.member = ids[0] if len(ids) == 1 < len(members) and ids[0] in members else None

    def find(self, text: str) -> bool:
        for index in self._onward():
            for id_ in self._session.members(self._session.entries[index]):
                if text.casefold() in self._session.phrases[id_].phrase.pattern.casefold():
                    self.go_to([id_])
                    return True
        return False

    def window(self, height: int) -> list[Row]:
        """The rows to show, as entry and member. Only the current cluster lists its members."""
        members = self._session.members(self.entry)
        rows: list[Row] = []
        for index in range(len(self._session.entries))[max(self.index - height, 0) :][: 2 * height]:
            rows.append((index, None))
            if index == self.index and len(members) > 1:
                rows += [(index, id_) for id_ in members]
        # The selection stays on one line of the screen, where the eye can rest.
        head = rows.index((self.index, None))
        at = head + (1 + members.index(self.member) if self.member in members else 0)
        top = min(max(head - height // 4, at - height + 2), len(rows) - height)
        return rows[max(top, 0) :][:height]

    def _due(self, entry: Entry) -> list[int]:
        skipped, waiting = self._session.skipped, self._session.open_members(entry)
        return [id_ for id_ in waiting if id_ not in skipped or id_ in self._carried]

    def _onward(self) -> list[int]:
        return [*range(self.index + 1, len(self._session.entries)), *range(self.index + 1)]

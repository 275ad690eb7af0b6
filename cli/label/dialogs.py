"""The dialogs that only the labelling screen has."""

from collections.abc import Callable, Sequence

from rich.text import Text

from cuebook.cli.label.panels import ROLE_KEYS, progress_text
from cuebook.cli.render.evidence import aligned, one_line
from cuebook.cli.review.dialogs import Dialog, Notice
from cuebook.corpus.labels.decisions import Place
from cuebook.workflows.labelling.matches import find_matches
from cuebook.workflows.labelling.session import LabelSession
from cuebook.workflows.results import counted


class Progress(Notice):
    """The counts and the learning curve, which appears when it has been measured."""

    def __init__(self, session: LabelSession) -> None:
        session.learner.measure(session.state)
        super().__init__("Progress (↑ ↓ and Space scroll)", Text(), tall=True)
        self._session = session

    def lines(self, width: int, height: int) -> list[Text]:
        self.text = progress_text(self._session)
        return super().lines(width, height)


class MatchPicker(Dialog):
    """A phrase's concordance. A role's key is given to every line that has not been left out."""

    hint = "↑ ↓ move, Space leaves a line out, a role's key labels the rest, Esc cancels"

    def __init__(
        self, session: LabelSession, pattern: str, chosen: Callable[[Sequence[Place], str], None]
    ) -> None:
        self._session, self._pattern, self._chosen = session, pattern, chosen
        self._hits = find_matches(session.concordance, pattern)
        self._read = [place for place in self._hits if session.state.is_read(place)]
        self._places = [place for place in self._hits if not session.state.is_read(place)]
        self._left_out: set[Place] = set()
        self._at, self._page = 0, 1
        self._retitle()

    def lines(self, width: int, height: int) -> list[Text]:
        counts = self._session.state.role_counts(self._read).most_common()
        known = ", ".join(f"{role} {count:,}" for role, count in counts)
        heading = f"Labelled already, and left as they are: {known}" if known else ""
        self._page = max(height - 1, 1)
        first = self._at // self._page * self._page
        lines = [Text(one_line(heading), "green")]
        for at, place in enumerate(self._places[first : first + self._page], first):
            line = self._session.concordance.line(self._hits[place])
            row = aligned(line, (width - 2) // 3, width - 2 - (width - 2) // 3)
            if place in self._left_out:
                row.stylize("dim strike")
            mark = Text("✗" if place in self._left_out else "✓", "reverse" * (at == self._at))
            lines.append(Text.assemble(mark, " ", row))
        return lines if self._places else [*lines, Text("No unlabelled training sentence has it.")]

    def press(self, key: str, text: str) -> bool:
        if key == "escape" or not self._places:
            return key in ("escape", "enter", "q")
        if key == "space":
            self._left_out ^= {self._places[self._at]}
            self._retitle()
        steps = {"down": 1, "space": 1, "up": -1, "pagedown": self._page, "pageup": -self._page}
        self._at = min(max(self._at + steps.get(key, 0), 0), len(self._places) - 1)
        roles = dict(zip(ROLE_KEYS, self._session.state.corpus.scheme.roles, strict=False))
        if text in roles:
            self._chosen([p for p in self._places if p not in self._left_out], roles[text])
        return text in roles

    def _retitle(self) -> None:
        kept = counted(len(self._places) - len(self._left_out), "sentence")
        self.title = f'"{self._pattern}": {kept} to label'

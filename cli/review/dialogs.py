"""The dialogs of the review screen, which take the place of its concordance lines.

They are plain objects and not Textual screens, which open and close in their own time: a key that
is typed ahead must reach exactly the dialog that the keys before it have opened.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from string import ascii_letters

from rich.cells import cell_len
from rich.text import Text

from cuebook.cli.render.evidence import one_line
from cuebook.cli.render.output import plain
from cuebook.cli.review.panels import wrapped
from cuebook.corpus.errors import CuebookError


class Dialog(ABC):
    """`hint` names its keys. One that is `tall` hides the queue too."""

    title = ""
    hint = ""
    tall = False

    @abstractmethod
    def lines(self, width: int, height: int) -> list[Text]: ...

    @abstractmethod
    def press(self, key: str, text: str) -> bool:
        """Take a key, with the text that it types if any. True closes the dialog."""


class Notice(Dialog):
    """Text that stays until it is dismissed, so that keys typed ahead decide nothing."""

    hint = "Enter or Esc goes back"

    def __init__(self, title: str, text: Text, tall: bool = False) -> None:
        self.title, self.text, self.tall = title, text, tall
        self._top = self._last_top = self._page = 0

    def lines(self, width: int, height: int) -> list[Text]:
        lines = wrapped(self.text, width)
        self._last_top, self._page = max(len(lines) - height, 0), height - 1
        return lines[self._top :]

    def press(self, key: str, text: str) -> bool:
        steps = {"down": 1, "j": 1, "up": -1, "k": -1, "pageup": -self._page}
        steps |= dict.fromkeys(("pagedown", "space"), self._page)
        self._top = min(max(self._top + steps.get(key, 0), 0), self._last_top)
        return key in ("enter", "escape", "q")


class Confirmation(Dialog):
    """A question before a decision on many phrases."""

    hint = "y confirms, n or Esc cancels"

    def __init__(self, title: str, text: Text, confirmed: Callable[[], None]) -> None:
        self.title, self._text, self._confirmed = title, text, confirmed

    def lines(self, width: int, height: int) -> list[Text]:
        return wrapped(self._text, width)

    def press(self, key: str, text: str) -> bool:
        if key == "y":
            self._confirmed()
        return key in ("y", "n", "escape")


class RowPicker(Dialog):
    """A table, of which one row is chosen. `chosen` is given its index."""

    hint = "↑ ↓ and Enter choose. Esc goes back"
    tall = True

    def __init__(
        self,
        title: str,
        table: Sequence[Sequence[str]],
        *,
        footnote: str,
        current: int,
        chosen: Callable[[int], None],
    ) -> None:
        self.title, self._footnote, self._at, self._chosen = title, footnote, current, chosen
        widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
        self._header, *self._rows = (
            one_line(name)
            + " " * (widths[0] - cell_len(name))
            + "".join(f"{cell:>{w + 2}}" for cell, w in zip(cells, widths[1:], strict=True))
            for name, *cells in table
        )

    def lines(self, width: int, height: int) -> list[Text]:
        footnote = wrapped(Text("\n" + self._footnote, "dim"), width)
        page = max(height - 1 - len(footnote), 1)
        rows = [Text(row, "reverse" * (at == self._at)) for at, row in enumerate(self._rows)]
        return [Text(self._header, "bold"), *rows[self._at // page * page :][:page], *footnote]

    def press(self, key: str, text: str) -> bool:
        self._at = (self._at + {"down": 1, "j": 1, "up": -1, "k": -1}.get(key, 0)) % len(self._rows)
        if key == "enter":
            self._chosen(self._at)
        return key in ("enter", "escape", "q", "p")


class ClassPicker(Dialog):
    """Each class has a letter, the same for every phrase. `shares` holds what to show beside it."""

    title = "Class, with its share of the labelled sentences"
    hint = "Press its letter, or ↑ ↓ and Enter. Esc cancels"

    def __init__(
        self, shares: Mapping[str, str], current: str, chosen: Callable[[str], None]
    ) -> None:
        self._names, self._shares, self._chosen = list(shares), shares, chosen
        self._at = self._names.index(current) if current in shares else 0

    def lines(self, width: int, height: int) -> list[Text]:
        height = max(height, 1)
        named = max(map(cell_len, self._names))
        page = height * max(width // (named + 11), 1)
        first = self._at // page * page
        lines = [Text() for _ in range(height)]
        rows = min(height, -(-len(self._names) // (page // height)))
        for at, name in list(enumerate(self._names))[first : first + page]:
            label = Text(one_line(name), "reverse" if at == self._at else "")
            letter = ascii_letters[at : at + 1] or " "
            share = f"{' ' * (named - label.cell_len)} {self._shares[name]:>4}    "
            cell = Text.assemble((letter, "bold yellow"), " ", label, (share, "dim"))
            lines[(at - first) % rows].append_text(cell)
        for line in lines:
            line.rstrip()
        return lines

    def press(self, key: str, text: str) -> bool:
        self._at = (self._at + {"down": 1, "up": -1}.get(key, 0)) % len(self._names)
        by_letter = dict(zip(ascii_letters, self._names, strict=False))
        if name := self._names[self._at] if key == "enter" else by_letter.get(text):
            self._chosen(name)
        return bool(name) or key == "escape"


class Prompt(Dialog):
    """A line of text. `preview` describes it as it is typed, or raises what is wrong with it."""

    hint = "Enter confirms, Esc cancels, Ctrl+U clears"

    def __init__(
        self,
        title: str,
        value: str,
        confirmed: Callable[[str], None],
        preview: Callable[[str, int], list[Text]] = lambda value, width: [],
    ) -> None:
        self.title, self._confirmed, self._preview = title, confirmed, preview
        self._before, self._after = value, ""

    @property
    def value(self) -> str:
        return self._before + self._after

    def lines(self, width: int, height: int) -> list[Text]:
        before, after = (plain(re.sub(r"\s", " ", s)) for s in (self._before, self._after + " "))
        while before and cell_len(before) > width - 8:
            before = before[1:]
        line = Text.assemble(("> ", "yellow"), before, (after[0], "reverse"), after[1:])
        try:
            return [line, *self._preview(self.value, width)]
        except CuebookError as error:
            return [line, *wrapped(Text(plain(str(error)), "red"), width)]

    def press(self, key: str, text: str) -> bool:
        if key == "enter":
            try:
                self._preview(self.value, 80)
            except CuebookError:
                return False
            self._confirmed(self.value)
        before, after = self._before, self._after
        self._before, self._after = {
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            **dict.fromkeys(("home", "ctrl+a"), ("", before + after)),
            **dict.fromkeys(("end", "ctrl+e"), (before + after, "")),
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl+u": ("", after),
            "ctrl+k": (before, ""),
            "ctrl+w": (before[: before.rstrip().rfind(" ") + 1], after),
        }.get(key, (before + text, after))
        return key in ("enter", "escape")


class ChoicePrompt(Prompt):
    """A line of text, which may be taken from `choices`. Typing narrows them."""

    hint = "Type one, or take one with ↑ ↓. Enter confirms, Esc cancels, Ctrl+U clears"

    def __init__(
        self, title: str, value: str, confirmed: Callable[[str], None], choices: Sequence[str]
    ) -> None:
        super().__init__(title, value, confirmed)
        self._choices = self._offered = choices

    def lines(self, width: int, height: int) -> list[Text]:
        page = max(height - 1, 1)
        first = max(self._at(), 0) // page * page
        rows = [
            Text(f"  {one_line(c)}", "bold" if c == self.value else "dim") for c in self._offered
        ]
        return [*super().lines(width, height), *rows[first:]]

    def press(self, key: str, text: str) -> bool:
        if key in ("down", "tab", "up"):
            if self._offered:
                at = max(self._at(), 0) - 1 if key == "up" else self._at() + 1
                self._before, self._after = self._offered[at % len(self._offered)], ""
            return False
        closed = super().press(key, text)
        self._offered = [c for c in self._choices if self.value.casefold() in c.casefold()]
        return closed

    def _at(self) -> int:
        return self._offered.index(self.value) if self.value in self._offered else -1

"""The one widget from which the review and labelling screens are built."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.message import Message
from textual.widget import Widget


class Panel(Widget):
    """Draws the lines that `draw` gives for its width and height."""

    class Resized(Message):
        """The panel has a new size, and so shows another number of lines."""

    def __init__(self, id_: str, draw: Callable[[int, int], Sequence[Text]]) -> None:
        super().__init__(id=id_)
        self._draw = draw

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def render(self) -> Text:
        if not self.size.area:
            return Text()
        lines = [line.copy() for line in self._draw(*self.size)[: self.size.height]]
        for line in lines:
            line.truncate(self.size.width, overflow="ellipsis")
        return Text("\n", no_wrap=True).join(lines)

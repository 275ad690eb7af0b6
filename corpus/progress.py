"""How long jobs say how far they are."""

from collections.abc import Callable

# Called with the name of the current stage, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""

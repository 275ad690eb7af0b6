"""What the results of all workflows have in common."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Result:
    """The base of what a workflow returns.

    `notes` say what was decided or left out along the way. `caveats` are reasons to doubt the
    result, which the command line prints as warnings. Both are sentences for people to read.
    """

    notes: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as `1 phrase` or `2,000 phrases`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

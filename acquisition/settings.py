"""What a user can choose about an acquisition."""

from dataclasses import dataclass
from typing import Literal, get_args

from cuebook.corpus.errors import InputError

Method = Literal["contrast", "frequency"]


@dataclass(frozen=True)
class Settings:
    """The choices for an acquisition.

    `method` is `contrast`, which finds the patterns that set gold or a role apart from the other
    sentences, or `frequency`, the baseline, which takes each role's most frequent strings.
    `max_phrases` limits the number of candidates; None means 700. `contrast` stops sooner where
    more phrases would not help a classifier.
    """

    method: Method = "contrast"
    max_phrases: int | None = None

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"{self.method!r} is no method; use contrast or frequency")
        if self.max_phrases is not None and self.max_phrases < 1:
            raise InputError(f"max_phrases must be at least 1, not {self.max_phrases}")

"""Making many values of one class quickly."""

from collections import deque
from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeVar

T = TypeVar("T")


def from_columns(cls: type[T], count: int, /, **columns: Iterable[Any]) -> tuple[T, ...]:
    """So many instances of a frozen dataclass, given a column of values for each of its fields.

    The class is not called, so it may have no `__post_init__`. That takes a third of the time.
    """
    made = tuple(map(object.__new__, repeat(cls, count)))
    for name in vars(cls)["__dataclass_fields__"]:
        deque(map(object.__setattr__, made, repeat(name), columns[name]), maxlen=0)
    return made

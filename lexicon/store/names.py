"""The names of things in a store."""

from collections.abc import Iterable
from difflib import get_close_matches

from cuebook.corpus.errors import InputError, NotFoundError

LONGEST_NAME = 200
_NAMES_LISTED = 8


def check_name(kind: str, name: str) -> None:
    """Refuse a name that could not be read in a listing or typed again."""
    if not name or name != name.strip() or not name.isprintable() or len(name) > LONGEST_NAME:
        raise InputError(
            f"{name[:LONGEST_NAME]!r} cannot name a {kind}; use 1 to {LONGEST_NAME} printable "
            "characters, with no space at either end"
        )
    if "@" in name and kind in ("lexicon", "tag"):
        raise InputError(
            f"{name!r} cannot name a {kind}: an @ marks a snapshot, which never changes; "
            "leave it out"
        )


def not_found(kind: str, name: str, known: Iterable[str], remedy: str) -> NotFoundError:
    """An error that suggests the nearest names, or gives `remedy` when there are none at all."""
    names = sorted(known)
    if close := get_close_matches(name, names, n=1):
        remedy = f"did you mean {close[0]!r}?"
    elif names:
        more = ", ..." if len(names) > _NAMES_LISTED else ""
        remedy = f"the store has {', '.join(names[:_NAMES_LISTED])}{more}"
    return NotFoundError(f"there is no {kind} {name!r}; {remedy}")

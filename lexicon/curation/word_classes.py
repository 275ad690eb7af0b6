"""A person's changes to a lexicon's word classes. Later runs leave such classes alone."""

from collections.abc import Sequence

from cuebook.corpus.errors import NotFoundError, RefusedError
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import drop_counts
from cuebook.lexicon.store.lexicons import Lexicon, load_word_classes, set_word_classes
from cuebook.lexicon.store.phrases import PhraseFilter, list_patterns
from cuebook.lexicon.word_classes import check_word_class

_IN_USE = PhraseFilter(text="@", statuses=("accepted", "candidate"))


def word_class_uses(db: Transaction, lexicon: Lexicon) -> dict[str, list[str]]:
    """For each class that is used, defined or not, the phrases that use it; rejected ones aside."""
    uses: dict[str, list[str]] = {}
    for pattern in list_patterns(db, lexicon, _IN_USE).values():
        for name in parse_pattern(pattern).class_names():
            uses.setdefault(name, []).append(pattern)
    return uses


def get_word_class(db: Transaction, lexicon: Lexicon, name: str) -> tuple[str, tuple[str, ...]]:
    """The name as it is stored, and the members."""
    held = load_word_classes(db, lexicon)
    name = name.strip().removeprefix("@").upper()
    if name not in held:
        raise NotFoundError(
            f"{lexicon.name} has no word class @{name}; "
            f"see `cuebook word-class list {lexicon.name}`"
        )
    return name, held[name]


def add_members(db: Transaction, lexicon: Lexicon, name: str, members: Sequence[str]) -> None:
    """Add words, `~words` or short phrases to a class, defining it if need be."""
    name, new = check_word_class(name, members)
    held = load_word_classes(db, lexicon).get(name, ())
    set_word_classes(db, lexicon, {name: sorted({*held, *new})})
    if not set(new) <= set(held):
        drop_counts(db, lexicon, [name])


def remove_members(db: Transaction, lexicon: Lexicon, name: str, members: Sequence[str]) -> None:
    """Remove members, or given none the whole class. A class that is in use cannot be emptied."""
    name, held = get_word_class(db, lexicon, name)
    leaving = check_word_class(name, members)[1] if members else held
    if strangers := [member for member in leaving if member not in held]:
        raise NotFoundError(f"@{name} has no member {strangers[0]!r}; it has {', '.join(held)}")
    left = [member for member in held if member not in leaving]
    if not left and (users := word_class_uses(db, lexicon).get(name)):
        more = f" and {len(users) - 1:,} more" if users[1:] else ""
        raise RefusedError(
            f"@{name} is used by {users[0]!r}{more}; reword, reject or remove those first"
        )
    set_word_classes(db, lexicon, {name: left or None})
    drop_counts(db, lexicon, [name])

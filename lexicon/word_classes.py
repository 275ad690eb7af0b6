"""Word classes: the named sets of words behind `@PAPER`."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from types import MappingProxyType

from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.patterns import CLASS_NAME, PatternError, Word, parse_pattern
from cuebook.lexicon.phrases import WordClasses


def default_word_classes(language: str) -> dict[str, tuple[str, ...]]:
    """The classes that a new lexicon starts with. Only English has any."""
    return dict(_english()) if language == ENGLISH else {}


def check_word_class(name: str, members: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """The name and the sorted members, as they are stored."""
    bare = name.strip().removeprefix("@")
    if not CLASS_NAME.fullmatch(bare):
        raise PatternError(f"{name!r} cannot name a word class; use letters, digits and _")
    spelt = {" ".join(map(str, member_words(member))) for member in members}
    if not spelt:
        raise PatternError(f"the word class @{bare.upper()} needs at least one member")
    return bare.upper(), tuple(sorted(spelt))


def member_words(member: str) -> tuple[Word, ...]:
    pattern = parse_pattern(member)
    words = tuple(element for element in pattern.elements if isinstance(element, Word))
    if len(words) < len(pattern.elements) or pattern.conditions:
        raise PatternError(
            f'"{member}" cannot be in a word class; a member has only words, ~words and prefixes~'
        )
    return words


@cache
def _english() -> WordClasses:
    source = files("cuebook.data") / "words" / "word-classes.toml"
    listed = tomllib.loads(source.read_text(encoding="utf-8"))

    def members(name: str) -> list[str]:
        named = listed[name].split()
        return [word for each in named for word in (members(each[1:]) if "@" in each else [each])]

    return MappingProxyType({name: tuple(sorted(members(name))) for name in sorted(listed)})

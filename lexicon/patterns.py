"""The pattern language: parsing, and the canonical spelling of a pattern."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Literal

from cuebook.corpus.errors import InputError
from cuebook.corpus.text.placeholders import PLACEHOLDERS
from cuebook.corpus.text.tokens import UNSPLIT_RULES, tokenize
from cuebook.corpus.text.unspaced import pieces

MAX_LENGTH = 1000
MAX_NESTING = 8
MAX_GAPS = 8
MAX_WORDINGS = 5000
MAX_GAP_TOKENS = 3

CLASS_NAME = re.compile(r"[^\W\d]\w*")
_SPECIAL = re.compile(r"([\\()|*^~@])")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_MASKABLE = re.compile(r"[0-9]|\[(?![A-Z])")
_PIECE = re.compile(
    r"""(?P<sign>\)\??|[(|*^])
    | @(?P<name>\w*)
    | (?P<tilde>~)? (?P<text>(?:\\.|[^\\()|*^~@])+) (?P<prefix>(?<=\S)~(?![\w\\]))?
    | (?P<bad>.)""",
    re.DOTALL | re.VERBOSE,
)
_CONDITION = re.compile(r"\|\s*not\s+(?:(?P<after>after)|before)\b", re.IGNORECASE)
# Syntax from other tools that is valid here, but means something else.
_HABITS = {
    r"(?<!\\)(?P<stem>\b\w+-?)~?\*": (
        r"a * is a gap of whole words; \g<stem>~ matches any word that begins so"
    ),
    r"(?<![\w\\])\*\w": "a * is a gap of whole words; ~word matches a word's forms",
    r"\w\?(?=\s*\w)": "a ? makes only a group optional, as in (word)?",
    r"(?<!\\)\[(?!(?i:REF|CREF|EQN|NUM)\])[A-Z]{2,}\]": (
        f"the only placeholders are {' '.join(PLACEHOLDERS)}"
    ),
}


class PatternError(InputError):
    """A pattern that breaks the rules of the pattern language."""


@dataclass(frozen=True, slots=True)
class Word:
    """One normalised token or placeholder.

    If `inflected`, it stands for any form of the word, and if `prefix`, for any word that begins
    with `text`. A run of unspaced letters is one word here, so that a pattern's key is the same
    under every version of the rules; `pieces` gives the tokens that it matches.
    """

    text: str
    inflected: bool = False
    prefix: bool = False

    def __str__(self) -> str:
        return "~" * self.inflected + escape(self.text) + "~" * self.prefix

    def pieces(self) -> tuple["Word", ...]:
        """A word for each token. A `~` stays with the piece that it stands beside."""
        first, *others = pieces(self.text)
        if not others:
            return (self,)
        *middle, last = others
        return (Word(first, self.inflected), *map(Word, middle), Word(last, prefix=self.prefix))


@dataclass(frozen=True, slots=True)
class ClassName:
    name: str

    def __str__(self) -> str:
        return f"@{self.name}"


@dataclass(frozen=True, slots=True)
class Gap:
    def __str__(self) -> str:
        return "*"


@dataclass(frozen=True, slots=True)
class Start:
    def __str__(self) -> str:
        return "^"


@dataclass(frozen=True, slots=True)
class Group:
    alternatives: tuple[tuple["Element", ...], ...]
    optional: bool = False

    def __str__(self) -> str:
        inside = "|".join(map(_spelt, self.alternatives))
        return f"({inside})" + "?" * self.optional


# What is left of a pattern when each of its groups has been decided.
Step = Word | ClassName | Gap | Start
Element = Step | Group


@dataclass(frozen=True, slots=True)
class Condition:
    """A match does not count if it comes directly after, or directly before, `context`."""

    side: Literal["after", "before"]
    context: "Pattern"

    def __str__(self) -> str:
        return f"| not {self.side} {self.context}"


@dataclass(frozen=True, slots=True)
class Pattern:
    elements: tuple[Element, ...]
    conditions: tuple[Condition, ...] = ()

    def __str__(self) -> str:
        return " ".join([_spelt(self.elements), *map(str, self.conditions)])

    def wordings(self) -> list[tuple[Step, ...]]:
        """Every sequence without groups that the pattern stands for, its conditions aside."""
        return list(dict.fromkeys(_wordings(self.elements)))

    def steps(self) -> Iterator[Step]:
        """Every step in any group or condition."""
        yield from _steps(self.elements)
        for condition in self.conditions:
            yield from condition.context.steps()

    def class_names(self) -> set[str]:
        return {step.name for step in self.steps() if isinstance(step, ClassName)}


def escape(text: str) -> str:
    """`text` as a pattern that matches it literally."""
    return text if text.isalnum() else _SPECIAL.sub(r"\\\1", text)


def syntax_hints(pattern: str) -> list[str]:
    """What to write instead, where a pattern seems to use the syntax of another tool."""
    found = ((re.search(habit, pattern), remedy) for habit, remedy in _HABITS.items())
    return [habit.expand(remedy) for habit, remedy in found if habit]


def _spelt(elements: tuple[Element, ...]) -> str:
    """With a backslash where literal words would read as a citation or a cross-reference."""
    parts = list(map(str, elements))
    text = " ".join(parts)
    if _MASKABLE.search(text) and _parse(text, 0, len(text)) != elements:
        return " ".join("\\" + part if _MASKABLE.match(part) else part for part in parts)
    return text


def pattern_key(text: str) -> str:
    """The canonical spelling. Patterns with equal keys are the same phrase."""
    return str(parse_pattern(text))


@lru_cache(maxsize=2**14)
def parse_pattern(text: str) -> Pattern:
    if len(text) > MAX_LENGTH:
        raise _error(text[:40] + "…", f"it is longer than {MAX_LENGTH} characters")
    if re.search("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", text):
        raise _error(text, "it holds a control character or broken Unicode")
    openings = _condition_openings(text)
    ends = [*(opening.start() for opening in openings), len(text)]
    elements = _parse(text, 0, ends[0])
    if not elements:
        raise _error(text, "it needs a word before its condition" if openings else "it is empty")
    _check(text, elements, "it")
    if not openings:
        return Pattern(elements)
    conditions = set(map(_condition, openings, ends[1:]))
    if sum(_count_wordings(each.context.elements) for each in conditions) > MAX_WORDINGS:
        raise _error(text, f"its conditions allow over {MAX_WORDINGS:,} wordings; use a word class")
    return Pattern(elements, tuple(sorted(conditions, key=str)))


def _condition_openings(text: str) -> list[re.Match[str]]:
    """Each `| not after` and `| not before` outside a group. Inside one, they are plain words."""
    if "|" not in text or not _CONDITION.search(text):
        return []
    openings, depth = [], 0
    for piece in _PIECE.finditer(text):
        sign = piece["sign"] or ""
        depth += (sign == "(") - sign.startswith(")")
        if sign == "|" and not depth and (opening := _CONDITION.match(text, piece.start())):
            openings.append(opening)
    return openings


def _condition(opening: re.Match[str], end: int) -> Condition:
    text = opening.string
    context = Pattern(_parse(text, opening.end(), end))
    _check(text, context.elements, f"its condition at character {opening.start() + 1}")
    if not opening["after"] and Start() in context.steps():
        raise _error(text, r"^ cannot follow a match; write \^ for the character itself")
    return Condition("after" if opening["after"] else "before", context)


def _check(text: str, elements: tuple[Element, ...], subject: str) -> None:
    if _count_wordings(elements) > MAX_WORDINGS:
        raise _error(text, f"its groups allow over {MAX_WORDINGS:,} wordings; use a word class")
    # Spelling out every wording is slow, and most patterns can have no faulty one.
    if text.count("*") > MAX_GAPS or "^" in text[1:] or not _always_has_word(elements):
        for wording in _wordings(elements):
            _check_wording(text, wording, subject)


def _parse(text: str, start: int, end: int) -> tuple[Element, ...]:
    # For the pattern itself and each open group, the alternatives so far.
    open_groups: list[list[list[Element]]] = [[[]]]
    for piece in _PIECE.finditer(text, start, end):
        sign, current = piece["sign"], open_groups[-1][-1]
        if piece["text"] == " " and not piece["tilde"]:
            continue
        if piece["text"]:
            current += _words(text, piece)
        elif piece["name"] is not None:
            if not CLASS_NAME.fullmatch(piece["name"]):
                raise _misplaced(text, piece, "needs the name of a word class after it")
            current.append(ClassName(piece["name"].upper()))
        elif piece["bad"]:
            raise _misplaced(text, piece, "needs a word or character after it")
        elif sign in "*^":
            current.append(Gap() if sign == "*" else Start())
        elif sign == "(":
            open_groups.append([[]])
            if len(open_groups) > MAX_NESTING + 1:
                raise _error(text, f"its groups nest more than {MAX_NESTING} deep")
        elif len(open_groups) == 1:
            condition = ' and begins neither "| not after" nor "| not before"' * (sign == "|")
            raise _misplaced(text, piece, f"stands outside a group{condition}")
        elif not current:
            raise _misplaced(text, piece, "ends an empty alternative")
        elif sign == "|":
            open_groups[-1].append([])
        else:
            alternatives = tuple(map(tuple, open_groups.pop()))
            open_groups[-1][-1].append(Group(alternatives, optional=sign == ")?"))
    if len(open_groups) > 1:
        raise _error(text, r"a ( is never closed; write \( for the character itself")
    return tuple(open_groups[0][0])


def _words(text: str, piece: re.Match[str]) -> list[Word]:
    literal = piece["text"]
    if "\\" in literal:
        literal = _ESCAPED.sub(_unescaped, literal)
    words = list(_literal_words(literal))
    if piece["tilde"]:
        if not words or not (literal[0] + words[0].text[0]).isalpha():
            raise _misplaced(text, piece, "needs a word straight after it")
        words[0] = Word(words[0].text, inflected=True)
    return _with_prefix(text, piece, words) if piece["prefix"] else words


@lru_cache(maxsize=2**12)
def _literal_words(literal: str) -> tuple[Word, ...]:
    return tuple(Word(token.text) for token in tokenize(literal, rules=UNSPLIT_RULES))


def _with_prefix(text: str, piece: re.Match[str], words: list[Word]) -> list[Word]:
    """`words`, with the last as a prefix. That of `self-~` takes in the hyphen."""
    hyphen = re.search(r"\S-\Z", piece["text"]) is not None and words[-1:] == [Word("-")]
    *others, last = words[: len(words) - hyphen] or [Word("-")]
    place = f"the ~ at character {piece.end()}"
    if last.inflected:
        raise _error(text, f"{place} ends a word that begins with ~; keep one of the two")
    if not last.text[0].isalpha():
        raise _error(text, rf"{place} needs a word beside it; write \~ for the character itself")
    return [*others, Word(last.text + "-" * hyphen, prefix=True)]


def _unescaped(found: re.Match[str]) -> str:
    """A bracket or digit is kept out of placeholders by word joiners, which tokenising drops."""
    return f"\u2060{found[1]}\u2060" if _MASKABLE.match(found[1]) else found[1]


def _always_has_word(elements: tuple[Element, ...]) -> bool:
    return any(
        not element.optional and all(map(_always_has_word, element.alternatives))
        if isinstance(element, Group)
        else isinstance(element, Word | ClassName)
        for element in elements
    )


def _check_wording(text: str, wording: tuple[Step, ...], subject: str) -> None:
    if not any(isinstance(step, Word | ClassName) for step in wording):
        raise _error(text, f"{subject} needs a word that is not optional")
    if Start() in wording[1:]:
        raise _error(text, r"^ can only come first; write \^ for the character itself")
    if wording.count(Gap()) > MAX_GAPS:
        raise _error(text, f"{subject} has more than {MAX_GAPS} gaps")


def _count_wordings(elements: tuple[Element, ...]) -> int:
    groups = (element for element in elements if isinstance(element, Group))
    return prod(sum(map(_count_wordings, group.alternatives)) + group.optional for group in groups)


def _wordings(elements: tuple[Element, ...]) -> list[tuple[Step, ...]]:
    heads: list[tuple[Step, ...]] = [()]
    plain: list[Step] = []
    for element in elements:
        if isinstance(element, Group):
            tails = [tail for option in element.alternatives for tail in _wordings(option)]
            tails += [()] * element.optional
            heads = [(*head, *plain, *tail) for head in heads for tail in tails]
            plain = []
        else:
            plain.append(element)
    return [(*head, *plain) for head in heads]


def _steps(elements: tuple[Element, ...]) -> Iterator[Step]:
    for element in elements:
        if isinstance(element, Group):
            for alternative in element.alternatives:
                yield from _steps(alternative)
        else:
            yield element


def _misplaced(text: str, piece: re.Match[str], fault: str) -> PatternError:
    sign = piece[0][0]
    return _error(
        text,
        f"the {sign} at character {piece.start() + 1} {fault}; "
        f"write \\{sign} for the character itself",
    )


def _error(text: str, fault: str) -> PatternError:
    return PatternError(f'cannot use the pattern "{text}": {fault}')

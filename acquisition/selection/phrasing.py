"""Whether a mined string reads as a phrase."""

from collections.abc import Sequence
from functools import lru_cache

from cuebook.acquisition.mining.alphabet import Symbol
from cuebook.corpus.text.languages import ENGLISH

# A mined pattern's symbols in order, with None for a gap.
Steps = Sequence[Symbol | None]

# English words that need something before them, and those that need something after them.
_CANNOT_OPEN = frozenset("and or of 's n't than that which".split())
_CANNOT_CLOSE = frozenset(
    "the this these those its and or but which our my their his her @OUR @THEIR each any".split()
)
_DETERMINERS = frozenset("the a an this these those".split())
_SUBJECTS = frozenset("we i @WE @AUTHORS".split())

# Legibility starts from the number of content symbols that belong to a word class: 0, 1, or more.
# Word classes hold the vocabulary of rhetoric, and other words are more often a chance find.
_BY_CLASSED_SYMBOLS = (0.2, 0.6, 1.0)
# It is multiplied by each of these that applies. Some content symbols are in a class, some not:
_PARTLY_CLASSED = 0.6
# The pattern is one symbol, which says less than a phrase:
_ONE_SYMBOL = 0.35
# It has a broad class, or a gap, either of which hides the wording:
_HAS_BROAD_CLASS, _HAS_GAP = 0.15, 0.4
# It ends on one of these words, and so reads as cut off:
_UNFINISHED = 0.5
_UNFINISHED_ENDINGS = frozenset("a an be have in can".split())


def is_phrase(anchored: bool, steps: Steps, language: str) -> bool:
    """Whether a pattern has a content symbol, and neither starts nor stops in mid-phrase."""
    symbols = [step for step in steps if step]
    first, last = symbols[0], symbols[-1]
    if not any(symbol.is_content for symbol in symbols):
        return False
    if _is_punctuation(first) or _is_punctuation(last):
        return False
    if any(_is_punctuation(symbol) and symbol.text != "," for symbol in symbols):
        return False
    if language != ENGLISH or len(symbols) == 1:
        return True
    if (first.text in _CANNOT_OPEN and not anchored) or last.text in _CANNOT_CLOSE:
        return False
    if last.text in _DETERMINERS and not symbols[-2].is_content:
        return False
    # In "paper, we" the noun is the tail of a phrase that began earlier.
    following = [symbol.text for symbol in symbols[1:3] if symbol.text != ","][:1]
    return anchored or not (first.is_content and following and following[0] in _SUBJECTS)


def legibility(steps: Steps) -> float:
    """How readily a person sees what a pattern signals, from 0 to 1."""
    symbols = [step for step in steps if step]
    content = [symbol for symbol in symbols if symbol.is_content]
    classed = sum(symbol.in_word_class for symbol in content)
    value = _BY_CLASSED_SYMBOLS[min(classed, 2)]
    if 0 < classed < len(content):
        value *= _PARTLY_CLASSED
    if len(symbols) == 1:
        value *= _ONE_SYMBOL
    if any(symbol.is_broad for symbol in content):
        value *= _HAS_BROAD_CLASS
    if not symbols[-1].is_content and symbols[-1].concept in _UNFINISHED_ENDINGS:
        value *= _UNFINISHED
    if len(symbols) < len(steps):
        value *= _HAS_GAP
    return value


def concepts(steps: Steps) -> set[str]:
    """What a pattern's content symbols stand for: each one's broad class, or else its concept."""
    return {step.broad_class or step.concept for step in steps if step and step.is_content}


@lru_cache(maxsize=2**14)
def _is_punctuation(symbol: Symbol) -> bool:
    return not any(character.isalnum() or character == "%" for character in symbol.text)

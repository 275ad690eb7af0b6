"""Whether a mined string reads as a phrase."""

from collections.abc import Sequence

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


def concepts(steps: Steps) -> set[str]:
    """What a pattern's content symbols stand for: each one's broad class, or else its concept."""
    return {step.broad_class or step.concept for step in steps if step and step.is_content}


def _is_punctuation(symbol: Symbol) -> bool:
    return not any(character.isalnum() or character == "%" for character in symbol.text)

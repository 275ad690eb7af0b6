"""Whether a mined string reads as a phrase, and how well."""

from collections.abc import Sequence

from cuebook.acquisition.mining.alphabet import Symbol
from cuebook.corpus.text.languages import ENGLISH

Steps = Sequence[Symbol | None]

# English words that lean on what comes before them, and on what follows.
_CANNOT_OPEN = frozenset("and or of 's n't than that which".split())
_CANNOT_CLOSE = frozenset(
    "the this these those its and or but which our my their his her @OUR @THEIR each any".split()
)
_DETERMINERS = frozenset("the a an this these those".split())
_LEAVES_OPEN = frozenset("a an be have in can".split())
_SUBJECTS = frozenset("we i @WE @AUTHORS".split())


def is_phrase(anchored: bool, steps: Steps, language: str) -> bool:
    """A phrase has a cue in it, and neither starts nor stops in the middle of something."""
    symbols = [step for step in steps if step]
    first, last = symbols[0], symbols[-1]
    if not any(symbol.is_cue for symbol in symbols):
        return False
    if _is_punctuation(first) or _is_punctuation(last):
        return False
    if any(_is_punctuation(symbol) and symbol.text != "," for symbol in symbols):
        return False
    if language != ENGLISH or len(symbols) == 1:
        return True
    if (first.text in _CANNOT_OPEN and not anchored) or last.text in _CANNOT_CLOSE:
        return False
    if last.text in _DETERMINERS and not symbols[-2].is_cue:
        return False
    # In "paper, we" the noun is the tail of a phrase that began earlier.
    following = [symbol.text for symbol in symbols[1:3] if symbol.text != ","][:1]
    return anchored or not (first.is_cue and following and following[0] in _SUBJECTS)


def completeness(anchored: bool, steps: Steps) -> float:
    """A factor on the score that favours, of two patterns that match alike, the fuller wording."""
    symbols = [step for step in steps if step]
    general = sum(symbol.text[0] in "~@" for symbol in symbols)
    trailing = len(symbols) - max(i for i, symbol in enumerate(symbols) if symbol.is_cue) - 1
    devices = 3 * (anchored + len(steps) - len(symbols)) + sum(s.is_broad for s in symbols)
    return 1 + 0.12 * (len(symbols) - trailing) - 0.05 * devices - 0.001 * (general + trailing)


def legibility(steps: Steps) -> float:
    """How readily a person sees what a pattern signals, from 0 to 1.

    Word classes hold the vocabulary of rhetoric, so words outside them are more often a chance
    find or a stray subject. A lone word says less than a phrase, and a gap or a broad class
    hides the wording.
    """
    symbols = [step for step in steps if step]
    cues = [symbol for symbol in symbols if symbol.is_cue]
    classed = sum(symbol.kin.startswith("@") for symbol in cues)
    value = (0.2, 0.6, 1.0)[min(classed, 2)] * (0.6 if 0 < classed < len(cues) else 1)
    if len(symbols) == 1:
        value *= 0.35
    if any(symbol.is_broad for symbol in cues):
        value *= 0.15
    if not symbols[-1].is_cue and symbols[-1].kin in _LEAVES_OPEN:
        value *= 0.5
    return value * (0.4 if len(symbols) < len(steps) else 1)


def _is_punctuation(symbol: Symbol) -> bool:
    return not any(character.isalnum() or character == "%" for character in symbol.text)

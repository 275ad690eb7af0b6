"""Whether some words make a phrase that a person would quote.

The rules for English go by function words and endings. Other languages need only a content word
and a function word, and no topic word.
"""

from cuebook.acquisition.entries.words import WordKinds
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.wordings import Words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = _words("am is are was were be been being")
ARTICLES = _words("a an the")
MODALS = _words("can could may might must should would will shall")
NEGATIONS = _words("not n't no never")
AUXILIARIES = BE | MODALS | _words("has have had do does did")
_SUBJECTS = _words("we i it there they")
_PREPOSITIONS = _words(
    "about after against as at between by during for from in into of on over through to under upon "
    "with within without"
)
_OPENS_CLAUSE = _words("that whether how why if")
_POSSESSIVES = _words("our my their his her its")
_DEMONSTRATIVES = _words("this these those")
_CANNOT_OPEN = _words(", and or but of 's n't not than that which who been being also")
_CANNOT_CLOSE = (
    ARTICLES
    | _POSSESSIVES
    | _DEMONSTRATIVES
    | _SUBJECTS
    | _words(", and or but which who each any all both some very more most also only such an other")
)


def can_open(word: str, language: str) -> bool:
    """Whether a phrase can begin with this word."""
    return word not in _CANNOT_OPEN if language == ENGLISH else word != ","


def can_close(words: Words, kinds: WordKinds) -> bool:
    """Whether a phrase can end as these words do."""
    if kinds.language != ENGLISH:
        return words[-1] != ","
    if words[-1] in AUXILIARIES:
        # "could be" and "our aim is" are whole, but "the results have" is not.
        return words[-1] in BE and not _PREPOSITIONS.intersection(words[:1])
    return words[-1] not in _CANNOT_CLOSE


def is_quotable(words: Words, kinds: WordKinds) -> bool:
    """Whether the words say what a sentence does, and do not merely name a thing."""
    content = [word for word in words if kinds.is_content(word)]
    if len(words) < 2 or not all(map(kinds.is_general, words)):
        return False
    if not can_open(words[0], kinds.language) or not can_close(words, kinds):
        return False
    if kinds.language != ENGLISH:
        return 0 < len(content) < len(words) or len(content) > 2
    if not content:
        # A hedge or a denial: "may be", "has not been", "there is no".
        return words[-1] in ("be", "been", "no") and bool((MODALS | NEGATIONS) & {*words})
    return is_clause(words, kinds) or _is_adverbial(words, kinds) or _is_signpost(words, kinds)


def is_clause(words: Words, kinds: WordKinds) -> bool:
    """Whether the words have a verb: "we argue", "was used", "suggests that", "based on"."""
    content = [i for i, word in enumerate(words) if kinds.is_content(word)]
    before = {*words[: content[-1]]} if content else set()
    if before & (AUXILIARIES | _SUBJECTS) or words[-1] in _OPENS_CLAUSE:
        return True
    last = words[content[-1]] if content else ""
    return last.endswith("ed") and words[-1] in _PREPOSITIONS and not before & ARTICLES


def _is_adverbial(words: Words, kinds: WordKinds) -> bool:
    """Such as "in conclusion", "to our knowledge" and "in agreement with"."""
    if words[0] not in _PREPOSITIONS:
        return False
    if words[0] == "in" or (_POSSESSIVES | _DEMONSTRATIVES) & {*words}:
        return words[1] not in ARTICLES or words[-1] in _PREPOSITIONS or len(words) > 3
    return len(words) > 2 and (words[-1] in _PREPOSITIONS or len(words) > 3)


def _is_signpost(words: Words, kinds: WordKinds) -> bool:
    """A phrase built on the vocabulary of rhetoric: "future work", "our approach", "the aim of"."""
    telling = [w for w in words if kinds.is_content(w) or kinds.in_word_class(w)]
    classed = [w for w in telling if kinds.in_word_class(w) and w not in kinds.topics]
    return bool(classed) and (len(telling) > 1 or words[-1] == "to")

"""Whether some words make a phrase that a person would quote.

The rules for English go by function words and endings. Other languages need only a content word
and a function word, and no topic word.
"""

from collections import Counter

from cuebook.acquisition.entries.words import WordKinds
from cuebook.corpus.text.languages import ENGLISH
from cuebook.lexicon.matching.wordings import Words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words("not n't no never")
_BE = _words("am is are was were be been being")
_MODALS = _words("can could may might must should would will shall")
AUXILIARIES = _BE | _MODALS | _words("has have had do does did")
_ARTICLES = _words("a an the")
DETERMINERS = _ARTICLES | _words("this these those our my their his her its")
_SUBJECTS = _words("we i it there they")
# The neighbours whose counts the rules ask for.
TELLING_NEIGHBOURS = DETERMINERS | _SUBJECTS
_PREPOSITIONS = _words(
    "about after against as at between by during for from in into of on over through to under upon "
    "with within without"
)
_OPENS_CLAUSE = _words("that whether how why")
_CANNOT_OPEN = _words(
    "and or but of 's n't not than that which who be been being also he she him his her them us"
)
_CANNOT_CLOSE = (DETERMINERS | _SUBJECTS) | _words(
    "and or but which who each any all both some very more most also only such other he she if "
    "one two three"
)
# What French and Italian leave of a word before an apostrophe, and the apostrophe.
_ELIDED = _words("' c d j l n qu dell nell sull dall")
# With a noun of rhetoric, these make a phrase although they are in no word class: "future work".
_QUALIFIERS = _words("future further main present current related following")
_SOLUTIONS = _words("@METHOD @MODEL")
_COUNTABLE = _SOLUTIONS | _words("@PAPER @PROBLEM @QUESTION @GOAL @ADVANTAGE @EXPERIMENT")
_ADJECTIVES = _words("@NEW @GOOD @HARD @IMPORTANT @PREVIOUS @RECENT")
# Before a noun, at least this share of words are determiners.
_MIN_DETERMINERS = 0.15
# After the conjunction "that", at least this share of words are determiners or pronouns.
_MIN_SUBJECTS = 0.25


def can_open(word: str, language: str) -> bool:
    """Whether a phrase can begin with this word."""
    return word not in _CANNOT_OPEN if language == ENGLISH else word != "'"


def can_close(words: Words, kinds: WordKinds) -> bool:
    """Whether a phrase can end as these words do."""
    if kinds.language != ENGLISH:
        return words[-1] not in _ELIDED
    if words[-1] in AUXILIARIES:
        # "could be" and "our aim is" are whole, but "the results have" and "fails and is" are not.
        before = words[-2] if len(words) > 1 else ""
        leads_up = before in AUXILIARIES | NEGATIONS | {"to"} or kinds.in_word_class(before)
        return words[-1] in _BE and leads_up
    is_adjective = kinds.concept(words[-1]) in _ADJECTIVES or words[-1] == "following"
    if is_adjective and len(words) > 2 and words[-2] in _ARTICLES and words[0] != "in":
        return False  # It stops before its noun, as "we propose a new" does.
    return words[-1] not in _CANNOT_CLOSE


def is_quotable(words: Words, kinds: WordKinds, *, set_off: bool) -> bool:
    """Whether the words say what a sentence does, and do not merely name a thing.

    They are `set_off` if they often open a sentence or follow a comma.
    """
    if len(words) < 2 or not all(map(kinds.is_general, words)):
        return False
    if not can_open(words[0], kinds.language) or not can_close(words, kinds):
        return False
    content = [i for i, word in enumerate(words) if kinds.is_content(word)]
    if kinds.language != ENGLISH:
        names_a_thing = len(words) == 2 and not (set_off or content == [0])
        return bool(content) and not names_a_thing
    if not content:
        return _is_hedge_or_denial(words)
    if all(words[i].endswith("ly") for i in content):
        return False
    first, verb = kinds.concept(words[content[0]]), words[content[0] + 1 : content[0] + 3]
    if first in ("@WORK", "@PAPER") and verb[1:] == ("to",) and verb[0] in _BE:
        return False  # It has lost "the aim of".
    if (words[0] in _BE and words[1] in ("no", "to")) or words[:2] == ("to", "be"):
        return False  # It has lost its subject, or the verb that leads up to it.
    if words[0] in _PREPOSITIONS and set_off:
        # A connective, such as "in conclusion" or "to our knowledge".
        return words[content[-1]] not in kinds.topics or len(words) > 2
    return _has_verb(words, kinds, last=content[-1]) or _is_signpost(words, kinds)


def is_relative_clause(words: Words, following: Counter[str]) -> bool:
    """Whether a last "that" is as in "a type that fits", and not as in "shows that it fits"."""
    subjects = sum(following[word] for word in DETERMINERS | _SUBJECTS)
    is_doubtful = words[-1] == "that" and words[0] not in _SUBJECTS
    return is_doubtful and subjects < _MIN_SUBJECTS * following.total()


def is_noun(preceding: Counter[str]) -> bool:
    """Whether determiners come before a word often enough to show that it is a noun."""
    determiners = sum(preceding[word] for word in DETERMINERS)
    return determiners > 0 and determiners >= _MIN_DETERMINERS * preceding.total()


def with_determiner(words: Words, preceding: Counter[str], kinds: WordKinds) -> Words:
    """Completes a phrase that opens with a singular noun and its verb: "problem is that"."""
    first, second = words[:2]
    if kinds.language != ENGLISH or not kinds.is_content(first) or first.endswith("s"):
        return words
    is_countable = kinds.concept(first) in _COUNTABLE
    is_verb = second in AUXILIARIES or (kinds.in_word_class(second) and second.endswith("s"))
    if not is_verb or not (is_countable or is_noun(preceding)):
        return words
    return (max(("the", "this", "our"), key=preceding.__getitem__), *words)


def is_connective(words: Words) -> bool:
    """Whether a quotable phrase is whole and opens with a preposition: "in conclusion"."""
    return words[0] in _PREPOSITIONS and words[-1] not in _PREPOSITIONS | _OPENS_CLAUSE


def is_frame(words: Words) -> bool:
    """Whether a quotable phrase frames its sentence: "we believe", "it follows that", "in sum"."""
    return words[0] in _SUBJECTS | _PREPOSITIONS or words[-1] in _OPENS_CLAUSE


def is_bare_participle(words: Words) -> bool:
    """Whether a quotable phrase has a participle and no auxiliary: "used in", "the method used"."""
    has_participle = any(word.endswith("ed") for word in words[-2:])
    return has_participle and AUXILIARIES.isdisjoint(words) and not is_frame(words)


def _is_hedge_or_denial(words: Words) -> bool:
    """Such as "may be", "has not been" and "there is no"."""
    if words[-1] == "no":
        return words[0] == "there"
    telling = _words("may might could") | NEGATIONS
    plain = (AUXILIARIES | telling).issuperset(words)
    return plain and words[-1] in _BE and not telling.isdisjoint(words)


def _has_verb(words: Words, kinds: WordKinds, *, last: int) -> bool:
    """Such as "we argue", "was used", "suggests that" and "based on". `last` is a content word."""
    if not (AUXILIARIES | _SUBJECTS).isdisjoint(words[:last]):
        return True
    if words[-2] in _BE and words[-1] in ("that", "to"):
        return True
    is_nominal = (last > 0 and words[last - 1] in DETERMINERS) or words[last] in kinds.topics
    if words[-1] in _OPENS_CLAUSE:
        return not is_nominal
    is_participle = last <= 1 and not is_nominal and words[last].endswith("ed")
    return is_participle and words[-1] in _PREPOSITIONS - {"by"}


def _is_signpost(words: Words, kinds: WordKinds) -> bool:
    """A phrase in the vocabulary of rhetoric: "future work", "our approach", "plays a key role"."""
    if words[0] in _PREPOSITIONS and words[-1] not in _PREPOSITIONS:
        return False
    if (words[0] in DETERMINERS and words[-1].endswith("ed")) or words[1:] == ("using",):
        return False
    classed = [word for word in words if kinds.in_word_class(word)]
    if words[0] in ("our", "my") and words[-1] in _PREPOSITIONS:
        return False
    names_a_solution = kinds.concept(words[-1]) in _SOLUTIONS and not kinds.is_signal(words[0])
    if names_a_solution and words[0] not in ("our", "my") and "new" not in words:
        return False  # Such as "the resulting model".
    if not any(map(kinds.is_content, classed)):
        return False
    if len(words) == 3 and all(map(kinds.is_content, words)) and len(classed) < 3:
        return False  # It is a term, such as "key frame model".
    if len(classed) > 1 or not _QUALIFIERS.isdisjoint(words):
        return True
    is_long = sum(map(kinds.is_content, words)) > 1 and len(words) > 3
    return classed[0] not in kinds.topics and is_long

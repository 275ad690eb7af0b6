"""The gist of a wording: what is left when tense, spelling and light words are taken away.

A word counts unless a list says that it does not. So a negation, an antonym or a verb that only
looks alike changes the gist without having to be foreseen.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from cuebook.corpus.text.inflection import lemma
from cuebook.corpus.text.languages import ENGLISH, stemmer, stop_words
from cuebook.corpus.text.tokens import tokenize
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.variants.spelling import (
    negative_prefixes,
    real_words,
    variant_lists,
    without_accents,
)

GAP = "*"
_PUNCTUATION = frozenset(",;:.!¡\"'()[]-…*")
_BRITISH = (
    (re.compile(r"(?<=\w{3})([iy])s(e|ation|er)\Z"), r"\1z\2"),
    (re.compile(r"(?<=\w{3})our(al|able|ably|ite|hood)?\Z"), r"or\1"),
    (re.compile(r"(?<=\w{2}[bt])re\Z"), "er"),
    (re.compile(r"(?<=\w{3})ogue\Z"), "og"),
    (re.compile(r"(?<=dg)ement\Z"), "ment"),
    (re.compile(r"(?<=[fc]en)ce\Z"), "se"),
    (re.compile(r"(?<=\w)ae(?=\w{3})"), "e"),
)
_ARTICLES = frozenset(("a", "an", "the"))
_DEGREES = ("er", "est", "worse", "worst", "more", "most", "less", "least")
# In tokens, as in "the present authors ' current".
_LONGEST_OWNER = 5

Voice = Literal["active", "passive", "open"]


class Gist(NamedTuple):
    """A wording without its tense, spelling and function words.

    `terms` are the words that count, in order. The `movable` ones could stand elsewhere.

    `part` is known only for a term that stands alone, as in "the use" and "use the".
    """

    terms: tuple[str, ...]
    movable: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    voice: Voice = "open"
    time: Literal["done", "to come", ""] = ""
    part: Literal["noun", "verb", ""] = ""


class _Term(NamedTuple):
    """`inflected` is None where the pattern allows any form."""

    base: str
    sense: str
    inflected: bool | None


@dataclass(frozen=True)
class _English:
    light: frozenset[str]
    auxiliaries: frozenset[str]
    modals: frozenset[str]
    prepositions: frozenset[str]
    movable: frozenset[str]
    writings: frozenset[str]
    qualifiers: frozenset[str]
    own_by_default: frozenset[str]


def gist(words: Sequence[str], language: str) -> Gist:
    """Reduce a wording to its gist.

    `words` are tokens, `~words` and gaps.
    """
    if language == ENGLISH:
        return _english_gist(
            _reworded(_without_best_of([term for word in words for term in _terms(word)]))
        )
    light, _ = _lists(language)
    bare = [word.removeprefix("~") or word for word in words]
    kept = [word for word in bare if word not in _PUNCTUATION] or bare
    kept = [word for word in kept if word not in light] or kept
    return Gist(tuple(_foreign_sense(word, language) for word in kept))


def sense(word: str, language: str) -> str:
    """What a word shares with its inflections, spellings and near-synonyms."""
    if language == ENGLISH:
        return " ".join(term.sense for term in _terms(word))
    return _foreign_sense(word.removeprefix("~"), language)


@lru_cache(maxsize=2**16)
def _foreign_sense(word: str, language: str) -> str:
    word = _lists(language)[1].get(word, word)
    # In a short word, one letter or accent is often all that parts two meanings.
    return word if len(word) < 5 else without_accents(stemmer(language)(word))


@cache
def _lists(language: str) -> tuple[frozenset[str], dict[str, str]]:
    """The light words, and for each near-synonym the word that stands for it."""
    lists = variant_lists().get(language, {})
    lines = map(str.split, lists.get("synonyms", "").casefold().splitlines())
    synonyms = {word: line[0] for line in lines for word in line}
    return frozenset(lists.get("light", "").casefold().split()), synonyms


@cache
def _english() -> _English:
    lists = variant_lists()[ENGLISH]
    names = (field.replace("_", "-") for field in _English.__annotations__)
    return _English(*(frozenset(lists[name].split()) for name in names))


@lru_cache(maxsize=2**17)
def _terms(word: str) -> tuple[_Term, ...]:
    any_form = len(word) > 1 and word.startswith("~")
    word = word[any_form:]
    prefix, _, rest = word.partition("-")
    if prefix and rest and not word[-1].isdigit():
        joins = prefix in negative_prefixes() or prefix in ("re", "pre", "co", "sub", "multi")
        return _terms(prefix + rest) if joins else _terms(prefix) + _terms(rest)
    synonyms = _lists(ENGLISH)[1]
    base = word
    if word not in synonyms and word.isalpha() and not word.endswith(_DEGREES):
        base = lemma(without_accents(word), real_words(ENGLISH))
    participle = base != word and not word.endswith(("s", "ing"))
    for british, american in _BRITISH:
        base = british.sub(american, base)
    return (_Term(base, synonyms.get(base, base), None if any_form else participle),)


@cache
def _rewordings() -> dict[str, list[tuple[list[str], list[_Term]]]]:
    """By first word, the longest first."""
    table: dict[str, list[tuple[list[str], list[_Term]]]] = {}
    for rule in re.split(r"[;\n]", variant_lists()[ENGLISH]["rewordings"].strip()):
        old, new = rule.split("=")
        meant = [term for token in tokenize(new) for term in _terms(token.text)]
        for wording in parse_pattern(old).wordings():
            bases = [term.base for word in wording for term in _terms(str(word))]
            table.setdefault(bases[0], []).append((bases, meant))
    return {word: sorted(rules, key=lambda rule: -len(rule[0])) for word, rules in table.items()}


def _without_best_of(terms: list[_Term]) -> list[_Term]:
    """Reads "to the best of X's knowledge" as "to X's knowledge", whoever X is."""
    bases = [term.base for term in terms]
    for at in range(len(terms)):
        owner_ends = at + 2 + _LONGEST_OWNER
        if bases[at : at + 2] == ["best", "of"] and "knowledge" in bases[at + 3 : owner_ends + 1]:
            return terms[: at - (bases[at - 1 : at] == ["the"])] + terms[at + 2 :]
    return terms


def _reworded(terms: list[_Term]) -> list[_Term]:
    table, result, at = _rewordings(), list[_Term](), 0
    while at < len(terms):
        for old, new in table.get(terms[at].base, ()):
            if [term.base for term in terms[at : at + len(old)]] == old:
                result += new
                at += len(old)
                break
        else:
            result.append(terms[at])
            at += 1
    return result or terms


def _english_gist(terms: list[_Term]) -> Gist:
    lists = _english()
    senses = _senses_in_context(terms)
    kept: list[str] = []
    movable, prepositions, helpers = set[str](), set[str](), list[str]()
    voice: Voice = "active"
    adverbial = 0  # How many more words may belong to a phrase such as "in this paper".
    for i, (word, term) in enumerate(zip(senses, terms, strict=True)):
        following = terms[i + 1] if i + 1 < len(terms) else None
        if word in lists.prepositions:
            if word == "to" and following and following.base == "be":
                helpers.append("will")
            elif not (word == "as" and following and following.inflected):
                prepositions.add(word)
            opens = word == "in" or senses[i : i + 2] in (["to", "our"], ["for", "example"])
            adverbial = 3 * opens
        elif word in lists.auxiliaries or (word in lists.modals and kept[-1:] == ["we"]):
            helpers.append(word)
            adverbial = 0
        elif not word or word in lists.light or word == GAP:
            adverbial *= word not in _PUNCTUATION
        else:
            adverbial *= word not in ("we", "they", "there", "not")
            word = "may" if word in lists.modals else word
            if adverbial or word in lists.movable or word.endswith("ly"):
                movable.add(word)
                closes = word in ("paper", "knowledge", "example")
                adverbial = 0 if closes else max(adverbial - 1, 0)
            elif term.inflected is not False and voice != "passive":
                if helpers[-1:] == ["be"]:
                    voice = "passive" if term.inflected else "open"
                elif not helpers and movable.issuperset(kept):
                    voice = "open"
            kept.append(word)

    if stop_words(ENGLISH).issuperset(kept) and lists.movable.isdisjoint(kept):
        return _gist_of_function_words(senses)
    time: Literal["done", "to come", ""] = ""
    if voice == "passive" and "we" not in kept:
        to_come = not {"will", "shall", "wo", "'ll"}.isdisjoint(helpers)
        time = "to come" if to_come else "done" if "have" in helpers else ""
    found = Gist(tuple(kept), frozenset(movable), frozenset(prepositions), voice, time)
    if len(kept) > 1 or kept[0] not in senses:
        return found
    # Beside a single term a preposition is half the phrase: "in time" is not "times in".
    at = senses.index(kept[0])
    sides = (f"{word} _" if word in senses[:at] else f"_ {word}" for word in prepositions)
    found = found._replace(prepositions=frozenset(sides))
    if at and senses[at - 1] in _ARTICLES:
        return found._replace(part="noun")
    if terms[at].inflected or not _ARTICLES.isdisjoint(senses[at + 1 : at + 2]):
        return found._replace(part="verb")
    return found


def _gist_of_function_words(senses: list[str]) -> Gist:
    """In "we have" or "this is" the light words are all that there is, so they count."""
    full = {"'ve": "have", "'re": "be", "'m": "be", "'ll": "will", "wo": "will", "ca": "can"}
    words = [full.get(word, word) for word in senses if word == GAP or word not in _PUNCTUATION]
    words = [
        word
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word and (word, following) != ("have", "be")
    ]
    bare = [word for word in words if word not in _ARTICLES]
    return Gist(tuple(bare if len(bare) > 1 else words or senses))


def _senses_in_context(terms: list[_Term]) -> list[str]:
    """Reads "this study", "our article" and "the present work" alike, but not "we study"."""
    lists = _english()
    senses = [term.sense for term in terms]
    for i in range(1, len(terms)):
        before, base = senses[i - 1], terms[i].base
        if base in lists.writings or base in ("section", "chapter", "thesis"):
            opening = terms[i - 2].base if i > 1 else "the"
            own = before in ("this", "our") or (before, senses[i]) == ("the", "paper")
            current = terms[i - 1].base in ("present", "current")
            if current and opening in ("the", "this", "our", "in"):
                own = True
                if i > 1 and opening == "our":
                    senses[i - 2] = ""
            if own:
                senses[i - 1] = "our"
            elif before in ("that", "those") and terms[i].inflected is not True:
                senses[i - 1] = "their" if i == 1 or opening in lists.prepositions else before
            if base in lists.writings and (own or senses[i - 1] in lists.qualifiers):
                senses[i] = "paper"
        elif base == "first" and before in (*_ARTICLES, "our", "their"):
            senses[i] = "1st"
        elif before == "our" and senses[i] in lists.own_by_default:
            senses[i - 1] = ""
    return ["paper" if word == "article" else word for word in senses]

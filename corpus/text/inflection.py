"""English inflection: the forms of a word, and the words that a form may come from.

A stemmer would miss `shown` and `was`, and would join `position` with `positive`.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

_SHORT_ENDING = re.compile(r"(?:^|[^aeiou]|qu)[aeiou][^aeiouwxy]\Z")
_SYLLABLE = re.compile(r"[aeiou]+|(?<=[^aeiou])y")
_PARTICIPLE = re.compile(r"[aeiouy].*(ed|ing)\Z")
# Endings that, cut from -ed or -ing, have most likely lost an e.
_LOST_E = re.compile(
    r"([cuvz]|[^s]s|[^n]g|[ae]ng|[^aeiouwrl]l|(?:[^aeo]a|[^aeo]u)t|[^aeiou][aiou][dkmr]|"
    r"[^aeiou]i[bnl]|quir|uid|creat)\Z"
)


@dataclass(frozen=True)
class _Exceptions:
    forms: dict[str, frozenset[str]]
    lemmas: dict[str, list[str]]
    invariable: frozenset[str]


@cache
def _exceptions() -> _Exceptions:
    source = files("cuebook.data") / "words" / "inflections.toml"
    lists = tomllib.loads(source.read_text(encoding="utf-8"))
    known: defaultdict[str, set[str]] = defaultdict(set)
    for kind in ("verbs", "complete", "extra"):
        for word, *listed in map(str.split, lists[kind].split(";")):
            known[word] |= {word, *listed}
            if kind == "verbs":
                known[word] |= _s_forms(word) | _suffixed(word, "ing")
            elif kind == "extra":
                known[word] |= _regular(word)
    for word in lists["adjectives"].split():
        known[word] = known[word] or _regular(word)
        known[word] |= _suffixed(word, "er") | _suffixed(word, "est")
        known[word].discard("news")
    lemmas = defaultdict(list)
    for word, listed_forms in known.items():
        for form in listed_forms - {word}:
            lemmas[form].append(word)
    frozen = {word: frozenset(listed_forms) for word, listed_forms in known.items()}
    return _Exceptions(frozen, dict(lemmas), frozenset(lists["invariable"].split()))


def forms(word: str) -> frozenset[str]:
    """Every form of the lemma `word`. Some may be no English, which does no harm."""
    exceptions = _exceptions()
    if word in exceptions.forms:
        return exceptions.forms[word]
    if word in exceptions.invariable or len(word) < 3 or not _SYLLABLE.search(word):
        return frozenset({word})
    return frozenset(_regular(word) - exceptions.invariable)


@lru_cache(maxsize=2**17)
def bases(word: str) -> tuple[str, ...]:
    """The other words of which `word` may be a form, the likeliest first."""
    exceptions = _exceptions()
    guesses = []
    if word.endswith("s"):
        guesses = [word[:-1], word[:-2], word[:-3] + "y", word[:-3]]
        if word.endswith(("ies", "sses", "xes", "shes", "ches")):
            guesses = [word[:-3] + "y", word[:-2], word[:-1]]
    elif word.endswith(("ed", "ing")) and _PARTICIPLE.search(word):
        stem = word[:-2] if word.endswith("ed") else word[:-3]
        short = _SHORT_ENDING.search(stem) and len(_SYLLABLE.findall(stem)) == 1
        guesses = [stem + "e", stem] if short or _LOST_E.search(stem) else [stem, stem + "e"]
        if stem.endswith("i"):
            guesses.insert(0, stem[:-1] + "y")
        guesses.append(stem[:-1] + "ie")
        if stem[-2:-1] == stem[-1:]:
            own_double = stem[-1] in "sfzd" or (stem[-1] == "l" and len(stem) < 6)
            guesses.insert(2 if own_double else 0, stem[:-1])
    found = exceptions.lemmas.get(word, [])
    if word not in exceptions.forms:
        found = found + [guess for guess in guesses if guess != word and word in forms(guess)]
    return tuple(dict.fromkeys(found))


def lemma(word: str, attested: Container[str] = ()) -> str:
    """The likeliest lemma of `word`: one of the `attested` words, if any will do."""
    options = bases(word)
    if not options or word in _exceptions().forms:
        return word
    if known := [base for base in options if base in attested]:
        return known[0]
    return word if word.endswith(("us", "is", "eed")) and len(word) > 3 else options[0]


def _regular(word: str) -> set[str]:
    return {word} | _s_forms(word) | _suffixed(word, "ed") | _suffixed(word, "ing")


def _ends_in_consonant_y(word: str) -> bool:
    return len(word) > 1 and word[-1] == "y" and word[-2] not in "aeiou"


def _s_forms(word: str) -> set[str]:
    if _ends_in_consonant_y(word):
        return {word[:-1] + "ies"}
    if word.endswith(("s", "x", "z", "sh")):
        return {word + "es"}
    return {word + "s", word + "es"} if word.endswith(("o", "ch")) else {word + "s"}


def _suffixed(word: str, suffix: str) -> set[str]:
    """`word` with a suffix that begins with a vowel, by the spelling rules."""
    if word.endswith("e"):
        if suffix == "ing" and word.endswith("ie"):
            return {word[:-2] + "ying"}
        keeps_e = suffix == "ing" and word.endswith(("ee", "oe", "ye"))
        return {word + suffix if keeps_e else word[:-1] + suffix}
    if suffix != "ing" and _ends_in_consonant_y(word):
        return {word[:-1] + "i" + suffix}
    # The ending is at most four letters, and ^ does not match further in.
    if _SHORT_ENDING.search(word, len(word) - 4):
        doubled = word + word[-1] + suffix
        # In longer words doubling depends on stress and on the side of the Atlantic.
        return {doubled} if len(_SYLLABLE.findall(word)) == 1 else {doubled, word + suffix}
    return {word + suffix}

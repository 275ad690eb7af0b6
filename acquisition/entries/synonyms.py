"""The general vocabulary of argument, in sets of words that make one signal."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from cuebook.corpus.text.inflection import forms


@cache
def signal_words(language: str) -> Mapping[str, str]:
    """Each form of each word, with the first word of its set. Only English has any."""
    source = files("cuebook.data") / "words" / "signals.toml"
    listed = tomllib.loads(source.read_text(encoding="utf-8")).get(language, "")
    sets = [line.split() for line in listed.splitlines()]
    inflected = {form: words[0] for words in sets for word in words for form in forms(word)}
    # "Findings" is listed itself, and so is no form of "find".
    return inflected | {word: words[0] for words in sets for word in words}

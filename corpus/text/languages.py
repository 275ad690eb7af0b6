"""What a language code selects: a stemmer and stop words."""

import gzip
import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import Stemmer

from cuebook.corpus.errors import InputError

ENGLISH = "en"
_SNOWBALL = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish",
    "fr": "french", "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
NAMES = _SNOWBALL | {
    "ja": "japanese", "km": "khmer", "ko": "korean", "lo": "lao", "my": "burmese", "th": "thai",
    "zh": "chinese", "bg": "bulgarian", "bn": "bengali", "cs": "czech", "fa": "persian",
    "he": "hebrew", "hr": "croatian", "pl": "polish", "sk": "slovak", "sl": "slovene",
    "uk": "ukrainian", "ur": "urdu", "vi": "vietnamese",
}  # fmt: skip
# ISO 639-2 codes, which would otherwise pass for other languages.
_THREE_LETTERS = {
    "ara": "ar", "baq": "eu", "cat": "ca", "dan": "da", "deu": "de", "dut": "nl", "ell": "el",
    "eng": "en", "est": "et", "eus": "eu", "fin": "fi", "fra": "fr", "fre": "fr", "ger": "de",
    "gle": "ga", "gre": "el", "hin": "hi", "hun": "hu", "arm": "hy", "hye": "hy", "ind": "id",
    "ita": "it", "lit": "lt", "nep": "ne", "nld": "nl", "nob": "nb", "nor": "no", "por": "pt",
    "ron": "ro", "rum": "ro", "rus": "ru", "spa": "es", "srp": "sr", "swe": "sv", "tam": "ta",
    "tur": "tr", "yid": "yi", "zho": "zh", "chi": "zh", "cmn": "zh", "jpn": "ja", "tha": "th",
    "lao": "lo", "khm": "km", "mya": "my", "bur": "my", "kor": "ko",
}  # fmt: skip


def check_language(code: str) -> str:
    """The bare lower-case code for `de`, `de-AT` or `German`."""
    named = {name: short for short, name in NAMES.items()}.get(code.strip().lower())
    found = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", code.strip().lower())
    if named:
        return named
    if not found:
        raise InputError(f"{code!r} is no language code; use an ISO 639 code such as en, de or ru")
    return _THREE_LETTERS.get(found[1], found[1])


def has_stemmer(language: str) -> bool:
    return language in _SNOWBALL


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """The language's Snowball stemmer. Without one, every word is its own stem."""
    if not has_stemmer(language):
        return str
    stem: Callable[[str], str] = Stemmer.Stemmer(_SNOWBALL[language], 0).stemWord
    return stem


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's function words, or none where no list ships."""
    source = files("cuebook.data") / "words" / "stop-words.toml"
    return frozenset(tomllib.loads(source.read_text(encoding="utf-8")).get(language, "").split())


@cache
def english_words() -> frozenset[str]:
    """A general dictionary, in lower case."""
    return frozenset(_sorted_english_words())


def is_english_word(word: str) -> bool:
    """Whether it is in `english_words`. For a few look-ups, this saves building the set."""
    words = _sorted_english_words()
    place = bisect_left(words, word)
    return words[place : place + 1] == [word]


@cache
def _sorted_english_words() -> list[str]:
    packed = (files("cuebook.data") / "words" / "english.txt.gz").read_bytes()
    return gzip.decompress(packed).decode().split()

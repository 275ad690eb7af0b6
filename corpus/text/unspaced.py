"""Scripts that put no spaces between words: Chinese, Japanese, Thai, Lao, Khmer, Burmese and kin.

Their tokens are characters, each with the vowel signs and marks that cannot stand without it. A
dictionary segmenter would cut a phrase differently from one context, and one release, to the next,
and a snapshot must match the same text for good.
"""

import re
from collections.abc import Iterable

from cuebook.corpus.lazy import lazy_regex

LANGUAGES = frozenset("zh yue wuu lzh ja th lo km my shn".split())

HAN = "\u3005-\u3007\u303b\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
HIRAGANA = "\u3041-\u3096\u309d-\u309f"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9d"
THAI_AND_LAO = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u0edc-\u0edf"
_OTHERS = (
    "\u1000-\u103f\u1050-\u108f"  # Burmese
    "\u1780-\u17d3\u17d7"  # Khmer
    "\u1950-\u19c9\u1a20-\u1a7c\uaa80-\uaadd"  # Tai scripts
    "\u1b00-\u1b4c\ua980-\ua9c0"  # Balinese and Javanese
    "\u3105-\u312f\ua000-\ua48c"  # Bopomofo and Yi
)
LETTERS = HAN + HIRAGANA + KATAKANA + THAI_AND_LAO + _OTHERS

_LETTER = lazy_regex(f"[{LETTERS}]")
_HANGUL = lazy_regex("[\u1100-\u11ff\uac00-\ud7a3]")
# Applied to one word, in which whatever is no letter, digit or joining punctuation is a mark.
_PIECE = lazy_regex(
    rf"""[เ-ไເ-ໄ]? [{LETTERS}]
        (?: [\u1039\u17d2]\w          # a stacked consonant
          | \w\u1037?\u103a           # a Burmese final consonant
          | [^\w.,'\u2010\u2011-]
          | [ะาำๅະາຳゃゅょァィゥェォャュョーｧ-ｮｰﾞﾟ] )*
    | [\u2010\u2011-] | [^{LETTERS}]+ (?<![\u2010\u2011-]) """,
    re.VERBOSE,
)
_WIDE = LETTERS + "\u2026\u3001-\u3003\u3008-\u3011\uff01-\uff0f\uff1a-\uff1f"
_SPACE = lazy_regex(f"(?<=[{_WIDE}]) (?=[{_WIDE}])")


def has_unspaced(text: str) -> bool:
    """Whether `text` has a letter of an unspaced script."""
    return not text.isascii() and _LETTER.search(text) is not None


def pieces(word: str) -> list[str]:
    """A run of letters and digits as tokens: `用bert做` is `用`, `bert` and `做`.

    Korean has spaces, so a word with Hangul stays whole even if it has Chinese characters too.
    """
    return _PIECE.findall(word) if has_unspaced(word) and not _HANGUL.search(word) else [word]


def joined(tokens: Iterable[str]) -> str:
    """Tokens or parts of a pattern with spaces between them, except between unspaced letters."""
    tokens = list(tokens)
    if (text := " ".join(tokens)).isascii():
        return text
    text = last = ""
    for token in tokens:
        touch = _LETTER.match(last) and _LETTER.match(token)
        text += (
            token if not last or (touch and pieces(last + token) == [last, token]) else f" {token}"
        )
        last = token
    return _composed(text)


def closed_up(text: str) -> str:
    """Tokens that were joined by spaces, without the spaces that their script does not write."""
    if not has_unspaced(text) or _HANGUL.search(text):
        return text
    return _composed(_SPACE.sub("", text))


def _composed(text: str) -> str:
    """With the Thai and Lao vowel AM as it is typed. Unicode normalisation takes it apart."""
    return text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")

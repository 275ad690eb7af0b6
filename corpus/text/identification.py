"""Noticing that a text is plainly not in the language that it is read as."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from cuebook.corpus.documents import Document
from cuebook.corpus.lazy import lazy_regex
from cuebook.corpus.text.languages import ENGLISH, NAMES, stop_words
from cuebook.corpus.text.unspaced import LETTERS

# So many sentences, spread over the documents, are judged in passages of so many bytes.
_SAMPLE, _PASSAGE, _LONGEST_SENTENCE = 300, 300, 400
# Less than this many bytes of letters is too little to be sure of.
_LEAST_TEXT = 100
# The share of passages that must be in one other language.
_PLAINLY = 2 / 3
_WORD = lazy_regex(rf"[{LETTERS}]|[^\W\d_{LETTERS}]+")
# Text with this share of a language's function words is in it. Short ones are in many languages.
TELLING_SHARE, _SHORTEST_TELLING = 0.12, 3
# Languages that are too alike for a difference between them to be plain. The first names the rest.
_ALIKE = (
    ("zh", "yue", "wuu", "lzh"), ("en", "pcm"), ("ar", "ary", "arz"), ("he", "hbo"), ("el", "grc"),
    ("no", "nb", "nn"), ("id", "ms"), ("hr", "bs", "sr"),
)  # fmt: skip
_NO_LANGUAGE = "zxx"


def other_language(documents: Sequence[Document], language: str) -> str | None:
    """The code of the language that the documents are plainly in, if that is not `language`."""
    texts = [sentence.text for document in documents for sentence in document.sentences]
    sample = texts[:: len(texts) // _SAMPLE + 1]
    return _other_language(tuple(text[:_LONGEST_SENTENCE] for text in sample), language)


def language_caveats(documents: Sequence[Document], language: str) -> tuple[str, ...]:
    """A sentence that says what to give, if a corpus's text is plainly in another language."""
    if not (other := other_language(documents, language)):
        return ()
    return (
        f"the text does not look like {language_name(language)} but like {language_name(other)}; "
        f"import it under a new name with --language {other}",
    )


@cache
def telling_words(language: str) -> frozenset[str]:
    """The function words that tell the language from others."""
    return frozenset(word for word in stop_words(language) if len(word) >= _SHORTEST_TELLING)


def language_name(code: str) -> str:
    """Such as "German", or "the language 'sw'" for one whose name is not listed."""
    return NAMES[code].capitalize() if code in NAMES else f"the language {code!r}"


@lru_cache(maxsize=8)
def _other_language(sample: tuple[str, ...], language: str) -> str | None:
    passages = _passages(sample)
    if not passages or (language == ENGLISH and _is_english(passages)):
        return None
    # Its model takes most of a second to load, which English text is spared.
    import py3langid

    own = _family(language)
    rankings = [py3langid.rank(passage) for passage in passages]
    if own not in {_family(code) for code, _ in rankings[0]}:
        return None  # It would take a language that it does not know for a relative.
    [(commonest, votes)] = Counter(_family(ranking[0][0]) for ranking in rankings).most_common(1)
    is_plain = votes >= _PLAINLY * len(passages) and commonest not in (own, _NO_LANGUAGE)
    # Lists of names, codes and formulas are taken for one rare language or another.
    return commonest if is_plain and (commonest in NAMES or len(passages) > 2) else None


def _passages(sample: Sequence[str]) -> list[str]:
    passages, current, size = [], "", 0
    for text in sample:
        current += text.lower().encode(errors="ignore").decode() + " "
        size += len("".join(_WORD.findall(text)).encode())
        if size >= _PASSAGE:
            passages.append(current)
            current, size = "", 0
    return passages + [current] * (size >= _LEAST_TEXT)


def _is_english(passages: Sequence[str]) -> bool:
    words = _WORD.findall(" ".join(passages))
    return sum(map(telling_words(ENGLISH).__contains__, words)) >= TELLING_SHARE * len(words)


@cache
def _family(code: str) -> str:
    return next((alike[0] for alike in _ALIKE if code in alike), code)

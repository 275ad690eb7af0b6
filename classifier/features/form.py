"""The shape of a sentence: its length, its placeholders and its grammar."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from cuebook.classifier.features.matrix import Column, bands
from cuebook.corpus.documents import Document
from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.placeholders import CREF, EQN, NUM, REF
from cuebook.corpus.text.tokens import Tokens, is_number

_ENGLISH_GRAMMAR = {
    "past": "was were had did",
    "present": "is are am does do",
    "perfect": "has have been",
    "future": "will shall",
    "possibility": "can may might could",
    "obligation": "should must",
    "conditional": "if would unless",
    "negation": "not n't no never neither nor",
    "comparison": "than more less",
}


# The features that ask whether a sentence has a word of some kind, and the words of each kind.
_FORM_WORDS = {
    "form:citation": REF,
    "form:cross-reference": CREF,
    "form:formula": EQN,
    "form:number": NUM,
    **{f"form:{sign}": sign for sign in '%(":;='},
}
_GRAMMAR_WORDS = {f"grammar:{name}": words for name, words in _ENGLISH_GRAMMAR.items()}
_PARTICIPLE = "grammar:-ed form"
_KINDS = (*_FORM_WORDS, *_GRAMMAR_WORDS, _PARTICIPLE)
_BITS = {name: 1 << place for place, name in enumerate(_KINDS)}
_WORD_BITS = {
    word: _BITS[name]
    for name, words in (_FORM_WORDS | _GRAMMAR_WORDS).items()
    for word in words.split()
}


def wording_columns(
    documents: Sequence[Document], tokens: Tokens, language: str
) -> Iterator[Column]:
    by_word = np.fromiter(map(_kind_bit, tokens.vocabulary), np.int32)
    kinds, filled = np.zeros(len(tokens), np.int32), tokens.lengths > 0
    kinds[filled] = np.bitwise_or.reduceat(by_word.take(tokens.ids), tokens.bounds[:-1][filled])

    yield from bands("length:tokens", tokens.lengths, (0, 6, 11, 16, 21, 31, 46))
    yield "length:log", np.log1p(tokens.lengths) - 3
    yield from ((name, (kinds & _BITS[name]) > 0) for name in _FORM_WORDS)
    texts = [s.text.strip() for document in documents for s in document.sentences]
    yield "form:lower-case start", np.array([text[:1].islower() for text in texts], bool)
    last = np.array([text[-1:] for text in texts], object)
    for name, sign in (("full stop", "."), ("colon", ":"), ("question mark", "?")):
        yield f"form:ends in {name}", last == sign
    if language == ENGLISH:
        yield from ((name, (kinds & _BITS[name]) > 0) for name in (*_GRAMMAR_WORDS, _PARTICIPLE))


@lru_cache(maxsize=2**15)
def _kind_bit(word: str) -> int:
    """The bit of the word's kind, or 0. No word is of two kinds."""
    if len(word) > 4 and word.endswith("ed"):
        return _BITS[_PARTICIPLE]
    return _WORD_BITS.get(NUM if is_number(word) else word, 0)

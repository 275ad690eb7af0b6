"""The shape of a sentence: its length, its placeholders and its grammar."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cuebook.classifier.features.matrix import Column, bands
from cuebook.corpus.arrays import Bools
from cuebook.corpus.documents import Document
from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.placeholders import CREF, EQN, REF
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


def wording_columns(
    documents: Sequence[Document], tokens: Tokens, language: str
) -> Iterator[Column]:
    def with_word(test: Callable[[str], bool]) -> Bools:
        passes = np.array([test(word) for word in tokens.vocabulary], bool)
        return np.bincount(tokens.sentence_of[passes[tokens.ids]], minlength=len(tokens)) > 0

    yield from bands("length:tokens", tokens.lengths, (0, 6, 11, 16, 21, 31, 46))
    yield "length:log", np.log1p(tokens.lengths) - 3
    for name, word in (("citation", REF), ("cross-reference", CREF), ("formula", EQN)):
        yield f"form:{name}", with_word(word.__eq__)
    yield "form:number", with_word(is_number)
    for sign in '%(":;=':
        yield f"form:{sign}", with_word(sign.__eq__)
    texts = [s.text.strip() for document in documents for s in document.sentences]
    yield "form:lower-case start", np.array([text[:1].islower() for text in texts], bool)
    for name, sign in (("full stop", "."), ("colon", ":"), ("question mark", "?")):
        yield f"form:ends in {name}", np.array([text.endswith(sign) for text in texts], bool)
    if language == ENGLISH:
        for name, words in _ENGLISH_GRAMMAR.items():
            yield f"grammar:{name}", with_word(frozenset(words.split()).__contains__)
        yield "grammar:-ed form", with_word(lambda word: len(word) > 4 and word.endswith("ed"))

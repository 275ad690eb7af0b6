"""Where runs of tokens stand in the text of their sentences, for many runs at once."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cuebook.corpus.arrays import Bools, Ints, distinct, offsets
from cuebook.corpus.documents import Sentence
from cuebook.corpus.text.placeholders import FILLER, PLACEHOLDERS
from cuebook.corpus.text.tokens import Token, Tokens, prepared_texts, tokenize
from cuebook.corpus.text.unspaced import has_unspaced

_IS_SPACE = np.array([chr(code).isspace() for code in range(128)])
# A masked span counts as one character. Filler on its own is too wide for any sentence.
_WIDTHS = dict.fromkeys(PLACEHOLDERS, 1) | {FILLER: 2**31}


def character_spans(
    sentences: Sequence[Sentence | str], tokens: Tokens, *, sentence: Ints, start: Ints, end: Ints
) -> list[tuple[int, int]]:
    """The offsets that `tokenize` gives for the tokens from `start` up to `end` of each `sentence`.

    `tokens` are those of `sentences`. The tokens of most sentences are as long as they are written,
    and share out the characters that are not spaces. Only the others are tokenised again.
    """
    needed = distinct(sentence)
    sentences, tokens = [sentences[index] for index in needed.tolist()], tokens.select(needed)
    sentence = np.searchsorted(needed, sentence)

    texts = prepared_texts(sentences)
    bounds = offsets(np.array([len(text) + 1 for text in texts], np.int64))
    codes = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), "<i4")
    visible, growing = _classified(codes)
    is_filler = codes == ord(FILLER)
    starts = np.flatnonzero(visible & ~is_filler)
    ends = np.flatnonzero(visible[:-1] & ~is_filler[1:]) + 1
    first_start, first_end = np.searchsorted(starts, bounds), np.searchsorted(ends, bounds)

    # Where no token can be longer than it is written, equal totals mean that none is shorter.
    widths = list(map(_WIDTHS.get, tokens.vocabulary, map(len, tokens.vocabulary)))
    reached = offsets(np.array(widths, np.int64).take(tokens.ids))
    is_simple = np.diff(reached[tokens.bounds]) == np.diff(first_start)
    is_simple[np.searchsorted(bounds, growing, side="right") - 1] = False

    simple = is_simple[sentence]
    owner, base = sentence[simple], tokens.bounds[sentence[simple]]
    before, through = (reached[base + each[simple]] - reached[base] for each in (start, end))
    spans = np.zeros((len(sentence), 2), np.int64)
    spans[simple, 0] = starts[first_start[owner] + before] - bounds[owner]
    spans[simple, 1] = ends[first_end[owner] + through - 1] - bounds[owner]

    held, words = -1, list[Token]()
    for run in np.flatnonzero(~simple).tolist():
        if (index := int(sentence[run])) != held:
            held, each = index, sentences[index]
            words = tokenize(each) if isinstance(each, str) else tokenize(each.text, each.marks)
        spans[run] = words[start[run]].start, words[end[run] - 1].end
    return list(zip(*spans.T.tolist(), strict=True))


def _classified(codes: Ints) -> tuple[Bools, Ints]:
    """Which characters are not white space, and the places of those that may grow."""
    visible = ~_IS_SPACE.take(codes, mode="clip")
    places = np.flatnonzero(codes >= len(_IS_SPACE))
    others = distinct(codes[places])
    characters, which = list(map(chr, others.tolist())), np.searchsorted(others, codes[places])
    visible[places] = ~np.array([each.isspace() for each in characters], bool)[which]
    return visible, places[np.array([_may_grow(each) for each in characters], bool)[which]]


@lru_cache(maxsize=2**12)
def _may_grow(character: str) -> bool:
    """Whether a token with this character can be longer than it is written, or be in pieces."""
    forms = character, unicodedata.normalize("NFKC", character)
    return any(
        len(form.casefold()) > 1 or unicodedata.category(form)[0] == "M" or has_unspaced(form)
        for form in forms
    )

"""Where runs of tokens stand in the text of their sentences, for many runs at once."""

from collections.abc import Sequence

import numpy as np

from cuebook.corpus.arrays import Ints, offsets
from cuebook.corpus.documents import Sentence
from cuebook.corpus.text.placeholders import SIGNS
from cuebook.corpus.text.tokens import Token, Tokens, tokenize

_IS_SPACE = np.array([chr(code).isspace() for code in range(128)])


def character_spans(
    sentences: Sequence[Sentence], tokens: Tokens, *, sentence: Ints, start: Ints, end: Ints
) -> list[tuple[int, int]]:
    """The offsets that `tokenize` gives for the tokens from `start` up to `end` of each `sentence`.

    `tokens` are those of `sentences`. The tokens of most sentences are as long as they are written,
    and share out the characters that are not spaces. Only the others are tokenised again.
    """
    texts = [each.text if each.text.isascii() else "" for each in sentences]
    bounds = offsets(np.array([len(text) for text in texts], np.int64))
    visible = np.flatnonzero(~_IS_SPACE[np.frombuffer("".join(texts).encode(), np.uint8)])
    first_visible = np.searchsorted(visible, bounds)

    # A placeholder counts for nothing, so that its sentence falls short.
    placeholders = set(SIGNS.values())
    lengths = [0 if word in placeholders else len(word) for word in tokens.vocabulary]
    reached = offsets(np.array(lengths, np.int64)[tokens.ids])
    is_simple = np.diff(reached[tokens.bounds]) == np.diff(first_visible)
    is_simple &= np.diff(first_visible) > 0

    simple = is_simple[sentence]
    owner, base = sentence[simple], tokens.bounds[sentence[simple]]
    shift = first_visible[owner] - reached[base]
    spans = np.zeros((len(sentence), 2), np.int64)
    spans[simple, 0] = visible[reached[base + start[simple]] + shift] - bounds[owner]
    spans[simple, 1] = visible[reached[base + end[simple]] + shift - 1] + 1 - bounds[owner]

    held, words = -1, list[Token]()
    for run in np.flatnonzero(~simple).tolist():
        if (index := int(sentence[run])) != held:
            held, words = index, tokenize(sentences[index].text, sentences[index].marks)
        spans[run] = words[start[run]].start, words[end[run] - 1].end
    return [(first, last) for first, last in spans.tolist()]

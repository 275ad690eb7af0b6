import random

import numpy as np

from cuebook.corpus.documents import Mark, Sentence
from cuebook.corpus.text.token_offsets import character_spans
from cuebook.corpus.text.tokens import tokenize, tokenize_all

PIECES = [
    *"We cannot don't e.g. 3.5 x-ray -- '' ` [1] [12,13] [REF] $x$ Fig. 2 , . é ﬁ İ".split(),
    *("(Li, 2001)", " ", " ", " ", "  ", "\t", "\n", "\x1c", "\a", "\xad"),
    *"ßµ²½–’中\xa0\u2003\u200b\u0323ǖ\ufdd0\ufdd4\ud800😀",
]


def test_offsets_are_those_of_the_tokeniser():
    chance = random.Random(1)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(9))) for _ in range(3000)]
    sentences = [
        Sentence(text, marks=(Mark(1, 3, "REF"),) if len(text) > 3 and number % 9 == 0 else ())
        for number, text in enumerate(texts)
    ]
    runs, expected = [], []
    for number, sentence in enumerate(sentences):
        words = tokenize(sentence.text, sentence.marks)
        for first in range(len(words)):
            last = chance.randrange(first, len(words))
            runs.append((number, first, last + 1))
            expected.append((words[first].start, words[last].end))
    owner, start, end = np.array(runs).T
    tokens = tokenize_all(sentences)
    assert character_spans(sentences, tokens, sentence=owner, start=start, end=end) == expected
    assert (
        character_spans(sentences, tokens, sentence=owner[:0], start=start[:0], end=end[:0]) == []
    )

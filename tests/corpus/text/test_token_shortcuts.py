"""The tokeniser's shortcuts, against its rules applied plainly to one sentence at a time."""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from cuebook.corpus.documents import Mark, Sentence
from cuebook.corpus.text import tokens as tokens_module
from cuebook.corpus.text.chunks import Chunks
from cuebook.corpus.text.placeholders import POINTER_WORD, mask, maskable
from cuebook.corpus.text.tokens import tokenize, tokenize_all

# The rule of release 0.1.0, for ASCII in lower case.
RELEASED_TOKEN = re.compile(
    r"""'' | --?-?
    | (?:[a-z]\.){2,}
    | can(?=not\b) | [a-z]+(?=n't\b) | n't\b | '(?:s|re|ve|ll|d|m)\b
    | (?:(?<![\w.)\]])\.(?=[0-9]))? [a-z0-9]+ (?:(?:-|(?<=[0-9])[.,](?=[0-9]))[a-z0-9]+)*
    | .""",
    re.VERBOSE | re.DOTALL,
)
ASCII = [
    *"       ()[]..,,--''\"`_\n\t\x1c\0asE12",
    *"we can not cannot Cannot n't 's END Fig eqs TABLE 1999 [REF] [1] representation".split(),
    *(" et al", "(Li, 2001)"),
]
OTHERS = [*"§\xa0\x80\x85\xad\u200b\ufdd0\ufdd1\ufdd4\ud800’–İßςΣéﬁ½٣中😀", "ſec", "fıg", "e\u0301"]


def generated(seed, pieces, size):
    chance = random.Random(seed)
    return ["".join(chance.choices(pieces, k=chance.randrange(10))) for _ in range(size)]


def test_ascii_is_cut_by_the_released_rule():
    for text in generated(0, ASCII, 3000):
        if mask(text) == text:
            chunks = text.lower().replace("`", "'").split()
            cut = [word for chunk in chunks for word in RELEASED_TOKEN.findall(chunk)]
            assert [token.end - token.start for token in tokenize(text)] == list(map(len, cut))


@pytest.mark.parametrize(("batch", "few"), [(2**15, 0), (2**15, 10**9), (50, 0)])
def test_many_sentences_get_the_tokens_that_each_gets_alone(monkeypatch, batch, few):
    monkeypatch.setattr(tokens_module, "_BATCH_SENTENCES", batch)
    monkeypatch.setattr(tokens_module, "_FEW_SENTENCES", few)
    monkeypatch.setattr(tokens_module, "_FEW_CHARACTERS", few)
    texts = generated(batch + few, ASCII, 2000) + generated(batch + few, ASCII + OTHERS, 2000)
    sentences = [
        Sentence(text, marks=(Mark(1, 3, "EQN"),) if number % 9 == 0 else ())
        for number, text in enumerate(texts)
    ]
    expected = [[token.text for token in tokenize(s.text, s.marks)] for s in sentences]
    tokens = tokenize_all(iter(sentences))
    assert [tokens.words(i) for i in range(len(tokens))] == expected
    assert tokens.vocabulary == tuple(dict.fromkeys(word for each in expected for word in each))


def test_every_character_that_can_be_part_of_a_cross_reference_is_noticed():
    letters = "".join(set(POINTER_WORD.pattern) - {"|"})
    every = "".join(map(chr, range(sys.maxunicode + 1)))
    characters = re.findall(rf"(?i)[\s\d{letters}]", every)
    forms = ("fig{}1", "fig {}1", "f{}g 1", "{}ec 1", "{}1", "(Li 19{}9)")
    texts = [form.format(character) for character in characters for form in forms]
    changed = {index for index, text in enumerate(texts) if mask(text) != text}
    assert len(changed) > 1000
    assert changed <= maskable(texts)
    assert maskable(["Fig. A", "see Fig. 2", "12 cafés"]) == {1}


def test_chunks_spell_out_their_texts_and_few_are_listed_twice():
    # Chunks that differ only late, or only by a final NUL, must be told apart.
    words = ["x" * size + end for size in range(30) for end in ("", "\0", "y", "é")]
    chance = random.Random(0)
    texts = [" ".join(chance.choices(words, k=chance.randrange(40))) for _ in range(1000)]
    chunks = Chunks.of(texts)
    spelt = [chunks.spellings[number] for number in chunks.numbers]
    assert [" ".join(spelt[a:b]) for a, b in pairwise(chunks.bounds)] == texts
    assert len(chunks.spellings) < len(spelt) / 10


def test_threads_get_the_same_tokens():
    def tokenised(seed):
        tokens = tokenize_all(generated(seed, ASCII + OTHERS, 1500))
        return tokens.ids.tolist(), tokens.vocabulary

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(tokenised, range(4))) == list(map(tokenised, range(4)))

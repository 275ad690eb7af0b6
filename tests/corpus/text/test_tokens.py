from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuebook.corpus.documents import Mark, Sentence
from cuebook.corpus.text.placeholders import POINTER_WORD, mask
from cuebook.corpus.text.tokens import is_number, tokenize, tokenize_all

PIECES = [
    *"()[].,-'\"`§_ \n\t\xa0\x85\xad\u200b\ufeff\ufdd0\ufdd4’–İßςﬁ½٣中",
    *("we", "Show", "Table ", "2", "1999", "[REF]", "[1]", " et al", "n't", "cannot", "e\u0301"),
]
TEXTS = st.one_of(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.text(max_size=20))


def words(text, marks=()):
    return " ".join(token.text for token in tokenize(text, marks))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We've, I’d; cannot can't", "we 've , i 'd ; can not ca n't"),
        ("p<.05, 1,000.5 and 3-4%", "p < .05 , 1,000.5 and 3-4 %"),
        ("U.S.A. (e.g., state\u2010of\u2011art)", "u.s.a. ( e.g. , state-of-art )"),
        ("``x'' “y” a--b a—b", '" x " " y " a - b a - b'),
        ("STRAẞE Straße İz ﬁnd cafe\u0301 ＡＢ", "strasse strasse iz find café ab"),
        ("pro\xad\n  pose", "propose"),
        ("Smith et al. (1999) argue", "[REF] argue"),
        ("as Smith and Jones (1999a: 12) do", "as [REF] do"),
        ("known (Smith, 1999; Jones 2001).", "known [REF] ."),
        ("known [1], [2–4] and ([5])", "known [REF] and [REF]"),
        ("born (January 1999), (n = 2000)", "born ( january 1999 ) , ( n = 2000 )"),
        ("in [0, 1]", "in [ 0 , 1 ]"),
        ("Eq. (3), Figs. 2a, §4.1", "eq . [CREF] , figs . [CREF] , § [CREF]"),
        ("stable 2", "stable 2"),
        ("[ref] [Eqn]", "[REF] [EQN]"),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("raw", "tokenised"),
    [
        ("It doesn't (yet), e.g., work.", "It does n't ( yet ) , e.g. , work ."),
        ("Kay's “model” (Kay, 1980)", "Kay 's `` model '' ( Kay , 1980 )"),
        ("see Fig. 2", "see Fig . 2"),
    ],
)
def test_text_that_is_already_tokenised_reads_the_same(raw, tokenised):
    assert words(raw) == words(tokenised)


@pytest.mark.parametrize("hidden", "\xad\u200b\u2060\ufeff")
@pytest.mark.parametrize("text", ["doesn't", "cannot", "pre-", "-x", "e.g.,", "1.5", "it's"])
def test_invisible_characters_change_no_token(text, hidden):
    for at in range(len(text) + 1):
        assert words(text[:at] + hidden + text[at:]) == words(text)


def test_marks_become_placeholders_and_bad_ones_are_ignored():
    marks = [Mark(4, 9, "EQN"), Mark(6, 12, "REF"), Mark(13, 99, "REF")]
    assert tokenize("Let x = y hold", marks) == [("let", 0, 3), ("[EQN]", 4, 9), ("hold", 10, 14)]
    assert tokenize_all([Sentence("Let x = y", marks=(marks[0],))]).words(0) == ["let", "[EQN]"]


@settings(max_examples=200)
@given(st.lists(TEXTS, max_size=5))
def test_tokenize_all_agrees_with_tokenize(texts):
    tokens = tokenize_all(texts)
    assert [" ".join(tokens.words(i)) for i in range(len(tokens))] == list(map(words, texts))
    backwards = tokens.select(np.arange(len(texts))[::-1])
    assert [" ".join(backwards.words(i)) for i in range(len(texts))] == [*map(words, texts[::-1])]


@settings(max_examples=300)
@given(TEXTS)
def test_offsets_are_in_order_and_leave_out_nothing_visible(text):
    tokens = tokenize(text)
    assert len(mask(text)) == len(text)
    assert all(0 <= token.start < token.end <= len(text) for token in tokens)
    assert all(a.end <= b.start for a, b in pairwise(tokens))
    covered = {at for token in tokens for at in range(token.start, token.end)}
    assert not [c for at, c in enumerate(text) if at not in covered and c.isalnum()]
    for word, start, end in tokens:
        if text[start:end].isascii() and text[start:end].isalpha() and word.isalpha():
            assert word == text[start:end].lower()


@pytest.mark.parametrize(
    "unit", ["a", "(1999 ", "A-", "[1] ", "a.", "[1,", "\u0301\u0323", "\xad "]
)
def test_long_repetitive_text_is_tokenised(unit):
    assert tokenize(unit * 20_000 + " ; end")[-1].text == "end"


def test_numbers():
    assert all(map(is_number, ["7", "1,000.5", ".05", "3-4", "[NUM]"]))
    assert not any(map(is_number, ["2a", "h2", ".", "[CREF]"]))


@pytest.mark.parametrize("word", POINTER_WORD.pattern.split("|"))
def test_every_pointer_word_makes_a_cross_reference(word):
    for text in (f"{word} 3", f"{word.upper()} . (4a)", f"{word.title()}.\n S2.1"):
        assert tokenize(f"see {text} now")[-2].text == "[CREF]", text

from dataclasses import astuple
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.matching import repeats as module
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.repeats import Repeats, is_repetitive
from cuebook.lexicon.matching.tally import tally
from cuebook.lexicon.matching.wordings import WordingCounter

# The long member makes wordings spell out their gaps, where "x" and "y" differ.
CLASSES = {"C": ("a", "b b")}
PATTERNS = ["a", "a b", "^ b", "@C * b", "[NUM] a", "7"]

sentences = st.builds(
    Sentence,
    st.lists(st.sampled_from(["a", "b", "x", "y", "7", "8"]), max_size=3).map(" ".join),
    st.sampled_from([(), ("R",), ("R", "S")]),
    st.booleans(),
)


@given(st.lists(st.lists(sentences, max_size=8), min_size=1, max_size=6))
def test_distinct_sentences_give_the_counts_and_wordings_of_all(documents):
    corpus = Corpus("c", tuple(Document("d", tuple(d)) for d in documents), Scheme("s", ("R", "S")))
    tokens, labels = tokenize_all(s for d in documents for s in d), Labels.of(corpus)
    counter = WordingCounter([[pattern] for pattern in PATTERNS], CLASSES)
    matcher = counter.matcher
    repeats = Repeats.of(tokens, matcher.word_kinds(tokens))
    np.testing.assert_equal(
        astuple(repeats.tally(matcher.matrix(repeats.tokens), labels)),
        astuple(tally(matcher.matrix(tokens), labels)),
    )
    found = matcher.find(repeats.tokens)
    whole = counter.count(tokens)
    assert counter.count_matches(tokens, found, repeats) == whole
    with mock.patch("cuebook.lexicon.matching.wordings._MATCHES_AT_ONCE", 3):
        assert counter.count_matches(tokens, found, repeats) == whole


def test_names_and_numbers_do_not_tell_stock_sentences_apart():
    tokens = tokenize_all(f"we thank n{number}x for grant {number}" for number in range(40))
    repeats = Repeats.of(tokens, Matcher(["thank * grant [NUM]"], {}).word_kinds(tokens))
    assert is_repetitive(tokens)
    assert len(repeats.tokens) == 1


def test_sentences_with_one_hash_are_still_compared(monkeypatch):
    monkeypatch.setattr(module, "_row_sums", lambda codes, bounds: np.zeros(len(bounds) - 1))
    tokens = tokenize_all(["a b", "b a", "a b", "a", ""])
    repeats = Repeats.of(tokens, np.arange(len(tokens.vocabulary)))
    assert repeats.original.tolist() == [0, 1, 0, 2, 3]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import tally

SCHEME = Scheme("three", ("A", "B", "C"))
PATTERNS = ["x", "never", "y", "z", "nor this"]
SENTENCES = st.builds(
    Sentence,
    st.lists(st.sampled_from("xyz"), max_size=3).map(" ".join),
    st.sets(st.sampled_from("ABC")).map(sorted).map(tuple),
    st.booleans(),
)
DOCUMENTS = st.lists(st.lists(SENTENCES, max_size=4).map(tuple), max_size=5)


def corpus_of(documents):
    return Corpus("c", tuple(Document(str(i), each) for i, each in enumerate(documents)), SCHEME)


def counted(documents):
    corpus = corpus_of(documents)
    tokens = tokenize_all(s for document in corpus.documents for s in document.sentences)
    return tally(Matcher(PATTERNS, {}, "en").matrix(tokens), Labels.of(corpus))


@given(DOCUMENTS)
def test_counts_agree_with_counting_by_hand(documents):
    counts, concordance = counted(documents), Concordance(corpus_of(documents), {})
    each = list(concordance.hits_of_each(PATTERNS))
    for row, word in enumerate(PATTERNS):
        hits = [(i, s) for i, d in enumerate(documents) for s in d if word in s.text.split()]
        evidence = counts.evidence(row, SCHEME.roles)
        assert (evidence.sentences, evidence.documents) == (len(hits), len({i for i, _ in hits}))
        assert evidence.gold == sum(s.gold for _, s in hits)
        for role in SCHEME.roles:
            expected = sum(1 / len(s.roles) for _, s in hits if role in s.roles)
            assert evidence.roles.get(role, 0) == pytest.approx(expected)
        assert concordance.hits(word) == each[row]
        assert concordance.evidence(each[row]) == evidence


@given(DOCUMENTS, DOCUMENTS)
def test_tallies_add_up_exactly(first, second):
    whole, parts = counted(first + second), counted(first) + counted(second)
    assert all(map(np.array_equal, vars(whole).values(), vars(parts).values()))


def test_a_concordance_drops_held_out_documents():
    documents = [Document(split, (Sentence("x"),), split=split) for split in ("train", "test")]
    concordance = Concordance(Corpus("c", tuple(documents), SCHEME), {})
    assert [concordance.line(hit).document for hit in concordance.hits("x")] == ["train"]

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.acquisition.entries import neighbours
from cuebook.acquisition.entries.neighbours import NOTHING, NeighbourCounter, pooled
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme

WORDS = (",", ".", "7", "a", "show", "shown", "the", "x")
KINDS = WordKinds(
    language="en",
    function_words=frozenset(("a", "the")),
    topics=frozenset(),
    concepts={"shown": "show"},
    words=WORDS,
    numbers={word: number for number, word in enumerate(WORDS)},
    spellings={},
)


def summed_up(beside):
    """The figures of a side, from its words. None stands for an edge or an unknown word."""
    counts = Counter([*sorted(filter(None, beside)), *[NOTHING] * beside.count(None)])
    pools = Counter(pooled(word, KINDS) for word in counts.elements())
    commonest, share = NOTHING, 0
    for pool, count in pools.most_common(1):
        form = max((word for word in counts if pooled(word, KINDS) == pool), key=counts.get)
        if counts[form] > 1:
            commonest, share = form, count / (len(beside) + 2)
    content = sum(counts[word] for word in ("7", "show", "shown", "x"))
    return commonest, share, content, len(beside), counts["the"], counts[NOTHING]


@given(st.lists(st.lists(st.sampled_from([*WORDS, "x", "x", "rare"]), max_size=9), min_size=1))
def test_sides_are_as_counted_word_by_word(sentences):
    document = Document("d", tuple(Sentence(" ".join(words)) for words in sentences))
    source = Source.of(Corpus("c", (document,), Scheme("s", ())))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbours, "_BATCH", 3)
        found = NeighbourCounter(KINDS).count(source, [("x",), ("show",)])
    padded = [[None, *(word if word in WORDS else None for word in s), None] for s in sentences]
    for (word,), sides in found.items():
        for step, side in zip((-1, 1), sides, strict=True):
            beside = [s[at + step] for s in padded for at in range(len(s)) if s[at] == word]
            words = side.words
            assert (*side[:3], words.total(), words["the"], words[NOTHING]) == summed_up(beside)

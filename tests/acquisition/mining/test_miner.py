import random
from collections import defaultdict
from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.acquisition.mining.alphabet import Alphabet, Symbol
from cuebook.acquisition.mining.miner import Support, mine
from cuebook.acquisition.shards.source import HeldShards
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme

SYMBOLS = [("a", True), ("b", True), ("of", False), ("~a", True), ("@X", True)]
# Each word's symbols, with the views in which it has them. The word z has none.
READINGS = {"a": ((0, 1), (3, 2), (4, 4)), "b": ((1, 3), (4, 4)), "of": ((2, 7),)}
ALPHABET = Alphabet(tuple(Symbol(text, content, text) for text, content in SYMBOLS), READINGS)


def patterns_in(words, longest, generalise):
    """Every pattern that a sentence holds, by trying all places and all readings."""
    for start, size in product(range(len(words)), range(1, longest + 1)):
        gaps = product(range(1, min(size, 4)), (1, 2, 3)) if generalise else ()
        for before, width in [(size, 0), *gaps]:
            places = [start + i + width * (i >= before) for i in range(size)]
            if places[-1] >= len(words):
                continue
            for read in product(*(READINGS.get(words[place], ()) for place in places)):
                texts, contents = map(list, zip(*(SYMBOLS[s] for s, _ in read), strict=True))
                if not any(all(views & view for _, views in read) for view in (1, 2, 4)):
                    continue
                if width and not (contents[before - 1] and contents[before]):
                    continue
                yield (text := " ".join(texts[:before] + ["*"] * bool(width) + texts[before:]))
                if generalise and not start:
                    yield f"^ {text}"


sentences = st.builds(
    Sentence,
    st.lists(st.sampled_from(["a", "b", "of", "z"]), max_size=8).map(" ".join),
    chosen=st.booleans(),
)


@given(
    st.lists(st.lists(sentences, max_size=4), min_size=1, max_size=5),
    st.sampled_from([Support(1, 1), Support(2, 3), Support(1, 4)]),
    st.integers(1, 5),
    st.booleans(),
    st.sampled_from([1, 3, 100]),
    st.sampled_from([2, 2**20]),
    st.booleans(),
)
def test_mining_finds_what_trying_everything_finds(
    documents, support, longest, generalise, shard, capacity, remembered
):
    places = defaultdict(list)
    for number, document in enumerate(documents):
        for sentence in document:
            for pattern in set(patterns_in(sentence.text.split(), longest, generalise)):
                places[pattern].append((number, sentence.gold))
    expected = {}
    for pattern, found in places.items():
        gold = sum(gold for _, gold in found)
        if gold * support.plain + (len(found) - gold) * support.marked >= (
            support.marked * support.plain
        ):
            expected[pattern] = (len(found), len({number for number, _ in found}), gold)

    corpus = Corpus("c", tuple(Document("d", tuple(d)) for d in documents), Scheme("s", ("R",)))
    shards = HeldShards.of(corpus, shard)
    trie, counts = mine(
        shards if remembered else SimpleNamespace(map=shards.map),
        ALPHABET,
        support,
        longest=longest,
        generalise=generalise,
        capacity=capacity,
    )
    assert expected == {
        trie.pattern(node): (counts.sentences[node], counts.documents[node], counts.gold[node])
        for node in range(2, len(trie))
    }


@pytest.mark.parametrize("capacity", [4, 300])
def test_a_small_capacity_changes_no_pattern_and_no_count(capacity):
    rng = random.Random(0)
    texts = (" ".join(rng.choices(["a", "b", "of", "z"], k=6)) for _ in range(200))
    documents = tuple(Document("d", (Sentence(text, ("R",)),)) for text in texts)
    shards = HeldShards.of(Corpus("c", documents, Scheme("s", ("R",))), 25)

    def mined(**options):
        trie, counts = mine(
            shards, ALPHABET, Support(20, 20), longest=4, generalise=True, **options
        )
        return [(trie.pattern(node), counts.evidence(node, "R")) for node in range(len(trie))]

    assert mined(capacity=capacity) == mined()

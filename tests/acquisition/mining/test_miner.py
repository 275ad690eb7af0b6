from collections import defaultdict
from itertools import product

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
)
def test_mining_finds_what_trying_everything_finds(documents, support, longest, generalise, shard):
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
    trie, counts = mine(
        HeldShards.of(corpus, shard), ALPHABET, support, longest=longest, generalise=generalise
    )
    assert expected == {
        trie.pattern(node): (counts.sentences[node], counts.documents[node], counts.gold[node])
        for node in range(2, len(trie))
    }

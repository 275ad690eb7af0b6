import random
from collections import Counter, defaultdict
from importlib.resources import files
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.acquisition.mining import ngram_rounds
from cuebook.acquisition.ngrams import Ngram, count_ngrams
from cuebook.acquisition.shards.source import HeldShards, Source
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text.tokens import tokenize

SCHEME = Scheme("moves", ("AIM", "OWN", "BACK"))


def corpus_of(*documents):
    named = (Document(f"d{i}", tuple(sentences)) for i, sentences in enumerate(documents))
    return Corpus("c", tuple(named), SCHEME)


def naive(corpus, role, min_n, max_n, min_count, top):
    counts, documents, roles = Counter(), defaultdict(set), defaultdict(Counter)
    for document in corpus.documents:
        for sentence in document.sentences:
            if role and role not in sentence.roles:
                continue
            words = tuple(token.text for token in tokenize(sentence.text))
            for n in range(min_n, max_n + 1):
                for gram in (words[i : i + n] for i in range(len(words) - n + 1)):
                    counts[gram] += 1
                    documents[gram].add(document.name)
                    roles[gram].update(sentence.roles)
    kept = sorted((-count, len(gram), gram) for gram, count in counts.items() if count >= min_count)
    return [Ngram(" ".join(g), counts[g], len(documents[g]), roles[g]) for _, _, g in kept[:top]]


sentences = st.builds(
    Sentence,
    st.lists(st.sampled_from(["a", "a", "b", "B", "c,", "7"]), max_size=12).map(" ".join),
    st.lists(st.sampled_from(SCHEME.roles), unique=True).map(tuple),
)


@given(
    documents=st.lists(st.lists(sentences, max_size=5), max_size=7),
    role=st.sampled_from([None, None, "AIM"]),
    min_n=st.integers(1, 3),
    more=st.integers(0, 5),
    min_count=st.integers(1, 3),
    top=st.sampled_from([None, 1, 7]),
    shard=st.sampled_from([1, 4, 1000]),
)
def test_counts_equal_a_naive_count(documents, role, min_n, more, min_count, top, shard):
    corpus = corpus_of(*documents)
    held = HeldShards.of(corpus, shard)
    lengths = {"min_n": min_n, "max_n": min_n + more}
    options = {"role": role, "min_count": min_count, "top": top, **lengths}
    expected = naive(corpus, **options)
    # The second stands for shards on disk or on workers.
    for shards in (held, SimpleNamespace(map=held.map)):
        assert list(count_ngrams(Source("c", SCHEME, "en", (), shards), **options)) == expected


@pytest.mark.parametrize("workers", ["1", "3"])
def test_a_corpus_is_counted_in_parts_by_any_number_of_threads(monkeypatch, workers):
    monkeypatch.setenv("CUEBOOK_WORKERS", workers)
    monkeypatch.setattr(ngram_rounds, "_PART_TOKENS", 50)
    chance = random.Random(0)
    texts = (" ".join(chance.choices("aabc", k=chance.randrange(12))) for _ in range(60))
    made = [Sentence(text, (chance.choice(SCHEME.roles),)) for text in texts]
    corpus = corpus_of(*(made[first : first + 3] for first in range(0, 60, 3)), [])
    assert list(count_ngrams(corpus)) == naive(corpus, None, 1, 5, 2, None)
    assert not count_ngrams(corpus_of())


def test_an_ngram_that_is_rare_in_every_shard_is_kept():
    corpus = corpus_of(*[[Sentence("we argue", ("AIM",))]] * 3)
    source = Source("c", SCHEME, "en", (), HeldShards.of(corpus, 1))
    assert list(count_ngrams(source, min_n=2, min_count=3)) == [Ngram("we argue", 3, 3, {"AIM": 3})]


def test_words_keep_their_spelling():
    found = count_ngrams(corpus_of([Sentence("Die Straße, die Straße")]), min_n=2)
    assert [ngram.text for ngram in found] == ["die straße"]


@pytest.mark.parametrize(
    "options", [{"min_n": 0}, {"min_n": 3, "max_n": 2}, {"min_count": 0}, {"top": 0}, {"role": "X"}]
)
def test_impossible_requests_are_refused(options):
    with pytest.raises(InputError):
        count_ngrams(corpus_of([Sentence("a")]), **options)


def test_the_command_counts_the_training_split_alone(cuebook, tmp_path):
    (tmp_path / "train.txt").write_text("###1\nAIM\tWe argue and we argue.\nOWN\tWe argue not.\n")
    (tmp_path / "test.txt").write_text("###2\nAIM\tWe argue unseen, unseen.\nOWN\tSo unseen.\n")
    cuebook("corpus", "add", "c", "train.txt", "test.txt")
    listed = {entry["text"]: entry for entry in cuebook.json("ngrams", "c")}
    assert "unseen" not in listed
    roles = {"AIM": 2, "OWN": 1}
    assert listed["we argue"] == {"text": "we argue", "count": 3, "documents": 1, "roles": roles}
    assert cuebook.json("ngrams", "c", "--role", "aim", "--min-n", 2) == [
        {"text": "we argue", "count": 2, "documents": 1, "roles": {"AIM": 2}}
    ]
    assert cuebook.json("ngrams", "c", "--min-count", 9) == []
    assert "AIM, OWN" in cuebook("ngrams", "c", "--role", "nope", status=1).err
    cuebook("ngrams", "c", "--min-n", 3, "--max-n", 2, status=2)


def test_the_table_says_when_it_is_cut_short(cuebook):
    cuebook("corpus", "add", "papers", files("cuebook.data") / "sample")
    shown = cuebook("ngrams", "papers")
    assert len(shown.out.splitlines()) == 52
    assert "--top" in shown.err
    assert cuebook.json("ngrams", "papers", "--top", 60) == cuebook.json("ngrams", "papers")[:60]

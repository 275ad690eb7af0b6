"""Exact n-gram frequency lists, with each n-gram's spread over documents and roles.

One length is counted at a time, over all shards. An n-gram is no more frequent than the two shorter
ones inside it, so only places where both reached the minimum are looked at again.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cuebook.acquisition.mining.ngram_rounds import HeldRounds, NgramTrie, ShardRounds, Spread
from cuebook.acquisition.shards.source import HeldShards, Shard, Source
from cuebook.corpus.arrays import Ints, offsets
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.unspaced import joined

_ROWS_AT_ONCE = 2**14


@dataclass(frozen=True, slots=True)
class Ngram:
    """A sequence of words, with its number of occurrences and of documents.

    `roles` counts its occurrences by role. One in a sentence with several roles counts for each.
    """

    text: str
    count: int
    documents: int
    roles: Mapping[str, int]


@dataclass(frozen=True)
class Ngrams:
    """A frequency list. It yields each `Ngram`, the most frequent first, then the shortest."""

    _trie: NgramTrie
    _spellings: Mapping[str, str]
    _roles: tuple[str, ...]
    _listed: Ints
    _counts: Ints
    _spread: Spread

    def __len__(self) -> int:
        return len(self._listed)

    def __iter__(self) -> Iterator[Ngram]:
        words = np.array([self._spellings.get(word, word) for word in self._trie.words], object)
        for start in range(0, len(self), _ROWS_AT_ONCE):
            rows = self._listed[start : start + _ROWS_AT_ONCE]
            by_role = self._spread.roles[rows].sorted_indices()
            names = [self._roles[column] for column in by_role.indices.tolist()]
            roles, bounds = list(zip(names, by_role.data.tolist(), strict=True)), by_role.indptr
            yield from map(
                Ngram,
                self._texts(rows, words),
                self._counts[rows].tolist(),
                self._spread.documents[rows].tolist(),
                (dict(roles[a:b]) for a, b in pairwise(bounds.tolist())),
            )

    def _texts(self, rows: Ints, words: NDArray[np.object_]) -> list[str]:
        firsts = offsets(np.array(self._trie.sizes))
        level = np.searchsorted(firsts, rows, "right") - 1
        number, texts = rows - firsts[level], np.full(len(rows), "", object)
        for depth in range(len(self._trie.longer), 0, -1):
            deep = (level >= depth).nonzero()[0]
            number[deep], last = np.divmod(self._trie.longer[depth - 1][number[deep]], len(words))
            texts[deep] = " " + words[last] + texts[deep]
        return [text if text.isascii() else joined(text.split()) for text in words[number] + texts]


def count_ngrams(
    corpus: Corpus | Source,
    *,
    role: str | None = None,
    min_n: int = 1,
    max_n: int = 5,
    min_count: int = 2,
    top: int | None = None,
    progress: Progress = silent,
) -> Ngrams:
    """Count the n-grams of `min_n` to `max_n` tokens that occur at least `min_count` times.

    Every document given is read, so pass the training split. An n-gram never crosses the end of a
    sentence. `top` keeps only that many of the most frequent.
    With `role`, only the sentences that have it are counted.
    """
    if not 1 <= min_n <= max_n:
        raise InputError(f"no n-gram has at least {min_n} and at most {max_n} tokens")
    if min_count < 1 or (top is not None and top < 1):
        raise InputError("min_count and top must be at least 1")
    scheme = corpus.scheme
    column = None if role is None else scheme.roles.index(scheme.parse_role(role))
    shards = HeldShards([Shard.of(corpus)]) if isinstance(corpus, Corpus) else corpus.shards
    rounds = (
        HeldRounds(shards.shards, column)
        if isinstance(shards, HeldShards)
        else ShardRounds(shards, column)
    )

    progress("Counting n-grams", 0, max_n + 1)
    words = rounds.words()
    counted = words.counts
    least = min_count
    if min_n == 1:
        least = _needed(np.fromiter(counted.values(), np.int64), top, least)
    trie = NgramTrie(tuple(sorted(word for word, uses in counted.items() if uses >= least)))
    counts = [np.array([counted[word] for word in trie.words], np.int64)]
    spreads = []
    while True:
        progress("Counting n-grams", len(counts), max_n + 1)
        more = len(counts) < max_n and len(counts[-1]) > 0
        found = rounds.round(trie, more=more)
        spreads.append(found.spread)
        if not more:
            break
        longer = found.longer
        if top and len(counts) + 1 >= min_n:
            least = _needed(np.concatenate([*counts[min_n - 1 :], longer.counts]), top, least)
        kept = (longer.counts >= least).nonzero()[0]
        trie = NgramTrie(trie.words, (*trie.longer, longer.keys[kept]))
        counts.append(longer.counts[kept])

    every, shorter = np.concatenate(counts), sum(trie.sizes[: min_n - 1])
    listed = np.argsort(-every[shorter:], kind="stable")[:top] + shorter
    return Ngrams(trie, words.spellings, scheme.roles, listed, every, Spread.joined(spreads))


def _needed(counts: Ints, top: int | None, least: int) -> int:
    """The count below which nothing can be among the `top`, since so many have reached it."""
    if top is None or len(counts) < top:
        return least
    return max(least, int(np.partition(counts, -top)[-top]))

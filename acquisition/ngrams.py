"""Exact n-gram frequency lists, with each n-gram's spread over documents and roles.

One length is counted at a time, over all shards. An n-gram is no more frequent than the two shorter
ones inside it, so only places where both reached the minimum are looked at again.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.mining.vocabulary import WordCounts
from cuebook.acquisition.shards.source import HeldShards, S, Shard, Source, summed
from cuebook.corpus.arrays import Ints, offsets, run_starts
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.tokens import Tokens
from cuebook.corpus.text.unspaced import joined
from cuebook.lexicon.matching.transitions import Edges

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
class _Trie:
    """The n-grams that reached the minimum, numbered by length and then in order of their words.

    `longer` has the keys of each length from 2: the first n - 1 words' number within their own
    length, times the number of words, plus the last word's number.
    """

    words: tuple[str, ...]
    longer: tuple[Ints, ...] = ()

    @property
    def sizes(self) -> list[int]:
        return [len(self.words), *map(len, self.longer)]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _edges(self) -> list[Edges]:
        return [Edges(keys, np.arange(1, len(keys) + 1)) for keys in self.longer]

    def walk(self, tokens: Tokens) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
        """For each length: where its n-grams start and their numbers, and then likewise the
        places and keys of those one word longer that could reach the minimum."""
        numbers = map(self._numbers.get, tokens.vocabulary, repeat(-1))
        words = np.fromiter(numbers, np.int32, len(tokens.vocabulary)).take(tokens.ids)
        at = (words >= 0).nonzero()[0]
        found = words.take(at).astype(np.int64)
        closes = np.zeros(len(words), bool)
        closes[tokens.bounds[1:][tokens.lengths > 0] - 1] = True
        for length, edges in enumerate([*self._edges, None], 1):
            overlapping = np.diff(at) == 1
            if length == 1:
                overlapping &= ~closes.take(at[:-1])
            going = overlapping.nonzero()[0]
            starts, keys = at.take(going), found.take(going)
            keys *= len(self.words)
            keys += words[length:].take(starts)
            yield at, found, starts, keys
            if edges:
                hits, found = edges.follow(keys)
                at = starts.take(hits)
                found -= 1


@dataclass(frozen=True)
class Ngrams:
    """A frequency list. It yields each `Ngram`, the most frequent first, then the shortest."""

    _trie: _Trie
    _spellings: Mapping[str, str]
    _roles: tuple[str, ...]
    _listed: Ints
    _counts: Ints
    _spread: "_Spread"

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
    shards = HeldShards.of(corpus) if isinstance(corpus, Corpus) else corpus.shards

    def count(job: Callable[[Shard], S]) -> S:
        return summed(shards, job if column is None else partial(_on_role, job, column))

    progress("Counting n-grams", 0, max_n + 1)
    words = count(WordCounts.of)
    counted = words.counts
    least = min_count
    if min_n == 1:
        least = _needed(np.fromiter(counted.values(), np.int64), top, least)
    trie = _Trie(tuple(sorted(word for word, uses in counted.items() if uses >= least)))
    counts = [np.array([counted[word] for word in trie.words], np.int64)]
    while len(counts) < max_n and len(counts[-1]):
        progress("Counting n-grams", len(counts), max_n + 1)
        found = count(partial(_count_longer, trie))
        if top and len(counts) + 1 >= min_n:
            least = _needed(np.concatenate([*counts[min_n - 1 :], found.counts]), top, least)
        kept = (found.counts >= least).nonzero()[0]
        trie = replace(trie, longer=(*trie.longer, found.keys[kept]))
        counts.append(found.counts[kept])

    progress("Counting n-grams", max_n, max_n + 1)
    every, shorter = np.concatenate(counts), sum(trie.sizes[: min_n - 1])
    listed = np.argsort(-every[shorter:], kind="stable")[:top] + shorter
    spread = count(partial(_spread, trie))
    return Ngrams(trie, words.spellings, scheme.roles, listed, every, spread)


def _needed(counts: Ints, top: int | None, least: int) -> int:
    """The count below which nothing can be among the `top`, since so many have reached it."""
    if top is None or len(counts) < top:
        return least
    return max(least, int(np.partition(counts, -top)[-top]))


def _on_role(job: Callable[[Shard], S], role: int, shard: Shard) -> S:
    """`job` on the shard with every sentence that lacks the role emptied."""
    tokens, kept = shard.tokens, shard.labels.has_role[:, role]
    ids, bounds = tokens.ids[np.repeat(kept, tokens.lengths)], offsets(tokens.lengths * kept)
    return job(Shard(replace(tokens, ids=ids, bounds=bounds, unsplit=None), shard.labels))


def _count_longer(trie: _Trie, shard: Shard) -> KeyCounts:
    *_, keys = deque(trie.walk(shard.tokens), maxlen=1)[0]
    keys.sort()
    return KeyCounts.of_sorted(keys)


@dataclass(frozen=True)
class _Spread:
    """For each n-gram of the trie, its documents, and its occurrences by role."""

    documents: Ints
    roles: sparse.csr_array

    def __add__(self, other: "_Spread") -> "_Spread":
        return _Spread(self.documents + other.documents, self.roles + other.roles)


def _spread(trie: _Trie, shard: Shard) -> _Spread:
    sentences = len(shard.tokens)
    shift, has_role = sentences.bit_length(), sparse.csr_array(shard.labels.has_role)
    documents, roles = [], []
    for size, (at, found, _, _) in zip(trie.sizes, trie.walk(shard.tokens), strict=True):
        cells = found << shift | shard.tokens.sentence_of[at]
        cells.sort()
        number, sentence = cells >> shift, cells & (2**shift - 1)
        fresh = run_starts(number) | run_starts(shard.labels.document[sentence])
        documents.append(np.bincount(number[fresh], minlength=size))
        rows = (np.ones(len(cells), np.int64), sentence, offsets(np.bincount(number, None, size)))
        roles.append(sparse.csr_array(rows, shape=(size, sentences)) @ has_role)
    return _Spread(np.concatenate(documents), sparse.vstack(roles, format="csr"))

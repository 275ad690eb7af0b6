"""Exact n-gram frequency lists, with each n-gram's spread over documents and roles.

One length is counted at a time, over all shards. An n-gram is no more frequent than the two shorter
ones inside it, so only places where both reached the minimum are looked at again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.mining.vocabulary import WordCounts
from cuebook.acquisition.shards.source import HeldShards, Shard, Shards, Source, summed, total
from cuebook.corpus.arrays import Ints, offsets, run_starts
from cuebook.corpus.cores import core_count, threaded
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.unspaced import joined
from cuebook.lexicon.matching.transitions import Edges

_ROWS_AT_ONCE = 2**14
# A large shard in memory is counted in parts of about so many tokens.
_PART_TOKENS = 2**19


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
    _tables: dict[int, Edges] = field(default_factory=dict, init=False, compare=False)

    @property
    def sizes(self) -> list[int]:
        return [len(self.words), *map(len, self.longer)]

    def edges(self, length: int) -> Edges:
        """From the keys of this length to their numbers plus one."""
        if length not in self._tables:
            keys = self.longer[length - 2]
            self._tables[length] = Edges(keys, np.arange(1, len(keys) + 1))
        return self._tables[length]

    def numbers(self, words: Sequence[str]) -> Ints:
        """The number of each word, or -1."""
        return np.fromiter(map(self._numbers.get, words, repeat(-1)), np.int32, len(words))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))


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
    shards = HeldShards([Shard.of(corpus)]) if isinstance(corpus, Corpus) else corpus.shards
    text = (
        _Held(shards.shards, column) if isinstance(shards, HeldShards) else _Sharded(shards, column)
    )

    progress("Counting n-grams", 0, max_n + 1)
    words = text.words()
    counted = words.counts
    least = min_count
    if min_n == 1:
        least = _needed(np.fromiter(counted.values(), np.int64), top, least)
    trie = _Trie(tuple(sorted(word for word, uses in counted.items() if uses >= least)))
    counts = [np.array([counted[word] for word in trie.words], np.int64)]
    spreads = []
    while True:
        progress("Counting n-grams", len(counts), max_n + 1)
        more = len(counts) < max_n and len(counts[-1]) > 0
        found = text.round(trie, more)
        spreads.append(found.spread)
        if not more:
            break
        longer = found.longer
        if top and len(counts) + 1 >= min_n:
            least = _needed(np.concatenate([*counts[min_n - 1 :], longer.counts]), top, least)
        kept = (longer.counts >= least).nonzero()[0]
        trie = _Trie(trie.words, (*trie.longer, longer.keys[kept]))
        counts.append(longer.counts[kept])

    every, shorter = np.concatenate(counts), sum(trie.sizes[: min_n - 1])
    listed = np.argsort(-every[shorter:], kind="stable")[:top] + shorter
    return Ngrams(trie, words.spellings, scheme.roles, listed, every, _Spread.joined(spreads))


def _needed(counts: Ints, top: int | None, least: int) -> int:
    """The count below which nothing can be among the `top`, since so many have reached it."""
    if top is None or len(counts) < top:
        return least
    return max(least, int(np.partition(counts, -top)[-top]))


@dataclass(frozen=True)
class _Spread:
    """For each n-gram, its documents, and its occurrences by role."""

    documents: Ints
    roles: sparse.csr_array

    def __add__(self, other: "_Spread") -> "_Spread":
        return _Spread(self.documents + other.documents, self.roles + other.roles)

    @classmethod
    def joined(cls, spreads: Sequence["_Spread"]) -> "_Spread":
        roles = sparse.vstack([each.roles for each in spreads], format="csr")
        return cls(np.concatenate([each.documents for each in spreads]), roles)


@dataclass(frozen=True)
class _Round:
    """The spread of a trie's longest n-grams, and the counts of those one word longer."""

    spread: _Spread
    longer: KeyCounts

    def __add__(self, other: "_Round") -> "_Round":
        return _Round(self.spread + other.spread, self.longer + other.longer)


class _Walk:
    """A shard's n-grams of one length that are in the trie: where they start, and their numbers."""

    def __init__(self, shard: Shard, numbers: Ints) -> None:
        """`numbers` has the trie's number for each word of the shard's vocabulary."""
        self._shard, self._length = shard, 1
        self._words = numbers.take(shard.tokens.ids)
        self._at = (self._words >= 0).nonzero()[0]
        self._found = self._words.take(self._at).astype(np.int64)

    def round(self, trie: _Trie, more: bool) -> _Round:
        """Walk on to the trie's longest n-grams. Longer ones are counted only if `more`."""
        while self._length < len(trie.sizes):
            starts, keys = self._extensions(trie)
            self._length += 1
            hits, self._found = trie.edges(self._length).follow(keys)
            self._at = starts.take(hits)
            self._found -= 1
        keys = self._extensions(trie)[1] if more else np.zeros(0, np.int64)
        keys.sort()
        return _Round(self._spread(trie.sizes[-1]), KeyCounts.of_sorted(keys))

    def _extensions(self, trie: _Trie) -> tuple[Ints, Ints]:
        """The starts and keys of the n-grams, one word longer, that could reach the minimum."""
        overlapping = np.diff(self._at) == 1
        if self._length == 1:
            opens = np.zeros(len(self._words) + 1, bool)
            opens[self._shard.tokens.bounds] = True
            overlapping &= ~opens.take(self._at[1:])
        going = overlapping.nonzero()[0]
        starts, keys = self._at.take(going), self._found.take(going)
        keys *= len(trie.words)
        keys += self._words[self._length :].take(starts)
        return starts, keys

    def _spread(self, size: int) -> _Spread:
        tokens, labels = self._shard.tokens, self._shard.labels
        shift = len(tokens).bit_length()
        cells = self._found << shift
        cells |= tokens.sentence_of.take(self._at)
        cells.sort()
        number, sentence = cells >> shift, cells & (2**shift - 1)
        fresh = run_starts(number) | run_starts(labels.document.take(sentence))
        bounds = offsets(np.bincount(number, minlength=size))
        documents = np.diff(offsets(fresh).take(bounds))
        rows = np.ones(len(cells), np.int64), sentence, bounds
        return _Spread(documents, sparse.csr_array(rows, (size, len(tokens))) @ self._has_role)

    @cached_property
    def _has_role(self) -> sparse.csr_array:
        return sparse.csr_array(self._shard.labels.has_role)


class _Held:
    """Shards in memory. Their walks go on from round to round, in threads if there are several."""

    def __init__(self, shards: Sequence[Shard], role: int | None) -> None:
        self._shards = [_on_role(shard, role) for shard in shards]
        self._walks: list[_Walk] = []

    def words(self) -> WordCounts:
        return total(map(WordCounts.of, self._shards))

    def round(self, trie: _Trie, more: bool) -> _Round:
        while self._shards:
            shard = self._shards.pop()
            numbers = trie.numbers(shard.tokens.vocabulary)
            self._walks += [_Walk(part, numbers) for part in _parts(shard)]
        if trie.longer:
            # Made here, or each thread would make it.
            trie.edges(len(trie.sizes))
        # A few parts at a time, since the results of all would take much memory.
        step = core_count() if len(self._walks) > 1 else 1
        groups = (self._walks[first : first + step] for first in range(0, len(self._walks), step))
        job = partial(_Walk.round, trie=trie, more=more)
        return total(result for group in groups for result in threaded(job, group))


@dataclass(frozen=True)
class _Sharded:
    """Shards wherever they are. Jobs keep no state, so each round walks from the first word."""

    shards: Shards
    role: int | None

    def words(self) -> WordCounts:
        return summed(self.shards, partial(_shard_words, self.role))

    def round(self, trie: _Trie, more: bool) -> _Round:
        return summed(self.shards, partial(_shard_round, self.role, trie, more))


def _parts(shard: Shard) -> list[Shard]:
    starts = shard.tokens.bounds[shard.labels.bounds[:-1]]
    cuts = np.diff(starts // _PART_TOKENS).nonzero()[0] + 1
    if not len(cuts):
        return [shard]
    return list(map(shard.select, np.split(np.arange(len(starts)), cuts)))


def _shard_words(role: int | None, shard: Shard) -> WordCounts:
    return WordCounts.of(_on_role(shard, role))


def _shard_round(role: int | None, trie: _Trie, more: bool, shard: Shard) -> _Round:
    return _Walk(_on_role(shard, role), trie.numbers(shard.tokens.vocabulary)).round(trie, more)


def _on_role(shard: Shard, role: int | None) -> Shard:
    """The shard with every sentence that lacks the role emptied."""
    if role is None:
        return shard
    tokens, kept = shard.tokens, shard.labels.has_role[:, role]
    ids, bounds = tokens.ids[np.repeat(kept, tokens.lengths)], offsets(tokens.lengths * kept)
    return Shard(replace(tokens, ids=ids, bounds=bounds, unsplit=None), shard.labels)

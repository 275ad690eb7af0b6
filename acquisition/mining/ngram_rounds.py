"""The rounds of counting n-grams: each finds the spread of one length, and counts the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import repeat

import numpy as np
from scipy import sparse

from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.mining.vocabulary import WordCounts
from cuebook.acquisition.shards.source import Shard, Shards, summed, total
from cuebook.corpus.arrays import Ints, offsets, run_starts
from cuebook.corpus.cores import core_count, threaded
from cuebook.lexicon.matching.transitions import Edges

# A large shard in memory is counted in parts of about so many tokens.
_PART_TOKENS = 2**19


@dataclass(frozen=True)
class NgramTrie:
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
class Spread:
    """For each n-gram, its documents, and its occurrences by role."""

    documents: Ints
    roles: sparse.csr_array

    def __add__(self, other: "Spread") -> "Spread":
        return Spread(self.documents + other.documents, self.roles + other.roles)

    @classmethod
    def joined(cls, spreads: Sequence["Spread"]) -> "Spread":
        roles = sparse.vstack([each.roles for each in spreads], format="csr")
        return cls(np.concatenate([each.documents for each in spreads]), roles)


@dataclass(frozen=True)
class Round:
    """The spread of a trie's longest n-grams, and the counts of those one word longer."""

    spread: Spread
    longer: KeyCounts

    def __add__(self, other: "Round") -> "Round":
        return Round(self.spread + other.spread, self.longer + other.longer)


class _Walk:
    """A shard's n-grams of one length that are in the trie: where they start, and their numbers."""

    def __init__(self, shard: Shard, numbers: Ints) -> None:
        """`numbers` has the trie's number for each word of the shard's vocabulary."""
        self._shard, self._length = shard, 1
        self._words = numbers.take(shard.tokens.ids)
        self._at = (self._words >= 0).nonzero()[0]
        self._found = self._words.take(self._at).astype(np.int64)

    def round(self, trie: NgramTrie, more: bool) -> Round:
        """Walk on to the trie's longest n-grams. Longer ones are counted only if `more`."""
        while self._length < len(trie.sizes):
            starts, keys = self._extensions(trie)
            self._length += 1
            hits, self._found = trie.edges(self._length).follow(keys)
            self._at = starts.take(hits)
            self._found -= 1
        keys = self._extensions(trie)[1] if more else np.zeros(0, np.int64)
        keys.sort()
        return Round(self._spread(trie.sizes[-1]), KeyCounts.of_sorted(keys))

    def _extensions(self, trie: NgramTrie) -> tuple[Ints, Ints]:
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

    def _spread(self, size: int) -> Spread:
        tokens, labels = self._shard.tokens, self._shard.labels
        shift = len(tokens).bit_length()
        cells = self._found << shift
        cells |= tokens.sentence_of.take(self._at)
        cells.sort()
        number, sentence = cells >> shift, cells & (2**shift - 1)
        fresh = run_starts(number) | run_starts(labels.document.take(sentence))
        bounds = offsets(np.bincount(number, minlength=size))
        seen = offsets(fresh).take(bounds)
        documents = seen[1:] - seen[:-1]
        rows = np.ones(len(cells), np.int64), sentence, bounds
        return Spread(documents, sparse.csr_array(rows, (size, len(tokens))) @ self._has_role)

    @cached_property
    def _has_role(self) -> sparse.csr_array:
        return sparse.csr_array(self._shard.labels.has_role)


class HeldRounds:
    """Shards in memory. Their walks go on from round to round, in threads if there are several."""

    def __init__(self, shards: Sequence[Shard], role: int | None) -> None:
        self._shards = [_on_role(shard, role) for shard in shards]
        self._walks: list[_Walk] = []

    def words(self) -> WordCounts:
        return total(map(WordCounts.of, self._shards))

    def round(self, trie: NgramTrie, more: bool) -> Round:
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
class ShardRounds:
    """Shards wherever they are. Jobs keep no state, so each round walks from the first word."""

    shards: Shards
    role: int | None

    def words(self) -> WordCounts:
        return summed(self.shards, partial(_shard_words, self.role))

    def round(self, trie: NgramTrie, more: bool) -> Round:
        return summed(self.shards, partial(_shard_round, self.role, trie, more))


def _parts(shard: Shard) -> list[Shard]:
    starts = shard.tokens.bounds[shard.labels.bounds[:-1]]
    cuts = np.diff(starts // _PART_TOKENS).nonzero()[0] + 1
    if not len(cuts):
        return [shard]
    return list(map(shard.select, np.split(np.arange(len(starts)), cuts)))


def _shard_words(role: int | None, shard: Shard) -> WordCounts:
    return WordCounts.of(_on_role(shard, role))


def _shard_round(role: int | None, trie: NgramTrie, more: bool, shard: Shard) -> Round:
    return _Walk(_on_role(shard, role), trie.numbers(shard.tokens.vocabulary)).round(trie, more)


def _on_role(shard: Shard, role: int | None) -> Shard:
    """The shard with every sentence that lacks the role emptied."""
    if role is None:
        return shard
    tokens, kept = shard.tokens, shard.labels.has_role[:, role]
    ids, bounds = tokens.ids[np.repeat(kept, tokens.lengths)], offsets(tokens.lengths * kept)
    return Shard(replace(tokens, ids=ids, bounds=bounds, unsplit=None), shard.labels)

"""Finding a trie's patterns, and their extensions, from every token of a shard at once.

Sentences are laid end to end, with more padding between them than a gap can cross. A token has up
to four readings, so its kth reading is number 4 * position + k. The views of a reading are the
bits of one byte, and so those of a whole token can be tested at once, as a 32-bit number.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cuebook.acquisition.mining.alphabet import Alphabet
from cuebook.acquisition.mining.trie import ANYWHERE, AT_START, Trie
from cuebook.acquisition.shards.source import Shard
from cuebook.corpus.arrays import Ints, offsets, ranges, run_starts
from cuebook.lexicon.matching.repeats import Repeats
from cuebook.lexicon.patterns import MAX_GAP_TOKENS

_PADDING = MAX_GAP_TOKENS + 1
_READINGS, _READING_BITS = 4, 2
_IN_EACH_BYTE = np.uint32(0x01010101)
# So many walks are extended at a time, which keeps the arrays in the processor's cache.
_BATCH = 2**15

_Views = NDArray[np.uint8]


class _Walks(NamedTuple):
    """Partial matches: the reading that each ended on, its node or key, and its possible views."""

    last: Ints
    node: Ints
    views: _Views


class Walker:
    """Walks a growing trie through a shard, and goes on from where its last call stopped.

    Sentences that the alphabet reads alike are walked once. The results number the sentences as
    `repeats.tokens` does.
    """

    def __init__(self, alphabet: Alphabet, shard: Shard) -> None:
        words = alphabet.numbers(shard.tokens)
        self.repeats = Repeats.of(shard.tokens, words if shard.is_repetitive else None)
        tokens = self.repeats.tokens
        self._width, self._shift = 2 * len(alphabet.symbols), len(tokens).bit_length()
        spans = tokens.lengths + _PADDING
        self._openings = offsets(spans)[:-1]
        self._sentence = np.repeat(np.arange(len(tokens), dtype=np.int32), spans)
        text = np.zeros(len(self._sentence), np.int64)
        text[ranges(self._openings, tokens.lengths)] = words.take(tokens.ids)
        symbols, views = alphabet.table
        self._keys = (2 * symbols).take(text, axis=0).ravel()
        self._views = views.take(text, axis=0).ravel()
        is_content = np.append(alphabet.content, False)[symbols]
        self._content_views = (views * is_content).take(text, axis=0).ravel()
        # The matches of each length so far, and the extensions of the longest if they are known.
        self._levels: list[list[_Walks]] = []
        self._extended: list[_Walks] | None = None

    def extensions(self, trie: Trie) -> tuple[Ints, Ints]:
        """The key of each extension of the longest patterns, and each sentence that it is in."""
        self._catch_up(trie)
        self._extended = list(self._steps(trie))
        return self._with_sentences(self._extended)

    def matches(self, trie: Trie) -> sparse.csr_array:
        """Nodes by sentences: 1 where the pattern matches in the sentence."""
        self._catch_up(trie)
        counts, sentences = np.zeros(len(trie), np.int64), [np.zeros(0, np.int64)]
        for node, sentence in map(self._with_sentences, self._levels):
            counts += np.bincount(node, minlength=len(trie))
            sentences.append(sentence)
        cells = np.ones(counts.sum(), np.int64), np.concatenate(sentences), offsets(counts)
        return sparse.csr_array(cells, shape=(len(trie), len(self._openings)))

    def _catch_up(self, trie: Trie) -> None:
        for edges in trie.levels[len(self._levels) :]:
            level = []
            for steps in self._extended or self._steps(trie):
                hits, nodes = edges.follow(steps.node)
                level.append(_Walks(steps.last.take(hits), nodes, steps.views.take(hits)))
            self._levels.append(level)
            self._extended = None

    def _with_sentences(self, batches: list[_Walks]) -> tuple[Ints, Ints]:
        """Each node or key with each sentence that it is in, once, sorted."""
        parts = [
            walks.node << self._shift | self._sentence.take(walks.last >> _READING_BITS)
            for walks in batches
        ]
        cells = np.concatenate([np.zeros(0, np.int64), *parts])
        cells.sort()
        cells = cells[run_starts(cells)]
        return cells >> self._shift, cells & (2**self._shift - 1)

    def _steps(self, trie: Trie) -> Iterator[_Walks]:
        """Batches of the longest matches so far, extended by one symbol, with their keys."""
        if not self._levels:
            yield from self._first_steps(anchors=trie.anchors)
            return
        direct, after_gap = self._worth_reading(trie)
        for walks in self._levels[-1]:
            at, keys = (walks.last >> _READING_BITS) + 1, walks.node * self._width
            views = walks.views * _IN_EACH_BYTE
            steps = [self._read(at, keys, views, direct)]
            if len(going := trie.may_gap.take(walks.node).nonzero()[0]):
                at, keys, views = at.take(going), keys.take(going) + 1, views.take(going)
                for gap in range(1, MAX_GAP_TOKENS + 1):
                    steps.append(self._read(at + gap, keys, views, after_gap))
            yield _Walks(*map(np.concatenate, zip(*steps, strict=True)))

    def _first_steps(self, *, anchors: bool) -> Iterator[_Walks]:
        readings = self._views.astype(bool).nonzero()[0]
        for start in range(0, len(readings), _BATCH):
            last = readings[start : start + _BATCH]
            keys = self._keys.take(last) + np.int64(ANYWHERE * self._width)
            yield _Walks(last, keys, self._views.take(last))
        if anchors:
            keys = np.full(len(self._openings), AT_START * self._width)
            views = np.full(len(keys), 0xFF * _IN_EACH_BYTE, np.uint32)
            yield self._read(self._openings, keys, views, self._views)

    def _worth_reading(self, trie: Trie) -> tuple[_Views, _Views]:
        """The views of the readings that may extend a match directly, and after a gap.

        A pattern is frequent only if it is still so without its first symbol. So an extension must
        end where one of the longest matches ends, and with the same kind of step.
        """
        ended = np.zeros((2, len(self._views)), bool)
        for walks in self._levels[-1]:
            ended.ravel()[walks.last + len(self._views) * trie.gapped.take(walks.node)] = True
        after_gap = ended[1] if len(self._levels) > 1 else ended[0]
        return self._views * ended[0], self._content_views * after_gap

    def _read(self, at: Ints, keys: Ints, views: NDArray[np.uint32], allowed: _Views) -> _Walks:
        """Every way to read the positions `at`, with the key of the edge that it would take."""
        left = (allowed.view(np.uint32).take(at) & views).view(np.uint8)
        found = left.astype(bool).nonzero()[0]
        walk = found >> _READING_BITS
        last = at.take(walk) << _READING_BITS | found & (_READINGS - 1)
        return _Walks(last, keys.take(walk) + self._keys.take(last), left.take(found))

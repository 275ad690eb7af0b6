"""Frequent pattern mining: every sequence of symbols that occurs in enough sentences.

The search is level-wise, as in Apriori (Agrawal and Srikant 1994). Each round extends the frequent
patterns of the last round by one symbol, counts the extensions over all shards, and only then drops
the rare ones, so the result is exact. The patterns are kept in a trie.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cuebook.acquisition.mining.alphabet import Alphabet, Symbol
from cuebook.acquisition.mining.key_counts import KeyCounts
from cuebook.acquisition.shards.source import Shard, Shards, summed
from cuebook.corpus.arrays import Bools, Ints, distinct, offsets, ranges
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.tally import Tally, tally
from cuebook.lexicon.matching.transitions import Edges
from cuebook.lexicon.patterns import MAX_GAP_TOKENS

ANYWHERE, AT_START = 0, 1
# The most symbols in a pattern.
LONGEST = 5
# In a large corpus, a pattern needs one in this many of the labelled sentences.
RAREST = 8000
_LONGEST_BEFORE_GAP = 3
_PADDING = MAX_GAP_TOKENS + 1


@dataclass(frozen=True)
class Support:
    """The minimum support, with a threshold for each kind of sentence.

    A sentence is marked if it is gold or has a role, and plain otherwise. A pattern in m marked and
    p plain sentences is frequent if m / `marked` + p / `plain` >= 1.
    """

    marked: int
    plain: int


@dataclass(frozen=True)
class Trie:
    """The frequent patterns as a prefix tree, in which each node is one pattern.

    Node i extends `parent[i]` by `symbol[i]`, after a gap if `gapped[i]`, and a gap may follow it
    if `may_gap[i]`. The first two nodes are the roots, `ANYWHERE` and `AT_START`; the second is
    used only with `anchors`. `levels` has the edges into the patterns of each length.
    """

    alphabet: Alphabet
    anchors: bool
    parent: Ints
    symbol: Ints
    gapped: Bools
    may_gap: Bools
    levels: tuple[Edges, ...] = ()

    def __len__(self) -> int:
        return len(self.parent)

    def path(self, node: int) -> tuple[bool, list[Symbol | None]]:
        """Whether the node's pattern is anchored, and its symbols, with None for a gap."""
        steps: list[Symbol | None] = []
        while node > AT_START:
            steps.append(self.alphabet.symbols[self.symbol[node]])
            if self.gapped[node]:
                steps.append(None)
            node = int(self.parent[node])
        return node == AT_START, steps[::-1]

    def sum_along(self, values: Ints | Bools) -> Ints:
        """For each node, the sum of `values`, which has one for each node, along its path."""
        own = values.astype(np.int64)
        own[: AT_START + 1] = 0
        sums = own
        for _ in self.levels[1:]:
            sums = own + sums[self.parent]
        return sums

    def pattern(self, node: int) -> str:
        anchored, steps = self.path(node)
        return " ".join(["^"] * anchored + [step.text if step else "*" for step in steps])


def mine(
    shards: Shards,
    alphabet: Alphabet,
    support: Support,
    *,
    longest: int,
    generalise: bool,
    progress: Progress = silent,
) -> tuple[Trie, Tally]:
    """The frequent patterns of up to `longest` symbols, and a row of counts for each node.

    With `generalise`, a pattern may be anchored, and may have one gap, between two content symbols.
    """
    roots, no = np.zeros(2, np.int64), np.zeros(2, bool)
    trie = Trie(alphabet, anchors=generalise, parent=roots, symbol=roots, gapped=no, may_gap=no)
    has_gap, content = no, alphabet.content
    for length in range(1, longest + 1):
        progress("Counting patterns", length - 1, longest + 1)
        counts = summed(shards, partial(_count_extensions, trie, support))
        keys = counts.keys[counts.counts >= support.marked * support.plain]
        if not len(keys):
            break
        # An edge's key is 2 * (parent * number of symbols + symbol) + gapped.
        rest, gapped = np.divmod(keys, 2)
        parent, symbol = np.divmod(rest, len(content))
        has_gap = np.append(has_gap, has_gap[parent] | (gapped > 0))
        may_gap = content[symbol] & ~has_gap[len(trie) :]
        trie = replace(
            trie,
            parent=np.append(trie.parent, parent),
            symbol=np.append(trie.symbol, symbol),
            gapped=np.append(trie.gapped, gapped > 0),
            may_gap=np.append(
                trie.may_gap, may_gap & (generalise and length <= _LONGEST_BEFORE_GAP)
            ),
            levels=(*trie.levels, Edges(keys, np.arange(len(keys)) + len(trie))),
        )
    progress("Counting patterns", longest, longest + 1)
    return trie, summed(shards, partial(_tally_nodes, trie))


class _Walks(NamedTuple):
    """Partial matches: the place that each ended on, its node or key, and its possible views."""

    last: Ints
    node: Ints
    views: Ints


def _count_extensions(trie: Trie, support: Support, shard: Shard) -> KeyCounts:
    """The support of each one-symbol extension in a shard, times marked * plain to stay whole."""
    walker = _Walker(trie, shard)
    longest = deque(walker.levels(), maxlen=1)
    extended = walker.next_steps(longest[0]) if longest else walker.first_steps()
    keys, sentence = walker.sentences(extended)
    marked = shard.labels.gold | shard.labels.labelled
    return KeyCounts.of_sorted(keys, np.where(marked, support.plain, support.marked).take(sentence))


def _tally_nodes(trie: Trie, shard: Shard) -> Tally:
    """The sentences, documents, gold and roles of each pattern in a shard."""
    walker, none = _Walker(trie, shard), np.zeros(0, np.int64)
    levels = map(walker.sentences, walker.levels())
    node, sentence = map(np.concatenate, zip((none, none), *levels, strict=True))
    bounds = offsets(np.bincount(node, minlength=len(trie)))
    ones = np.ones(len(node), np.int64)
    by_node = sparse.csr_array((ones, sentence, bounds), shape=(len(trie), len(shard.tokens)))
    return tally(by_node.T, shard.labels)


class _Walker:
    """Walks the trie from every token of a shard at once.

    Sentences are laid end to end, with more padding between them than a gap can cross. A token has
    up to four readings. Column k holds every token's kth symbol and its views, which are 0 if the
    token has no kth reading.
    """

    def __init__(self, trie: Trie, shard: Shard) -> None:
        tokens, content = shard.tokens, trie.alphabet.content
        self._trie, self._width = trie, 2 * len(content)
        self._shift = len(tokens).bit_length()
        spans = tokens.lengths + _PADDING
        self._sentence = np.repeat(np.arange(len(tokens), dtype=np.int32), spans)
        self._openings = offsets(spans)[:-1][: None if trie.anchors else 0]
        words = np.full(len(self._sentence), len(tokens.vocabulary))
        words[ranges(offsets(spans)[:-1], tokens.lengths)] = tokens.ids

        bounds, symbols, views = trie.alphabet.read(tokens)
        if trie.levels:
            # No pattern has more support than one of its symbols has alone.
            alone = np.zeros(len(content), bool)
            alone[trie.symbol[2:][trie.parent[2:] == ANYWHERE]] = True
            views = views * alone[symbols]
        counts, self._columns = np.diff(bounds), []
        for column in range(counts.max(initial=1)):
            symbol, view = np.zeros((2, len(counts) + 1), np.int32)
            having = (counts > column).nonzero()[0]
            rows = bounds[having] + column
            symbol[having], view[having] = symbols[rows], views[rows]
            after_gap = view * np.append(content, False)[symbol]
            by_gap = [each.astype(np.int8).take(words) for each in (view, after_gap)]
            self._columns.append(((2 * symbol).take(words), by_gap))

    def levels(self) -> Iterator[_Walks]:
        """The matches of the trie's patterns, a length at a time."""
        walks = None
        for edges in self._trie.levels:
            steps = self.first_steps() if walks is None else self.next_steps(walks)
            hits, nodes = edges.follow(steps.node)
            yield (walks := _Walks(steps.last.take(hits), nodes, steps.views.take(hits)))

    def first_steps(self) -> _Walks:
        """Every match of one symbol, with the key of its edge from a root."""
        steps = []
        for symbols, (views, _) in self._columns:
            openings = self._openings[views[self._openings] > 0]
            for root, at in ((ANYWHERE, (views > 0).nonzero()[0]), (AT_START, openings)):
                keys = symbols.take(at) + np.int64(root * self._width)
                steps.append(_Walks(at, keys, views.take(at)))
        return _Walks(*map(np.concatenate, zip(*steps, strict=True)))

    def next_steps(self, walks: _Walks) -> _Walks:
        """Every extension of `walks` by one symbol, directly or after a gap, with its key."""
        steps = list(self._steps(walks.last + 1, walks.node * self._width, walks.views, gap=False))
        going = self._trie.may_gap.take(walks.node).nonzero()[0]
        last, node, views = (column.take(going) for column in walks)
        keys = node * self._width + 1
        for gap in range(1, MAX_GAP_TOKENS + 1):
            steps += self._steps(last + (1 + gap), keys, views, gap=True)
        return _Walks(*map(np.concatenate, zip(*steps, strict=True)))

    def sentences(self, walks: _Walks) -> tuple[Ints, Ints]:
        """Each node or key with each sentence that it is in, once, sorted."""
        cells = distinct(walks.node << self._shift | self._sentence.take(walks.last))
        return cells >> self._shift, cells & (2**self._shift - 1)

    def _steps(self, at: Ints, keys: Ints, views: Ints, *, gap: bool) -> Iterator[_Walks]:
        """Every way to read the places `at`, with the key of the edge that it would take."""
        for symbols, allowed in self._columns:
            left = allowed[gap].take(at) & views
            kept = (left > 0).nonzero()[0]
            last = at.take(kept)
            yield _Walks(last, keys.take(kept) + symbols.take(last), left.take(kept))

"""Finding every pattern with enough support, exactly, one length at a time.

The patterns form a trie. A round counts the extensions of the last round's patterns over all
shards, and only then drops the rare ones (Agrawal and Srikant 1994), so nothing is lost on a guess.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cuebook.acquisition.alphabet import EVERY_VIEW, Alphabet, Symbol
from cuebook.acquisition.key_counts import KeyCounts
from cuebook.acquisition.shards import Shard, Shards, summed
from cuebook.corpus.arrays import Bools, Ints, distinct, offsets, ranges
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.edges import Edges
from cuebook.lexicon.evidence import Tally, tally
from cuebook.lexicon.patterns import MAX_GAP_TOKENS

ANYWHERE, AT_START = 0, 1
_LONGEST_BEFORE_GAP = 3


@dataclass(frozen=True)
class Support:
    """A pattern needs `marked` sentences that are gold or have a role, `plain` others, or a mix."""

    marked: int
    plain: int


@dataclass(frozen=True)
class Trie:
    """Node i extends `parent[i]` by `symbol[i]`, after a gap if `gapped[i]`.

    The first two nodes are the roots, `ANYWHERE` and `AT_START`.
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

    def pattern(self, node: int) -> str:
        anchored, steps = self.path(node)
        return " ".join(["^"] * anchored + [step.text if step else "*" for step in steps])


def mine(
    shards: Shards,
    alphabet: Alphabet,
    support: Support,
    longest: int,
    generalise: bool,
    progress: Progress = silent,
) -> tuple[Trie, Tally]:
    """The patterns of up to `longest` symbols, and the evidence for each node.

    With `generalise`, a pattern may be anchored, and may have one gap, between two cues.
    """
    roots, no = np.zeros(2, np.int64), np.zeros(2, bool)
    trie = Trie(alphabet, generalise, roots, roots, no, no)
    has_gap, cues = no, alphabet.cues
    for length in range(1, longest + 1):
        progress("Counting patterns", length - 1, longest + 1)
        counts = summed(shards, partial(_count_extensions, trie, support))
        keys = counts.keys[counts.counts >= support.marked * support.plain]
        if not len(keys):
            break
        rest, gapped = np.divmod(keys, 2)
        parent, symbol = np.divmod(rest, len(cues))
        has_gap = np.append(has_gap, has_gap[parent] | (gapped > 0))
        may_gap = cues[symbol] & ~has_gap[len(trie) :]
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
    """Partial matches: the token that each ended on, its node or key, and its possible views."""

    last: Ints
    node: Ints
    views: Ints


def _count_extensions(trie: Trie, support: Support, shard: Shard) -> KeyCounts:
    walker = _Walker(trie, shard)
    longest = deque(walker.levels(), maxlen=1)
    extended = walker.next_steps(longest[0]) if longest else walker.first_steps()
    sentences = max(len(shard.tokens), 1)
    cells = distinct(extended.node * sentences + shard.tokens.sentence_of[extended.last])
    keys, sentence = np.divmod(cells, sentences)
    marked = shard.labels.gold | shard.labels.labelled
    return KeyCounts.of_sorted(keys, np.where(marked, support.plain, support.marked)[sentence])


def _tally_nodes(trie: Trie, shard: Shard) -> Tally:
    sentences = max(len(shard.tokens), 1)
    cells = [
        distinct(walks.node * sentences + shard.tokens.sentence_of[walks.last])
        for walks in _Walker(trie, shard).levels()
    ]
    node, sentence = np.divmod(np.concatenate([np.zeros(0, np.int64), *cells]), sentences)
    bounds = offsets(np.bincount(node, minlength=len(trie)))
    ones = np.ones(len(node), np.int64)
    by_node = sparse.csr_array((ones, sentence, bounds), shape=(len(trie), len(shard.tokens)))
    return tally(by_node.T, shard.labels)


class _Walker:
    """Walks the trie from every token of a shard at once."""

    def __init__(self, trie: Trie, shard: Shard) -> None:
        tokens = shard.tokens
        bounds, self._symbols, self._views = trie.alphabet.read(tokens)
        self._trie = trie
        self._cues = trie.alphabet.cues
        self._firsts, self._counts = bounds[tokens.ids], np.diff(bounds)[tokens.ids]
        self._room = np.repeat(tokens.bounds[1:], tokens.lengths) - np.arange(len(tokens.ids)) - 1
        self._openings = tokens.bounds[:-1][tokens.lengths > 0][: None if trie.anchors else 0]

    def levels(self) -> Iterator[_Walks]:
        """The matches of the trie's patterns, a length at a time."""
        walks = None
        for edges in self._trie.levels:
            steps = self.first_steps() if walks is None else self.next_steps(walks)
            hits, nodes = edges.follow(steps.node)
            yield (walks := _Walks(steps.last[hits], nodes, steps.views[hits]))

    def first_steps(self) -> _Walks:
        anywhere = self._counts.nonzero()[0]
        at = np.concatenate([anywhere, self._openings])
        node = np.repeat([ANYWHERE, AT_START], [len(anywhere), len(self._openings)])
        return self._step(at, node, np.full(len(at), EVERY_VIEW, np.int32), gap=False)

    def next_steps(self, walks: _Walks) -> _Walks:
        room, steps = self._room[walks.last], []
        may_gap = self._trie.may_gap[walks.node]
        for gap in range(MAX_GAP_TOKENS + 1):
            going = ((room > gap) & (may_gap | (gap == 0))).nonzero()[0]
            at = walks.last[going] + 1 + gap
            steps.append(self._step(at, walks.node[going], walks.views[going], gap > 0))
        return _Walks(*map(np.concatenate, zip(*steps, strict=True)))

    def _step(self, at: Ints, node: Ints, views: Ints, gap: bool) -> _Walks:
        """Every way to read the tokens `at`, with the key of the edge that it would take."""
        choices = self._counts[at]
        walk = np.repeat(np.arange(len(at)), choices)
        rows = ranges(self._firsts[at], choices)
        symbol, views = self._symbols[rows], views[walk] & self._views[rows]
        kept = ((views > 0) & self._cues[symbol] if gap else views > 0).nonzero()[0]
        walk = walk[kept]
        return _Walks(
            at[walk], (node[walk] * len(self._cues) + symbol[kept]) * 2 + gap, views[kept]
        )

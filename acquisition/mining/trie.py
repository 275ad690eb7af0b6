"""Mined patterns as a prefix tree."""

from dataclasses import dataclass, replace

import numpy as np

from cuebook.acquisition.mining.alphabet import Alphabet, Symbol
from cuebook.corpus.arrays import Bools, Ints
from cuebook.lexicon.matching.transitions import Edges

ANYWHERE, AT_START = 0, 1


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

    @classmethod
    def empty(cls, alphabet: Alphabet, *, anchors: bool) -> "Trie":
        roots, no = np.zeros(2, np.int64), np.zeros(2, bool)
        return cls(alphabet, anchors, parent=roots, symbol=roots, gapped=no, may_gap=no)

    def extended(self, keys: Ints, *, gaps: bool) -> "Trie":
        """With one more level, of these sorted keys. `gaps` says if a gap may follow its nodes.

        An edge's key is 2 * (parent * number of symbols + symbol) + gapped.
        """
        rest, gapped = np.divmod(keys, 2)
        parent, symbol = np.divmod(rest, len(self.alphabet.symbols))
        # A pattern has at most one gap, which stands between two content symbols.
        has_gap = (self.sum_along(self.gapped)[parent] + gapped) > 0
        return replace(
            self,
            parent=np.append(self.parent, parent),
            symbol=np.append(self.symbol, symbol),
            gapped=np.append(self.gapped, gapped > 0),
            may_gap=np.append(self.may_gap, self.alphabet.content[symbol] & ~has_gap & gaps),
            levels=(*self.levels, Edges(keys, np.arange(len(keys)) + len(self))),
        )

    def only(self, kept: Bools) -> "Trie":
        """The `kept` nodes, in their order. The roots and their parents must be among them."""
        length = self.sum_along(np.ones(len(self), bool))[kept]
        parent = (np.cumsum(kept) - 1)[self.parent[kept]]
        symbol, gapped = self.symbol[kept], self.gapped[kept]
        keys = 2 * (parent * len(self.alphabet.symbols) + symbol) + gapped
        by_length = (np.flatnonzero(length == each) for each in range(1, length.max() + 1))
        levels = tuple(Edges(keys[nodes], nodes) for nodes in by_length)
        return Trie(self.alphabet, self.anchors, parent, symbol, gapped, self.may_gap[kept], levels)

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

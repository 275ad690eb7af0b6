"""Frequent pattern mining: every sequence of symbols that occurs in enough sentences.

The search is level-wise, as in Apriori (Agrawal and Srikant 1994). Each round extends the patterns
of the last round by one symbol, counts the extensions over all shards, and drops the rare ones.

A large corpus has too many rare extensions to hold, so a round keeps only the heavy hitters. Their
counts may be a little low, so it also keeps the patterns that are a little short of the support.
A last pass counts every pattern exactly and drops those, so the result is exact.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cuebook.acquisition.mining.alphabet import Alphabet
from cuebook.acquisition.mining.key_counts import HeavyHitters, KeyCounts
from cuebook.acquisition.mining.trie import AT_START, Trie
from cuebook.acquisition.mining.walker import Walker
from cuebook.acquisition.shards.source import HeldShards, Pair, Shard, Shards, summed
from cuebook.corpus.arrays import Ints
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.tally import Tally

# The most symbols in a pattern.
LONGEST = 5
# In a large corpus, a pattern needs one in this many of the labelled sentences.
RAREST = 8000
_LONGEST_BEFORE_GAP = 3
# A sum of extensions holds so many, at 16 bytes each. With a support of one sentence in `RAREST`,
# that is enough for a corpus of any size.
_CAPACITY = 2**20
# Up to this many tokens in memory, each round goes on from the matches of the last. They take
# about 200 bytes for each token.
_REMEMBERED_TOKENS = 1_500_000

_WalkerOf = Callable[[Shard], Walker]


@dataclass(frozen=True)
class Support:
    """The minimum support, with a threshold for each kind of sentence.

    A sentence is marked if it is gold or has a role, and plain otherwise. A pattern in m marked and
    p plain sentences is frequent if m / `marked` + p / `plain` >= 1.
    """

    marked: int
    plain: int

    @property
    def least_weight(self) -> int:
        """The sum of `weights` from which a pattern is frequent."""
        return self.marked * self.plain

    def weights(self, shard: Shard) -> Ints:
        """What each sentence adds to the support, times marked * plain to stay whole."""
        return np.where(shard.labels.gold | shard.labels.labelled, self.plain, self.marked)


def mine(
    shards: Shards,
    alphabet: Alphabet,
    support: Support,
    *,
    longest: int,
    generalise: bool,
    progress: Progress = silent,
    capacity: int = _CAPACITY,
) -> tuple[Trie, Tally]:
    """The frequent patterns of up to `longest` symbols, and a row of counts for each node.

    With `generalise`, a pattern may be anchored, and may have one gap, between two content symbols.
    `capacity` is the number of extensions to hold at once. It affects only time and memory.
    """
    trie, walker_of = Trie.empty(alphabet, anchors=generalise), _walkers(shards, alphabet)
    while (length := len(trie.levels) + 1) <= longest:
        progress("Counting patterns", length - 1, longest + 1)
        heavy = summed(shards, partial(_count_extensions, walker_of, trie, support, capacity))
        if 2 * heavy.error >= support.least_weight:
            capacity *= 4
            continue
        if not len(keys := heavy.possibly_reaching(support.least_weight)):
            break
        trie = trie.extended(keys, gaps=generalise and length <= _LONGEST_BEFORE_GAP)
    progress("Counting patterns", longest, longest + 1)
    exact = summed(shards, partial(_tally_nodes, walker_of, trie, support))
    counts, frequent = exact.first, exact.second >= support.least_weight
    frequent[: AT_START + 1] = True
    if frequent.all():
        return trie, counts
    return trie.only(frequent), counts[frequent.nonzero()[0]]


def _walkers(shards: Shards, alphabet: Alphabet) -> _WalkerOf:
    """What gives a shard's walker: the same in each round if there is room, or else a new one."""
    held = shards.shards if isinstance(shards, HeldShards) else ()
    if held and sum(len(shard.tokens.ids) for shard in held) <= _REMEMBERED_TOKENS:
        walkers = {id(shard): Walker(alphabet, shard) for shard in held}
        return lambda shard: walkers[id(shard)]
    return partial(Walker, alphabet)


def _count_extensions(
    walker_of: _WalkerOf, trie: Trie, support: Support, capacity: int, shard: Shard
) -> HeavyHitters:
    """The weight of each extension of the trie's longest patterns, by the key of its edge."""
    walker = walker_of(shard)
    keys, sentence = walker.extensions(trie)
    weights = walker.repeats.summed(support.weights(shard))
    return HeavyHitters(KeyCounts.of_sorted(keys, weights.take(sentence)), capacity)


def _tally_nodes(
    walker_of: _WalkerOf, trie: Trie, support: Support, shard: Shard
) -> Pair[Tally, Ints]:
    """The sentences, documents, gold and roles of each pattern in a shard, and its weight."""
    walker = walker_of(shard)
    by_node, repeats = walker.matches(trie), walker.repeats
    weights = by_node @ repeats.summed(support.weights(shard))
    return Pair(repeats.tally(by_node.T, shard.labels), weights)

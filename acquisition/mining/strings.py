"""Recurring strings of tokens, and where they begin and end, for text without spaces.

A phrase shows its edges by the variety of what stands beside it (Harris 1955; Feng et al. 2004).
Many characters follow 结果表明, so it is whole. Nearly always 明 follows 结果表, so that is not.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cuebook.acquisition.mining.alphabet import LITERAL, Alphabet, Symbol, literal_alphabet
from cuebook.acquisition.mining.miner import Support, mine
from cuebook.acquisition.mining.trie import ANYWHERE, AT_START, Trie
from cuebook.acquisition.mining.vocabulary import count_vocabulary
from cuebook.acquisition.shards.source import Shard, Source, summed
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.placeholders import NUM
from cuebook.corpus.text.unspaced import has_unspaced, joined
from cuebook.lexicon.matching.tally import Tally

# The most tokens in a string. A Thai phrase of six words has about twenty.
LONGEST = 28
# A corpus is mined in this way if this share of its tokens is in unspaced scripts.
_UNSPACED_SHARE = 0.4


@dataclass(frozen=True)
class Strings:
    """The frequent strings that have no punctuation. Each array has a row for each.

    `before` and `after` are the largest share of a string's sentences in which one and the same
    token stands on that side. `opens` is the share in which it starts the sentence or follows
    punctuation, and `closes` that in which punctuation follows it.
    """

    trie: Trie
    nodes: Ints
    counts: Tally
    length: Ints
    before: Floats
    after: Floats
    opens: Floats
    closes: Floats
    spellings: Mapping[str, str]

    def whole(self, share: float) -> Bools:
        """Which strings have no neighbour in this share of their sentences."""
        return (self.before < share) & (self.after < share)

    def words(self, row: int) -> tuple[str, ...]:
        return tuple(step.concept for step in self.trie.path(int(self.nodes[row]))[1] if step)

    def pattern(self, row: int) -> str:
        return joined(step.text for step in self.trie.path(int(self.nodes[row]))[1] if step)


def is_unspaced(source: Source) -> bool:
    """Whether the text is mostly in unspaced scripts, whatever its language is said to be."""
    unspaced, every = summed(source.shards, _count_unspaced)
    return bool(unspaced and unspaced >= _UNSPACED_SHARE * every)


def mine_strings(source: Source, support: Support, progress: Progress = silent) -> Strings:
    """Count every string with this support, and what stands beside it."""
    progress("Counting words", 0, 1)
    vocabulary = count_vocabulary(source.shards, source.language)
    literal = literal_alphabet(vocabulary)
    # Without content symbols there are no gaps, so that `generalise` adds only the anchors.
    symbols = [symbol._replace(is_content=False) for symbol in literal.symbols]
    alphabet = Alphabet(
        (*symbols, Symbol(NUM, is_content=False, concept=NUM)),
        {**literal.readings, NUM: ((len(symbols), LITERAL),)},
    )
    trie, counts = mine(
        source.shards, alphabet, support, longest=LONGEST + 1, generalise=True, progress=progress
    )
    is_mark = np.array([not any(map(str.isalnum, each.text)) for each in alphabet.symbols])
    length = trie.sum_along(np.ones(len(trie), bool))
    anchored = trie.sum_along(trie.parent == AT_START) > 0
    first = trie.sum_along(np.where(length == 1, trie.symbol, 0))
    shorter, sentences = _without_first(trie), counts.sentences

    before, after, opens, closes = np.zeros((4, len(trie)), np.int64)
    free = (length > 1) & ~anchored
    marked_left, marked_right = free & is_mark[first], free & is_mark[trie.symbol]
    for operation, values, targets, chosen in (
        (np.maximum, before, shorter, free & ~marked_left),
        (np.maximum, after, trie.parent, free & ~marked_right),
        (np.add, opens, shorter, marked_left | anchored),
        (np.add, closes, trie.parent, marked_right),
    ):
        operation.at(values, targets[chosen], sentences[chosen])
    plain = ~anchored & (trie.sum_along(is_mark[trie.symbol]) == 0)
    nodes = np.flatnonzero(plain & (length > 0) & (length <= LONGEST))
    return Strings(
        trie=trie,
        nodes=nodes,
        counts=counts[nodes],
        length=length[nodes],
        before=before[nodes] / sentences[nodes],
        after=after[nodes] / sentences[nodes],
        opens=opens[nodes] / sentences[nodes],
        closes=closes[nodes] / sentences[nodes],
        spellings=vocabulary.spellings,
    )


def _without_first(trie: Trie) -> Ints:
    """For each node, that of the same pattern less its anchor, or else less its first symbol."""
    length = trie.sum_along(np.ones(len(trie), bool))
    width, shorter = len(trie.alphabet.symbols), np.full(len(trie), ANYWHERE)
    keys = trie.parent[AT_START + 1 :] * width + trie.symbol[AT_START + 1 :]
    order = np.argsort(keys)
    for level in range(1, len(trie.levels) + 1):
        nodes = np.flatnonzero((length == level) & (trie.parent != ANYWHERE))
        # Every part of a frequent pattern is frequent, so each of these keys is there.
        wanted = shorter[trie.parent[nodes]] * width + trie.symbol[nodes]
        shorter[nodes] = order[np.searchsorted(keys, wanted, sorter=order)] + AT_START + 1
    return shorter


def _count_unspaced(shard: Shard) -> Ints:
    """The number of tokens in unspaced scripts, and that of all tokens."""
    tokens = shard.tokens
    if not tokens.unsplit:
        return np.array([0, len(tokens.ids)])
    unspaced = np.array([has_unspaced(word) for word in tokens.vocabulary])
    return np.array([unspaced[tokens.ids].sum(), len(tokens.ids)])

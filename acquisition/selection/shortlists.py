"""The shortlists of mined patterns: those that may head an entry, and those that may be cues."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice, zip_longest

import numpy as np

from cuebook.acquisition.entries.synonyms import signal_words
from cuebook.acquisition.mining.trie import AT_START
from cuebook.acquisition.selection.associated import Mined
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import Steps, concepts, is_phrase
from cuebook.acquisition.selection.signals import CONNECTIVE, WEAK_ASSOCIATION, Signals
from cuebook.corpus.arrays import Bools, Ints
from cuebook.corpus.text.placeholders import PLACEHOLDERS

# So many patterns with the same content symbols are shortlisted for a label, and as cues.
_VARIANTS_OF_A_PHRASE, _VARIANTS_OF_A_CUE = 4, 6
# Patterns with the very same counts, in this many sentences, are pieces of one stock sentence.
_STOCK_SENTENCES = 50
# Of patterns with the same counts, the longer is the better phrase and the shorter the better cue.
# A symbol adds this share of merit, and a content symbol twice as much.
_SYMBOL_BONUS = 0.03
_USUAL_DOCUMENTS = 10
_ARTICLES = frozenset(("a", "an", "the"))


def phrase_shortlist(
    mined: Mined, grader: Grader, *, topics: frozenset[str], size: int, language: str
) -> Ints:
    """Up to `size` nodes that may be quotable, which the labels take in turns, best first.

    They have two or more words, and no gap, comma, broad class, placeholder or word among `topics`.
    """
    trie, symbols = mined.trie, mined.trie.alphabet.symbols
    if not len(mined.best_first):
        return mined.best_first
    unfit = np.array(
        [
            symbol.is_broad
            or symbol.text in (*PLACEHOLDERS, ",")
            or (symbol.text.removeprefix("~") in topics and not symbol.in_word_class)
            for symbol in symbols
        ]
    )
    article = np.array([symbol.text in _ARTICLES for symbol in symbols])
    length = trie.sum_along(np.ones(len(trie), bool))
    fit: Bools = trie.sum_along(unfit[trie.symbol] | trie.gapped) == 0
    fit &= (length > 1) & ~article[trie.symbol]
    nodes = np.flatnonzero(fit & mined.widespread)
    signals = Signals.of(mined.counts[nodes], grader)
    fullness = length + trie.sum_along(trie.alphabet.content[trie.symbol])
    merit = signals.merit * (1 + _SYMBOL_BONUS * fullness[nodes])
    order = np.lexsort((_generality(mined)[nodes], -merit))
    opens = np.isin(nodes, _openers(mined))
    # A lexicon lists the usual connectives and phrases of argument, whatever they go with.
    general = signal_words(language)
    other = [s.is_content and s.text.removeprefix("~") not in general for s in symbols]
    usual = trie.sum_along(np.array(other)[trie.symbol])[nodes] == 0
    usual &= signals.documents >= _USUAL_DOCUMENTS
    order = order[((signals.association >= WEAK_ASSOCIATION) | opens | usual)[order]]
    nodes, label = nodes[order], np.where(opens, CONNECTIVE, signals.label)[order]
    queues = (
        _varied(mined, nodes[label == each], _VARIANTS_OF_A_PHRASE, language)
        for each in np.unique(label)
    )
    in_turns = (node for turn in zip_longest(*queues) for node in turn if node is not None)
    return np.array(list(islice(in_turns, size)), np.int64)


def _openers(mined: Mined) -> Ints:
    """The anchored nodes that a comma usually follows, as one does "in conclusion"."""
    trie, sentences = mined.trie, mined.counts.sentences
    is_comma = np.array([symbol.text == "," for symbol in trie.alphabet.symbols])[trie.symbol]
    anchored = trie.sum_along(trie.parent == AT_START) > 0
    usual = 2 * sentences >= sentences[trie.parent]
    openers: Ints = trie.parent[is_comma & anchored & usual]
    return openers


def cue_shortlist(mined: Mined, *, size: int, language: str) -> Ints:
    """The `size` most strongly associated nodes, with few variants of any one."""
    trie, nodes = mined.trie, mined.best_first
    if not len(nodes):
        return nodes
    length = trie.sum_along(np.ones(len(trie), bool))
    # Equal associations are not always neighbours, so each takes the rank of the first of them.
    _, first, equal = np.unique(mined.association[nodes], return_index=True, return_inverse=True)
    nodes = nodes[np.lexsort((_generality(mined)[nodes], length[nodes], first[equal]))]
    varied = _varied(mined, nodes, _VARIANTS_OF_A_CUE, language)
    return np.array(list(islice(varied, size)), np.int64)


def _generality(mined: Mined) -> Ints:
    """For each node, its `~words`, word classes, gaps and anchors. The plainer wins a tie."""
    trie = mined.trie
    general = np.array([symbol.text[0] in "~@" for symbol in trie.alphabet.symbols], np.int64)
    return trie.sum_along(general[trie.symbol] + trie.gapped + (trie.parent == AT_START))


def _varied(mined: Mined, nodes: Ints, variants: int, language: str) -> Iterator[int]:
    """The nodes that read as phrases, less repeats and all but the first `variants` of each."""
    taken, seen = Counter[frozenset[str]](), set[Hashable]()
    for node in map(int, nodes):
        anchored, steps = mined.trie.path(node)
        content = frozenset(step.concept for step in steps if step and step.is_content)
        if taken[content] >= variants or not is_phrase(anchored, steps, language):
            continue
        if (identity := _identity(mined, node, steps)) not in seen:
            seen.add(identity)
            taken[content] += 1
            yield node


def _identity(mined: Mined, node: int, steps: Steps) -> Hashable:
    """Equal for patterns that almost surely match the same sentences."""
    counts = mined.counts
    figures = counts.sentences[node], counts.documents[node], counts.gold[node]
    content = frozenset(concepts(steps) if figures[0] < _STOCK_SENTENCES else ())
    return figures, counts.role_units[node].tobytes(), content

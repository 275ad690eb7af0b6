"""The frequent patterns that go with gold or with a role, from which all phrases are chosen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np

from cuebook.acquisition.mining.alphabet import general_alphabet
from cuebook.acquisition.mining.miner import RAREST, Support, mine
from cuebook.acquisition.mining.trie import Trie
from cuebook.acquisition.mining.vocabulary import Vocabulary, count_vocabulary
from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import WordClasses

# The minimum support in sentences that are gold or have a role; lower if there are few of those.
_MIN_SUPPORT, _MIN_SUPPORT_SMALL_CORPUS = 3, 2
# The minimum G² of a pattern with gold or with some role.
_MIN_ASSOCIATION = 2.0
# A pattern must occur in this many documents, or in a fifth of them if that is fewer.
_MIN_DOCUMENTS = 3


@dataclass(frozen=True, kw_only=True)
class Search:
    """Which patterns to count.

    `left_out` gives the words that make up a share of the running content words, and `shares` has
    that share for each meaning of quality. A corpus is small below `small_corpus` sentences that
    are gold or have a role. `longest` is the most symbols in a pattern.
    """

    left_out: Callable[[Vocabulary, float, str], Bools]
    shares: Mapping[str, float]
    small_corpus: int
    longest: int


@dataclass(frozen=True)
class Mined:
    """Every frequent pattern of a corpus. `counts` and `association` have a row for each node.

    `association` is the highest G², and `best_first` lists the nodes that pass the thresholds.
    `widespread` says which nodes are in enough documents.
    """

    vocabulary: Vocabulary
    trie: Trie
    counts: Tally
    association: Floats
    best_first: Ints
    widespread: Bools


def mine_associated(
    source: Source,
    grader: Grader,
    search: Search,
    *,
    word_classes: WordClasses,
    progress: Progress = silent,
) -> Mined:
    """Count the patterns that are free of subject matter, and measure their association."""
    progress("Counting words", 0, 1)
    vocabulary = count_vocabulary(source.shards, source.language)
    trie, counts = _frequent_patterns(
        source, grader, search, vocabulary=vocabulary, word_classes=word_classes, progress=progress
    )
    progress("Choosing phrases", 0, 1)
    widespread = counts.documents >= min(_MIN_DOCUMENTS, ceil(int(grader.totals.documents[0]) / 5))
    association, best_first = _associated(counts, grader)
    return Mined(
        vocabulary, trie, counts, association, best_first[widespread[best_first]], widespread
    )


def _frequent_patterns(
    source: Source,
    grader: Grader,
    search: Search,
    *,
    vocabulary: Vocabulary,
    word_classes: WordClasses,
    progress: Progress,
) -> tuple[Trie, Tally]:
    support = _minimum_support(grader.totals, search.small_corpus)
    alphabet = general_alphabet(
        vocabulary,
        left_out=search.left_out(vocabulary, search.shares[grader.meaning], source.language),
        word_classes=word_classes,
        language=source.language,
        min_count=support.marked,
    )
    return mine(
        source.shards, alphabet, support, longest=search.longest, generalise=True, progress=progress
    )


def _minimum_support(totals: Tally, small_corpus: int) -> Support:
    sentences = int(totals.sentences[0])
    marked = max(int(totals.gold[0]), round(totals.roles.sum()), 1)
    floor = _MIN_SUPPORT_SMALL_CORPUS if marked < small_corpus else _MIN_SUPPORT
    least = max(floor, marked // RAREST)
    # A negative phrase needs so many plain sentences that chance would have made some of them gold:
    # two thirds of `least`, which is usually two.
    return Support(marked=least, plain=max(least, ceil(least * 2 / 3 * sentences / marked)))


def _associated(counts: Tally, grader: Grader) -> tuple[Floats, Ints]:
    """Each pattern's highest G², and the patterns that pass its threshold, best first.

    Patterns are ranked once by their G² with gold and once by that with their best role. The two
    rankings are interleaved, so that the one with the larger values does not crowd the other out.
    """
    totals, measures = grader.totals, []
    if grader.meaning == "gold":
        gold = log_likelihood_ratio(counts.gold, counts.sentences, totals.gold, totals.sentences)
        # A pattern that avoids gold is useful too, as a negative phrase.
        measures.append(np.abs(gold))
    if len(grader.scheme.roles) > 1:
        measures.append(_best_role_association(counts, totals))
    if not measures:
        return np.zeros(len(counts)), np.zeros(0, np.int64)
    association = np.max(measures, axis=0)
    ranks = np.empty((len(measures), len(counts)), np.int64)
    for row, values in zip(ranks, measures, strict=True):
        row[np.argsort(-values, kind="stable")] = np.arange(len(counts))
    passed = np.flatnonzero(association >= _MIN_ASSOCIATION)
    return association, passed[np.argsort(np.min(ranks, axis=0)[passed], kind="stable")]


def _best_role_association(counts: Tally, totals: Tally) -> Floats:
    roles, overall = counts.roles, totals.roles[0]
    matches, best = roles.sum(axis=1), np.zeros(len(counts))
    for role, total in enumerate(overall):
        # The ratio is negative, or zero, for the many patterns that do not favour the role.
        hits = roles[:, role]
        rows = np.flatnonzero((hits > 0) & (hits * overall.sum() >= matches * total))
        ratio = log_likelihood_ratio(hits[rows], matches[rows], total, overall.sum())
        best[rows] = np.maximum(best[rows], ratio)
    return best

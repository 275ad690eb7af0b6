"""The default method of acquisition: contrast pattern mining.

It finds the patterns that set gold sentences, or those of one role, apart from the rest.
`contrast_patterns` lists the stages. The thresholds here decide which patterns are kept, and the
weights in `ranking` decide their order.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy import sparse

from cuebook.acquisition.mining.alphabet import general_alphabet
from cuebook.acquisition.mining.miner import LONGEST, RAREST, Support, Trie, mine
from cuebook.acquisition.mining.vocabulary import Vocabulary, count_vocabulary
from cuebook.acquisition.selection import ranking
from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import Steps, concepts, is_phrase
from cuebook.acquisition.selection.redundancy import near_duplicates, overlaps, subsumed
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import WordClasses

# The share of running content words that is left out as subject matter, by what quality means.
# Where every sentence has a role, words of the field ("patients", "court") signal many of them.
_SUBJECT_MATTER = {"gold": 0.65, "class": 0.05}
# The minimum support in sentences that are gold or have a role; lower if there are few of those.
_MIN_SUPPORT, _MIN_SUPPORT_SMALL_CORPUS, _SMALL_CORPUS = 3, 2, 200
# The minimum G² of a pattern with gold or with some role.
_MIN_ASSOCIATION = 2.0
# A pattern must occur in this many documents, or in a fifth of them if that is fewer.
_MIN_DOCUMENTS = 3
# The shortlist is this many times the limit, since most of it turns out to be redundant.
_SHORTLIST_FACTOR = {"gold": 2.5, "class": 3.5}
_MIN_SHORTLIST = 1000


@dataclass(frozen=True)
class Shortlist:
    """The patterns still in the running, most strongly associated first.

    Each field has a row for each pattern. `anchored` patterns begin with `^`. `association` is the
    highest G², and `shared` counts the sentences that two related patterns both match.
    """

    patterns: list[str]
    anchored: list[bool]
    steps: list[Steps]
    counts: Tally
    association: Floats
    shared: sparse.csr_array

    def select(self, rows: Ints) -> "Shortlist":
        return Shortlist(
            patterns=[self.patterns[row] for row in rows],
            anchored=[self.anchored[row] for row in rows],
            steps=[self.steps[row] for row in rows],
            counts=self.counts[rows],
            association=self.association[rows],
            shared=self.shared[rows][:, rows],
        )


def contrast_patterns(
    source: Source,
    grader: Grader,
    *,
    word_classes: WordClasses,
    limit: int,
    progress: Progress = silent,
) -> dict[str, float]:
    """At most `limit` patterns, each with its score for the order of review."""
    # 1. Count the words, and find which are subject matter.
    progress("Counting words", 0, 1)
    vocabulary = count_vocabulary(source.shards, source.language)

    # 2. Count every frequent pattern of the other words, their inflections and their classes.
    trie, counts = _frequent_patterns(source, grader, vocabulary, word_classes, progress)

    # 3. Measure how strongly each goes with gold or with a role.
    progress("Choosing phrases", 0, 1)
    association, best_first = _associated(counts, grader)

    # 4. Shortlist the strongest that read as phrases.
    size = max(_SHORTLIST_FACTOR[grader.meaning] * limit, _MIN_SHORTLIST)
    nodes = _first_phrases(trie, best_first, size=size, language=source.language)
    if not len(nodes):
        return {}
    shortlist = _shortlist(
        source, trie, nodes, counts=counts, association=association, word_classes=word_classes
    )

    # 5. Of patterns that match nearly the same sentences, keep the best worded.
    shortlist = _without_near_duplicates(shortlist)

    # 6. Drop those that only narrow a wider pattern, and cut to the limit.
    redundant = subsumed(shortlist.shared, shortlist.counts, shortlist.steps)
    shortlist = shortlist.select(np.flatnonzero(~redundant)[:limit])

    # 7. Score each for review.
    scores = ranking.review_scores(
        association=shortlist.association,
        steps=shortlist.steps,
        counts=shortlist.counts,
        grader=grader,
        vocabulary=vocabulary,
    )

    # 8. Lower the scores of those whose sentences a better pattern already finds.
    scores = ranking.discount_overlaps(shortlist.shared, scores)
    return {p: round(float(score), 4) for p, score in zip(shortlist.patterns, scores, strict=True)}


def _frequent_patterns(
    source: Source,
    grader: Grader,
    vocabulary: Vocabulary,
    word_classes: WordClasses,
    progress: Progress,
) -> tuple[Trie, Tally]:
    support = _minimum_support(grader.totals)
    alphabet = general_alphabet(
        vocabulary,
        left_out=vocabulary.subject_matter(_SUBJECT_MATTER[grader.meaning]),
        word_classes=word_classes,
        language=source.language,
        min_count=support.marked,
    )
    return mine(
        source.shards, alphabet, support, longest=LONGEST, generalise=True, progress=progress
    )


def _minimum_support(totals: Tally) -> Support:
    sentences = int(totals.sentences[0])
    marked = max(int(totals.gold[0]), round(totals.roles.sum()), 1)
    floor = _MIN_SUPPORT_SMALL_CORPUS if marked < _SMALL_CORPUS else _MIN_SUPPORT
    least = max(floor, marked // RAREST)
    # A negative phrase needs so many plain sentences that chance would have made some of them gold:
    # two thirds of `least`, which is usually two.
    return Support(marked=least, plain=max(least, ceil(least * 2 / 3 * sentences / marked)))


def _associated(counts: Tally, grader: Grader) -> tuple[Floats, Ints]:
    """Each pattern's highest G², and the patterns that pass the thresholds, best first.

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
    ranks = [np.argsort(np.argsort(-values, kind="stable"), kind="stable") for values in measures]
    min_documents = min(_MIN_DOCUMENTS, ceil(int(totals.documents[0]) / 5))
    passed = np.flatnonzero((association >= _MIN_ASSOCIATION) & (counts.documents >= min_documents))
    return association, passed[np.argsort(np.min(ranks, axis=0)[passed], kind="stable")]


def _best_role_association(counts: Tally, totals: Tally) -> Floats:
    roles, overall = counts.roles, totals.roles[0]
    matches, best = roles.sum(axis=1), np.zeros(len(counts))
    for role, total in enumerate(overall):
        ratio = log_likelihood_ratio(roles[:, role], matches, total, overall.sum())
        np.maximum(best, ratio, out=best)
    return best


def _first_phrases(trie: Trie, nodes: Ints, *, size: float, language: str) -> Ints:
    """The first `size` of the trie's `nodes` whose patterns read as phrases."""
    found = []
    for node in nodes.tolist():
        if is_phrase(*trie.path(node), language):
            found.append(node)
            if len(found) >= size:
                break
    return np.array(found, np.int64)


def _shortlist(
    source: Source,
    trie: Trie,
    nodes: Ints,
    *,
    counts: Tally,
    association: Floats,
    word_classes: WordClasses,
) -> Shortlist:
    """The patterns of the trie's `nodes`, with one more pass over the corpus for their overlaps."""
    patterns = [trie.pattern(node) for node in nodes.tolist()]
    paths = [trie.path(node) for node in nodes.tolist()]
    matcher = Matcher(patterns, word_classes, source.language)
    return Shortlist(
        patterns=patterns,
        anchored=[anchored for anchored, _ in paths],
        steps=[steps for _, steps in paths],
        counts=counts[nodes],
        association=association[nodes],
        shared=overlaps(source.shards, matcher, [concepts(steps) for _, steps in paths]),
    )


def _without_near_duplicates(shortlist: Shortlist) -> Shortlist:
    completeness = np.array(list(map(ranking.completeness, shortlist.anchored, shortlist.steps)))
    duplicate = near_duplicates(shortlist.shared, preference=shortlist.association * completeness)
    return shortlist.select(np.flatnonzero(~duplicate))

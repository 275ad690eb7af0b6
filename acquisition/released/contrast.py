"""The contrast method as released, which ranks patterns one by one.

It finds the patterns that set gold sentences, or those of one role, apart from the rest.
`contrast_patterns` lists the stages. The thresholds here decide which patterns are kept, and the
weights in `ranking` decide their order.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.acquisition.mining.miner import LONGEST
from cuebook.acquisition.mining.trie import Trie
from cuebook.acquisition.released import ranking
from cuebook.acquisition.released.redundancy import near_duplicates, overlaps, subsumed
from cuebook.acquisition.selection.associated import Search, mine_associated
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import Steps, concepts, is_phrase
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.tokens import UNSPLIT_RULES
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import WordClasses

_SEARCH = Search(
    left_out=lambda vocabulary, share, language: vocabulary.subject_matter(share),
    shares={"gold": 0.65, "class": 0.05},
    small_corpus=200,
    longest=LONGEST,
)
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
    # 1 to 3. Count the words and the frequent patterns, and measure their association.
    mined = mine_associated(source, grader, _SEARCH, word_classes=word_classes, progress=progress)
    trie, counts, association = mined.trie, mined.counts, mined.association

    # 4. Shortlist the strongest that read as phrases.
    size = max(_SHORTLIST_FACTOR[grader.meaning] * limit, _MIN_SHORTLIST)
    nodes = _first_phrases(trie, mined.best_first, size=size, language=source.language)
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
        vocabulary=mined.vocabulary,
    )

    # 8. Lower the scores of those whose sentences a better pattern already finds.
    scores = ranking.discount_overlaps(shortlist.shared, scores)
    return {p: round(float(score), 4) for p, score in zip(shortlist.patterns, scores, strict=True)}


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
    matcher = Matcher(patterns, word_classes, source.language, rules=UNSPLIT_RULES)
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

"""The order in which the contrast method's candidates are reviewed, with every weight behind it.

G² alone puts frequent words first, so a pattern's score is

    G² * legibility * quality factor * spread factor * subject factor    (`review_scores`)
       * overlap discount                                                (`discount_overlaps`)
       * single-word factor                                              (`with_phrases_first`)

Every factor lies between 0 and 1. `completeness` is used earlier, to choose among near-duplicates.
The terms "content symbol", "concept" and "broad class" are defined in `mining.alphabet`.
"""

import heapq
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from cuebook.acquisition.mining.vocabulary import Vocabulary
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import Steps, concepts, legibility
from cuebook.corpus.arrays import Floats
from cuebook.corpus.text.languages import stop_words
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.patterns import ClassName, Word, parse_pattern
from cuebook.lexicon.phrases import QUALITIES
from cuebook.lexicon.runs import Candidate, Run

# Completeness starts at 1. Each symbol up to the last content symbol adds this.
_SYMBOL_BONUS = 0.12
# Each broad class takes this away, and a `^` or a gap three times as much.
_BROAD_CLASS_COST, _ANCHOR_OR_GAP_MULTIPLE = 0.05, 3
# Each `~word`, word class and trailing function word takes this away, which only breaks ties.
_TIE_BREAK_COST = 0.001

# The spread factor is min(documents / this, 1): in fewer, a strong association may well be luck.
_WELL_SPREAD_DOCUMENTS = 6
# The subject factor applies to a pattern with a word from this burstiest share of content words.
_SUBJECT_FACTOR, _SUBJECT_SHARE = 0.1, 0.5

# The overlap discount leaves this much of the score of a pattern that a better one fully repeats.
_FULLY_REPEATED = 0.03
# Nesting counts by min(1, base + slope * Jaccard), so that a rare phrase inside a very common
# pattern is not taken for a full repeat of it.
_NESTING_BASE, _NESTING_SLOPE = 0.6, 2

# The single-word factor applies to a bare word, and to one content word below this quality.
_SINGLE_WORD_FACTOR, _SINGLE_WORD_QUALITY = 0.2, 2
# Function words that count as content there, since they say who speaks or deny something.
_TELLING_FUNCTION_WORDS = frozenset("we i our my not".split())
# After these a clause follows, so that one content word makes a phrase: "found that", "shows how".
_OPENS_CLAUSE = (Word("that"), Word("how"))


def completeness(anchored: bool, steps: Steps) -> float:
    """A factor near 1 that favours the fuller and plainer of two patterns that match alike."""
    symbols = [step for step in steps if step]
    generalised = sum(symbol.text[0] in "~@" for symbol in symbols)
    trailing = len(symbols) - max(i for i, symbol in enumerate(symbols) if symbol.is_content) - 1
    gaps, broad = len(steps) - len(symbols), sum(symbol.is_broad for symbol in symbols)
    return (
        1
        + _SYMBOL_BONUS * (len(symbols) - trailing)
        - _BROAD_CLASS_COST * (_ANCHOR_OR_GAP_MULTIPLE * (anchored + gaps) + broad)
        - _TIE_BREAK_COST * (generalised + trailing)
    )


def review_scores(
    *,
    association: Floats,
    steps: Sequence[Steps],
    counts: Tally,
    grader: Grader,
    vocabulary: Vocabulary,
) -> Floats:
    """Each pattern's G², times its legibility and its quality, spread and subject factors.

    The quality factor is (1 + |quality|) / 4, so a negative phrase ranks as one of quality 1 does.
    """
    quality = grader.qualities(counts, grader.classes(counts))
    quality_factor = (1 + np.abs(quality)) / (1 + max(QUALITIES))
    spread_factor = np.minimum(counts.documents / _WELL_SPREAD_DOCUMENTS, 1)
    scores: Floats = association * np.array([legibility(each) for each in steps])
    scores *= quality_factor * spread_factor
    families = vocabulary.family[vocabulary.subject_matter(_SUBJECT_SHARE)]
    subjects = {vocabulary.heads[family] for family in families}
    scores[[not subjects.isdisjoint(concepts(each)) for each in steps]] *= _SUBJECT_FACTOR
    return scores


def discount_overlaps(shared: sparse.csr_array, scores: Floats) -> Floats:
    """Lower each score by how far a better pattern already finds the same sentences.

    This is greedy selection for diversity, as in maximal marginal relevance (Carbonell and
    Goldstein 1998). The best remaining pattern is fixed, and those that overlap it are discounted.
    Nesting is the overlap coefficient, |A and B| / min(|A|, |B|), of two patterns' sentences.
    """
    sizes, repeated = shared.diagonal(), np.zeros(len(scores))
    result = np.zeros(len(scores))
    waiting = [(-score, index) for index, score in enumerate(scores.tolist())]
    heapq.heapify(waiting)
    while waiting:
        negated, index = heapq.heappop(waiting)
        score = float(scores[index] * (1 - (1 - _FULLY_REPEATED) * repeated[index]))
        if score < -negated:
            # It has been discounted since it was queued, so another may now be the best.
            heapq.heappush(waiting, (-score, index))
            continue
        result[index] = score
        row = slice(shared.indptr[index], shared.indptr[index + 1])
        others, both = shared.indices[row], shared.data[row]
        nesting = both / np.maximum(np.minimum(sizes[others], sizes[index]), 1)
        jaccard = both / (sizes[others] + sizes[index] - both)
        repeat = nesting * np.minimum(1, _NESTING_BASE + _NESTING_SLOPE * jaccard)
        repeated[others] = np.maximum(repeated[others], repeat)
    return result


def with_phrases_first(run: Run) -> Run:
    """The run with single words moved down, since they help a classifier but tell a person little.

    This comes last because it needs the final grades, and applies to clusters' proposals too.
    """
    function_words = (stop_words(run.language) - _TELLING_FUNCTION_WORDS) | {","}

    def rescored(candidate: Candidate) -> Candidate:
        steps = min(parse_pattern(candidate.pattern).wordings(), key=len)
        content = sum(
            isinstance(step, ClassName)
            or (isinstance(step, Word) and step.text not in function_words)
            for step in steps
        )
        weak = (
            content == 1
            and candidate.quality < _SINGLE_WORD_QUALITY
            and steps[-1] not in _OPENS_CLAUSE
        )
        factor = _SINGLE_WORD_FACTOR if weak or len(steps) == 1 else 1
        return replace(candidate, score=round(candidate.score * factor, 4))

    candidates = sorted(map(rescored, run.candidates), key=lambda each: (-each.score, each.pattern))
    return replace(run, candidates=tuple(candidates))

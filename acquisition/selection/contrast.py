"""The default method: patterns that set gold, or a role, apart from the other sentences."""

from math import ceil

import numpy as np

from cuebook.acquisition.mining.alphabet import general_alphabet
from cuebook.acquisition.mining.miner import LONGEST, RAREST, Support, mine
from cuebook.acquisition.mining.vocabulary import count_vocabulary
from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import completeness, is_phrase, legibility
from cuebook.acquisition.selection.redundancy import discount_repeats, fold, needless, overlaps
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Floats
from cuebook.corpus.progress import Progress
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import WordClasses

# The share of running content words that counts as subject matter, by what quality means. Where
# every sentence has a role, words of the field ("patients", "court") are what signals many of them.
_SUBJECT_MATTER = {"gold": 0.65, "class": 0.05}
# Phrases with a word from this share come last in review, if they are kept at all.
_DOUBTFUL = 0.5
# G² below which an association is not worth a lexicographer's glance.
_WEAKEST = 2.0
# In fewer documents than this, a strong association may well be luck.
_WELL_SPREAD = 6
# Folding removes most of a shortlist.
_SHORTLIST = {"gold": 2.5, "class": 3.5}


def contrast_patterns(
    source: Source, grader: Grader, word_classes: WordClasses, limit: int, progress: Progress
) -> dict[str, float]:
    """At most `limit` patterns, each with its score."""
    progress("Counting words", 0, 1)
    vocabulary = count_vocabulary(source.shards, source.language)
    support = _support(grader)
    topics = vocabulary.subject_matter(_SUBJECT_MATTER[grader.meaning])
    alphabet = general_alphabet(vocabulary, topics, word_classes, source.language, support.marked)
    trie, counts = mine(source.shards, alphabet, support, LONGEST, True, progress)

    progress("Choosing phrases", 0, 1)
    strength, rank = _strengths(counts, grader)
    spread = min(3, ceil(int(grader.totals.documents[0]) / 5))
    eligible = ((strength >= _WEAKEST) & (counts.documents >= spread)).nonzero()[0]
    nodes, paths = list[int](), []
    for node in eligible[np.argsort(rank[eligible], kind="stable")].tolist():
        if is_phrase(*(path := trie.path(node)), source.language):
            nodes.append(node)
            paths.append(path)
            if len(nodes) >= max(_SHORTLIST[grader.meaning] * limit, 1000):
                break
    if not nodes:
        return {}
    patterns = [trie.pattern(node) for node in nodes]
    kin = [{step.clan or step.kin for step in steps if step and step.is_cue} for _, steps in paths]
    shared = overlaps(source.shards, Matcher(patterns, word_classes, source.language), kin)
    strength = strength[nodes]
    kept = fold(shared, strength * np.array([completeness(*path) for path in paths]))
    wordings = [paths[i][1] for i in kept]
    kept = kept[~needless(shared[kept][:, kept], counts[np.array(nodes)[kept]], wordings)][:limit]

    # G² grows with frequency alone, so the order of review also weighs how telling a match is.
    chosen = counts[np.array(nodes)[kept]]
    quality = grader.qualities(chosen, grader.classes(chosen))
    worth = strength[kept] * np.array([legibility(paths[i][1]) for i in kept])
    worth *= (1 + np.abs(quality)) / 4 * np.minimum(chosen.documents / _WELL_SPREAD, 1)
    subjects = {
        vocabulary.heads[i] for i in vocabulary.family[vocabulary.subject_matter(_DOUBTFUL)]
    }
    worth[[not subjects.isdisjoint(kin[i]) for i in kept]] *= 0.1
    scores = discount_repeats(shared[kept][:, kept], worth)
    return {patterns[i]: round(float(score), 4) for i, score in zip(kept, scores, strict=True)}


def _support(grader: Grader) -> Support:
    sentences = int(grader.totals.sentences[0])
    marked = max(int(grader.totals.gold[0]), round(grader.totals.roles.sum()), 1)
    least = max(2 if marked < 200 else 3, marked // RAREST)
    # Where two gold sentences are to be expected, their absence begins to say something.
    return Support(least, max(least, ceil(least * 2 / 3 * sentences / marked)))


def _strengths(counts: Tally, grader: Grader) -> tuple[Floats, Floats]:
    """Each pattern's best G², and its rank when gold and the roles take turns to choose."""
    totals = grader.totals
    lists = []
    if grader.meaning == "gold":
        gold = log_likelihood_ratio(counts.gold, counts.sentences, totals.gold, totals.sentences)
        lists.append(np.abs(gold))
    if len(grader.scheme.roles) > 1:
        roles, overall = counts.roles, totals.roles[0]
        matches = roles.sum(axis=1)
        best = np.zeros(len(counts))
        for role, total in enumerate(overall):
            ratio = log_likelihood_ratio(roles[:, role], matches, total, overall.sum())
            np.maximum(best, ratio, out=best)
        lists.append(best)
    if not lists:
        return np.zeros(len(counts)), np.zeros(len(counts))
    ranks = [np.argsort(np.argsort(-values, kind="stable"), kind="stable") for values in lists]
    return np.max(lists, axis=0), np.min(ranks, axis=0)

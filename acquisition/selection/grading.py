"""The quality and class that a phrase's counts imply."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import QualityMeaning

# A phrase's share of gold is shrunk towards the corpus's by a prior worth this many gold sentences.
_PRIOR_GOLD = 1.0
# The ratio of a phrase's odds of gold to the corpus's, from which qualities 0, 1, 2 and 3 start.
_ODDS_STEPS = (0.3, 2.7, 4.7, 8.0)
# Role shares are shrunk likewise, by a prior worth this many sentences.
_PRIOR_SENTENCES = 4.0
# Where quality grades the class: the reliability from which qualities 1, 2 and 3 start.
_RELIABILITY_STEPS = (0.2, 0.45, 0.7)
# A class needs this G² (p < .05, one-sided) and this share of the phrase's labelled sentences.
_CLASS_EVIDENCE, _CLASS_SHARE = 2.71, 0.3
# It also needs this many of them. A sentence with several roles counts in part for each.
_CLASS_SENTENCES = 1.5
# A confusion class needs this share of its sentences in each of its roles.
_PAIR_MINORITY = 0.25
# A derived confusion class is the best class of at least this share, and number, of phrases.
_PAIR_USE, _PAIR_MIN_PHRASES = 0.02, 3
# Pairs are sought among this many of the most frequent roles.
_PAIRED_ROLES = 16


@dataclass(frozen=True)
class Grader:
    """Gives phrases a quality and a class, by comparing their counts with the corpus's.

    `totals` is one row that counts every sentence of the corpus.
    """

    scheme: Scheme
    totals: Tally

    @property
    def meaning(self) -> QualityMeaning:
        """What quality grades: the odds of gold if some sentences are gold, else the class."""
        return "gold" if 0 < self.totals.gold[0] < self.totals.sentences[0] else "class"

    @cached_property
    def members(self) -> Floats:
        """Classes by roles: 1 where the class stands for the role."""
        return class_members(self.scheme, self.scheme.roles)

    @cached_property
    def role_prior(self) -> Floats:
        """Each role's share of the labelled sentences."""
        roles = self.totals.roles[0]
        prior: Floats = roles / max(roles.sum(), 1)
        return prior

    def gold_odds(self, counts: Tally) -> Floats:
        """The smoothed odds ratio of gold: (gold matches + 1) / (expected + 1).

        `expected` is the number of other matches times the corpus's odds of gold.
        """
        gold, sentences = int(self.totals.gold[0]), int(self.totals.sentences[0])
        expected = (counts.sentences - counts.gold) * gold / max(sentences - gold, 1)
        return (counts.gold + _PRIOR_GOLD) / (expected + _PRIOR_GOLD)

    def role_shares(self, counts: Tally) -> Floats:
        """Phrases by roles: the smoothed share of each role among the matching sentences."""
        roles = counts.roles
        total = roles.sum(axis=1, keepdims=True)
        shares: Floats = (roles + _PRIOR_SENTENCES * self.role_prior) / (total + _PRIOR_SENTENCES)
        return shares

    def classes(self, counts: Tally) -> Ints:
        """Each phrase's class, as an index into the scheme's: that with the highest G²."""
        roles, overall = counts.roles, self.totals.roles[0]
        hits, matches = roles @ self.members.T, roles.sum(axis=1, keepdims=True)
        support = log_likelihood_ratio(hits, matches, self.members @ overall, overall.sum())
        support[(hits < _CLASS_SENTENCES) | (hits < _CLASS_SHARE * matches)] = 0
        raised = roles > matches * self.role_prior
        for index, member in enumerate(self.members.astype(bool)):
            if member.sum() == 2:
                balanced = roles[:, member].min(axis=1) >= _PAIR_MINORITY * hits[:, index]
                support[~(balanced & raised[:, member].all(axis=1)), index] = 0
        # ZERO, the last class, wins unless another has more evidence than the threshold.
        support[:, -1] = _CLASS_EVIDENCE
        classes: Ints = support.argmax(axis=1)
        return classes

    def reliability(self, counts: Tally, classes: Ints) -> Floats:
        """(share - chance) / (1 - chance), where `share` is the class's share of the matches.

        `chance` is its share of the corpus, so 0 means no better than chance, and 1 certain.
        """
        members = self.members[classes]
        chance = members @ self.role_prior
        share = (self.role_shares(counts) * members).sum(axis=1)
        reliability: Floats = (share - chance) / np.maximum(1 - chance, 1e-9)
        return reliability

    def qualities(self, counts: Tally, classes: Ints) -> Ints:
        """Each phrase's quality: its odds ratio of gold, or else its reliability, in bands."""
        if self.meaning == "gold":
            return np.searchsorted(_ODDS_STEPS, self.gold_odds(counts).round(9), "right") - 1
        reliability = self.reliability(counts, classes).round(9)
        return np.searchsorted(_RELIABILITY_STEPS, reliability, "right")

    def grade(self, counts: Tally) -> list[tuple[int, str]]:
        """The quality and the class of each row."""
        classes, names = self.classes(counts), list(self.scheme.classes)
        qualities = self.qualities(counts, classes).tolist()
        return [(quality, names[index]) for quality, index in zip(qualities, classes, strict=True)]


def class_members(scheme: Scheme, roles: Collection[str]) -> Floats:
    """Classes by `roles`: 1 where the class stands for the role. `ZERO` is the last class."""
    rows = [[role in named for role in roles] for named in scheme.classes.values()]
    return np.array(rows, np.float64)


def with_confusion_classes(scheme: Scheme, totals: Tally, counts: Tally) -> Scheme:
    """If the scheme has no confusion pairs, add those that are the class of most phrases."""
    if scheme.pairs or len(scheme.roles) < 3:
        return scheme
    frequent = np.sort(np.argsort(-totals.role_units[0], kind="stable")[:_PAIRED_ROLES])
    pairs: Sequence[tuple[str, str]] = [
        (first, second)
        for first, second in combinations((scheme.roles[i] for i in frequent), 2)
        if f"{first}-{second}" not in scheme.roles
    ]
    every = replace(scheme, pairs=tuple(pairs))
    uses = np.bincount(Grader(every, totals).classes(counts), minlength=len(every.classes))
    uses = uses[len(scheme.roles) : -1]
    best = np.argsort(-uses, kind="stable")[: len(scheme.roles) + 1]
    kept = sorted(best[uses[best] >= max(_PAIR_MIN_PHRASES, _PAIR_USE * len(counts))].tolist())
    return replace(scheme, pairs=tuple(pairs[i] for i in kept))

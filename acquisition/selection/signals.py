"""What a pattern signals, and how strongly: the criterion by which entries are chosen."""

from dataclasses import dataclass

import numpy as np

from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.grading import Grader
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.lexicon.matching.tally import Tally

# The least G² that an entry can have (p < .05, one-sided).
WEAK_ASSOCIATION = 2.71
# Connectives, such as "in conclusion", take turns as a label of their own. Readers look for them,
# although few go strongly with one role.
CONNECTIVE = -1
# The precision of a pattern is smoothed by this many sentences without its label.
_PRIOR_SENTENCES = 2
# The powers to which `merit` raises a pattern's precision, and its documents per sentence.
_PRECISION_POWER, _SPREAD_POWER = 0.5, 0.5
# Merit is in proportion to the documents up to this number: in fewer, G² may well be luck.
_WELL_SPREAD = 10


@dataclass(frozen=True)
class Signals:
    """For each pattern, the label that it goes with most strongly.

    A `label` is the index of a role; after the roles come "gold" and "not gold". `association` is
    the G² with that label. `merit` is G² * sqrt(precision * documents / sentences), which prefers
    the patterns that are seldom wrong and that many writers use.
    """

    label: Ints
    association: Floats
    merit: Floats
    documents: Ints
    avoids_gold: Bools

    @classmethod
    def of(cls, counts: Tally, grader: Grader) -> "Signals":
        """The signals of the patterns with these counts."""
        hits, matches = _label_counts(counts, grader)
        ratios = log_likelihood_ratio(hits, matches, *_label_counts(grader.totals, grader))
        if grader.meaning == "gold":
            # A pattern of some role goes with gold as well, and is filed under the role.
            ratios[ratios[:, :-2].max(axis=1, initial=0) >= ratios[:, -2] / 2, -2] = 0
        label, rows = ratios.argmax(axis=1), np.arange(len(counts))
        association = np.maximum(ratios[rows, label], 0)
        precision = hits[rows, label] / (matches[:, 0] + _PRIOR_SENTENCES)
        spread = counts.documents / np.maximum(counts.sentences, 1)
        merit = (
            np.maximum(association, WEAK_ASSOCIATION)
            * precision**_PRECISION_POWER
            * spread**_SPREAD_POWER
        )
        merit *= np.minimum(counts.documents / _WELL_SPREAD, 1)
        avoids_gold = (label == ratios.shape[1] - 1) & (grader.meaning == "gold")
        return cls(label, association, merit.round(5), counts.documents, avoids_gold)


def _label_counts(counts: Tally, grader: Grader) -> tuple[Floats, Floats]:
    """Patterns by labels: the sentences that have the label. Also all that could have it."""
    if grader.meaning != "gold":
        roles = counts.roles if grader.scheme.roles else np.zeros((len(counts), 1))
        return roles, roles.sum(axis=1, keepdims=True)
    hits = np.column_stack([counts.roles, counts.gold, counts.sentences - counts.gold])
    return hits, counts.sentences[:, None].astype(np.float64)

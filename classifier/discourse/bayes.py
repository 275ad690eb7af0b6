"""The Bayesian model of Carlson et al. (2001, section 4.1): a prior by position, and two depths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from cuebook.classifier.discourse.gaussians import Gaussians, class_means, observations
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.discourse.gold import tree_of
from cuebook.corpus.documents import Document

BINS = 10


@dataclass(frozen=True, eq=False)
class PositionBayes:
    """Nine leading EDUs have a bin each, and the rest share one. State 2b + 1 is bin b's gold."""

    priors: Floats
    gaussians: Gaussians

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> "PositionBayes":
        observed = np.concatenate([observations(tree_of(d)) for d in documents])
        gold = np.array([s.gold for d in documents for s in d.sentences], int)
        bins = np.concatenate([_bins(len(d.sentences)) for d in documents])
        priors = (np.bincount(bins, gold, BINS) + 1) / (np.bincount(bins, minlength=BINS) + 2)
        fallbacks = np.tile(class_means(observed, gold), (BINS, 1))
        return cls(priors, Gaussians.fit(observed, 2 * bins + gold, fallbacks))

    def probabilities(self, document: Document) -> Floats:
        densities = self.gaussians.log_densities(observations(tree_of(document)))
        bins, edus = _bins(len(densities)), np.arange(len(densities))
        evidence = densities[edus, 2 * bins + 1] - densities[edus, 2 * bins]
        return np.asarray(expit(logit(self.priors[bins]) + evidence))


def _bins(edus: int) -> Ints:
    return np.minimum(np.arange(edus), BINS - 1)

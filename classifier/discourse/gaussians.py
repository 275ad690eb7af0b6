"""The observations of the Bayes and hidden Markov methods, and their bivariate normal model."""

from dataclasses import dataclass

import numpy as np

from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.discourse.trees import Tree

# Keeps the covariance invertible where all trees are alike. Depths are whole numbers.
_VARIANCE_FLOOR = 1e-3


def observations(tree: Tree) -> Floats:
    """For each EDU, its depth and its depth after promotion."""
    depths = tree.depths
    return np.array([(depths[leaf], depths[tree.promoted[leaf]]) for leaf in tree.leaves], float)


@dataclass(frozen=True, eq=False)
class Gaussians:
    """A mean per state, and one covariance that all states share."""

    means: Floats
    covariance: Floats

    @classmethod
    def fit(cls, observed: Floats, states: Ints, fallbacks: Floats) -> "Gaussians":
        """Maximum likelihood. A state that never occurs takes its row of `fallbacks`."""
        means = fallbacks.copy()
        for state in np.unique(states):
            means[state] = observed[states == state].mean(axis=0)
        residuals = observed - means[states]
        return cls(means, residuals.T @ residuals / len(observed) + _VARIANCE_FLOOR * np.eye(2))

    def log_densities(self, observed: Floats) -> Floats:
        """EDUs by states, up to a constant that they all share."""
        offsets = observed[:, None, :] - self.means
        squares: Floats = (offsets @ np.linalg.inv(self.covariance) * offsets).sum(axis=2)
        return -squares / 2


def class_means(observed: Floats, gold: Ints) -> Floats:
    """The mean of the other EDUs, and that of the gold ones."""
    parts = (observed[gold == value] for value in (0, 1))
    return np.array([(part if len(part) else observed).mean(axis=0) for part in parts])

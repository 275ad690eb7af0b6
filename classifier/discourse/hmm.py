"""The hidden Markov model of Carlson et al. (2001, section 4.1), after Conroy and O'Leary.

The states are N0 S1 N1 S2 N2 S3 N3. Sj is the j-th EDU of the extract and Nj what follows it; the
last pair stands for all later ones too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cuebook.classifier.discourse.gaussians import Gaussians, class_means, observations
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.discourse.gold import tree_of
from cuebook.corpus.documents import Document

SUMMARY_STATES = 3
STATES = 2 * SUMMARY_STATES + 1


def gold_path(gold: Sequence[bool]) -> Ints:
    """Each EDU's state: 2j - 1 for Sj, and 2j for Nj."""
    return np.asarray(2 * np.minimum(np.cumsum(gold), SUMMARY_STATES) - np.array(gold, int))


@dataclass(frozen=True, eq=False)
class MarkovChain:
    start: Floats
    transitions: Floats
    gaussians: Gaussians

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> "MarkovChain":
        """Counts along the gold paths, with one added to each move that the chain allows."""
        start, moves = np.zeros(STATES), np.zeros((STATES, STATES))
        start[:2] = 1
        for state in range(STATES):
            j = (state + 1) // 2
            moves[state, [2 * j, 2 * min(j + 1, SUMMARY_STATES) - 1]] = 1
        paths = [gold_path([s.gold for s in d.sentences]) for d in documents]
        for path in paths:
            start[path[0]] += 1
            np.add.at(moves, (path[:-1], path[1:]), 1)
        observed = np.concatenate([observations(tree_of(d)) for d in documents])
        states = np.concatenate(paths)
        fallbacks = class_means(observed, states % 2)[np.arange(STATES) % 2]
        gaussians = Gaussians.fit(observed, states, fallbacks)
        return cls(start / start.sum(), moves / moves.sum(axis=1, keepdims=True), gaussians)

    def probabilities(self, document: Document) -> Floats:
        """The posterior of the summary states, by forward-backward in logarithms."""
        densities = self.gaussians.log_densities(observations(tree_of(document)))
        with np.errstate(divide="ignore"):
            start, moves = np.log(self.start), np.log(self.transitions)
        forward, backward = np.zeros_like(densities), np.zeros_like(densities)
        forward[0] = start + densities[0]
        for t in range(1, len(densities)):
            forward[t] = np.logaddexp.reduce(forward[t - 1] + moves.T, axis=1) + densities[t]
        for t in range(len(densities) - 1, 0, -1):
            backward[t - 1] = np.logaddexp.reduce(moves + densities[t] + backward[t], axis=1)
        joint = forward + backward
        weights = np.exp(joint - joint.max(axis=1, keepdims=True))
        return np.asarray(weights[:, 1::2].sum(axis=1) / weights.sum(axis=1))

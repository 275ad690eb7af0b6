"""What a phrase's weight does to sentences that it does not match.

When a phrase goes, retraining hands its work to the features and phrases that stood beside it, and
those move other sentences. This estimates by how much, as one Newton step from the later model.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve, cholesky

from cuebook.classifier.comparing.paired import Task
from cuebook.classifier.fitting.design import Design
from cuebook.classifier.model import Predictions
from cuebook.corpus.arrays import Floats
from cuebook.corpus.cores import one_blas_thread
from cuebook.corpus.labels.arrays import Labels

# Stands for the penalty on weights: a feature of few sentences takes over little.
_DAMPING = 10.0
# About p(1 - p) for a role that is in doubt.
_ROLE_CURVATURE = 0.2
# Only the most frequent inputs are taken to absorb anything, which bounds time and memory.
_MOST_INPUTS = 2500


@dataclass(frozen=True)
class Spillover:
    """`scored` is sentences by the later model's inputs, and `hessian` the Cholesky factor of its
    loss. Each of `overlaps` is one model's phrases by those inputs, in the training documents."""

    scored: sparse.csr_array
    hessian: Floats
    overlaps: tuple[sparse.csr_array, sparse.csr_array]

    @classmethod
    def of(
        cls,
        task: Task,
        earlier: sparse.csr_array,
        later: Predictions,
        labels: Labels,
        scored: Predictions,
    ) -> "Spillover":
        """`earlier`, `later` and `labels` are of the training documents.

        `earlier` has the first model's matches. `scored` is by the later model.
        """
        curvature = _ROLE_CURVATURE * labels.labelled
        if task == "extraction" and later.gold is not None:
            curvature = later.gold * (1 - later.gold)
        roots = np.sqrt(curvature)
        names = sorted(set(later.features.names) & set(scored.features.names))
        inputs = Design(_scaled(_inputs(later, names), roots))
        used = inputs.by_use[:_MOST_INPUTS]
        with one_blas_thread():
            hessian = inputs.gram(len(used)) + _DAMPING * np.eye(len(used))
            factor = cholesky(hessian, overwrite_a=True)
        first, second = (
            inputs.overlaps(_scaled(matches, roots), len(used))
            for matches in (earlier, later.matches)
        )
        return cls(_inputs(scored, names)[:, used], factor, (first, second))

    def reach(self, rows: list[int], signs: list[float]) -> tuple[Floats, Floats]:
        """For each phrase of either model: how much of its weight would pass to a signed sum of
        these sentences' scores, if the phrase were not there."""
        vector = self.scored[rows].T @ np.array(signs, np.float64)
        step = cho_solve((self.hessian, False), vector, check_finite=False)
        return self.overlaps[0] @ step, self.overlaps[1] @ step


def _scaled(matrix: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    """Each row times its factor. Rows with a factor of 0 are left out."""
    matrix, factors = matrix[factors > 0], factors[factors > 0]
    values = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _inputs(predictions: Predictions, names: list[str]) -> sparse.csr_array:
    features = predictions.features
    column = {name: index for index, name in enumerate(features.names)}
    ones = sparse.csr_array(np.ones((features.matrix.shape[0], 1)))
    parts = [ones, features.matrix[:, [column[name] for name in names]], predictions.matches]
    return sparse.csr_array(sparse.hstack(parts, format="csr"), dtype=np.float64)

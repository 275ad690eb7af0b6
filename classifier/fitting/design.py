"""A design matrix, held in the form in which products with it are quickest."""

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Floats

# A dense product beats a sparse one for a column that this share of the rows has a value in.
_DENSE = 0.3


class Design:
    """Sentences by columns. The common columns are kept dense, and the others sparse.

    `by_use` has the columns that hold any value, the commonest first.
    """

    def __init__(self, matrix: sparse.csr_array) -> None:
        self.columns = matrix.shape[1]
        uses = np.bincount(matrix.indices, minlength=self.columns)
        self.by_use = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        self._common = self.by_use[: np.count_nonzero(uses > _DENSE * matrix.shape[0])]
        self._rare = self.by_use[len(self._common) :]
        self._dense = matrix[:, self._common].toarray().astype(np.float64, copy=False)
        self._sparse = sparse.csr_array(matrix[:, self._rare], dtype=np.float64)

    def times(self, weights: Floats) -> Floats:
        """The matrix times `weights`, which is columns by outputs."""
        product: Floats = self._dense @ weights[self._common]
        product += self._sparse @ weights[self._rare]
        return product

    def transposed_times(self, values: Floats) -> Floats:
        """The transposed matrix times `values`, which is sentences by outputs."""
        product = np.zeros((self.columns, values.shape[1]))
        product[self._common] = (values.T @ self._dense).T
        product[self._rare] = self._sparse.T @ values
        return product

    def squares(self) -> Floats:
        """The sum of squares of each column."""
        sums = np.zeros(self.columns)
        sums[self._common] = np.einsum("ij,ij->j", self._dense, self._dense)
        sums[self._rare] = np.bincount(self._sparse.indices, self._sparse.data**2, len(self._rare))
        return sums

    def gram(self, size: int) -> Floats:
        """The Gram matrix of the first `size` columns of `by_use`."""
        dense, rest = self._first(size)
        across = rest.T @ dense
        return np.block([[dense.T @ dense, across.T], [across, (rest.T @ rest).toarray()]])

    def overlaps(self, other: sparse.csr_array, size: int) -> sparse.csr_array:
        """The product of each column of `other` with the first `size` columns of `by_use`."""
        dense, rest = self._first(size)
        parts = [sparse.csr_array(other.T @ dense), sparse.csr_array(other.T @ rest)]
        return sparse.hstack(parts, format="csr")

    def _first(self, size: int) -> tuple[Floats, sparse.csr_array]:
        return self._dense[:, :size], self._sparse[:, : max(size - len(self._common), 0)]

"""A sparse matrix as three arrays.

Building one of scipy's takes longer than most steps do on a hundred results, so that is left
for the products that need it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from covey.clustering.arrays import TINY, Floats, Ints, Mask

DENSE_CELLS = 200_000  # up to here, a dense product is quicker than a sparse one


@dataclass(frozen=True)
class Cells:
    """The non-zero cells of a matrix, row by row."""

    rows: Ints
    columns: Ints
    values: Floats
    shape: tuple[int, int]

    @classmethod
    def summed(cls, rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> "Cells":
        """From entries in any order, several of which may fall in one cell."""
        cells, places = np.unique(rows * shape[1] + columns, return_inverse=True)
        rows, columns = np.divmod(cells, max(1, shape[1]))
        return cls(rows, columns, np.bincount(places, values).astype(values.dtype), shape)

    def spread(self) -> Ints:
        """The number of rows that each column is in."""
        return np.bincount(self.columns, minlength=self.shape[1])

    def row_sums(self, power: int) -> Floats:
        return np.bincount(self.rows, self.values**power, self.shape[0]).astype(float)

    def holding(self, values: Floats) -> "Cells":
        return Cells(self.rows, self.columns, values.astype(self.values.dtype), self.shape)

    def weighted(self, by_column: Floats) -> "Cells":
        return self.holding(self.values * by_column[self.columns])

    def normalised(self, length: float = 1, power: int = 2) -> "Cells":
        scale = length / np.maximum(self.row_sums(power) ** (1 / power), TINY)
        return self.holding(self.values * scale[self.rows])

    def where(self, kept: Mask) -> "Cells":
        at = np.flatnonzero(kept)
        return Cells(self.rows[at], self.columns[at], self.values[at], self.shape)

    def emptied(self) -> "Cells":
        return Cells(self.rows[:0], self.columns[:0], self.values[:0], self.shape)

    def take(self, rows: Ints) -> "Cells":
        """Only these rows, which are in ascending order."""
        if len(rows) == self.shape[0]:
            return self
        places = np.full(self.shape[0], -1)
        places[rows] = np.arange(len(rows))
        moved = Cells(places[self.rows], self.columns, self.values, (len(rows), self.shape[1]))
        return moved.where(moved.rows >= 0)

    def expanded(self, parts: Ints, width: int) -> "Cells":
        """Each cell repeated in the columns that `parts` lists for its own. Part 0 is padding."""
        listed = parts.take(self.columns, axis=0).ravel()
        at = np.flatnonzero(listed != 0)  # quicker on truth values than on numbers
        cell = at // parts.shape[1]
        return Cells(self.rows[cell], listed[at], self.values[cell], (self.shape[0], width))

    def csr(self) -> csr_array:
        starts = np.searchsorted(self.rows, np.arange(self.shape[0] + 1)).astype(np.int32)
        return csr_array((self.values, self.columns.astype(np.int32), starts), self.shape)

    def products(self) -> Floats:
        """The inner product of each pair of rows."""
        shared = self.spread() > 1
        if self.shape[0] * shared.sum() > DENSE_CELLS:
            matrix = self.csr()
            products: Floats = (matrix @ matrix.T).toarray()
            return products
        dense = np.zeros((self.shape[0], shared.sum() + 1), self.values.dtype)
        dense[self.rows, (shared.cumsum() * shared)[self.columns]] = self.values
        products = dense[:, 1:] @ dense[:, 1:].T  # column 0 took what no two rows share
        np.fill_diagonal(products, self.row_sums(2))
        return products

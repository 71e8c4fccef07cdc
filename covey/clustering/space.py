"""The similarities that every method works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.clustering.arrays import Floats, Ints, cosines
from covey.clustering.representation import Features, Representation
from covey.options import Options

SAMPLE = 1_000


@dataclass(frozen=True, eq=False)
class Space:
    """Some of the results, and how similar they are among themselves."""

    representation: Representation
    rows: Ints  # in the representation; ascending, so any prefix is an even sample
    options: Options

    def narrow(self, rows: Ints, options: Options) -> "Space":
        """The space of these rows alone, in which what they all share no longer counts."""
        return Space(self.representation, np.intersect1d(self.rows, rows), options)

    @property
    def size(self) -> int:
        """The number of rows that are compared in pairs."""
        return len(self.rows) if self.options.plain else min(len(self.rows), SAMPLE)

    @cached_property
    def features(self) -> Features:
        return self.representation.features(self.rows)

    @cached_property
    def products(self) -> Floats:
        products = self.features[: self.size].products()
        if self.options.plain or self.size < 3:
            return products
        mean = products.mean(0)
        products = cosines(products - 0.3 * mean - 0.3 * mean[:, None] + 0.09 * mean.mean())
        for _ in range(2):
            near = products.copy()
            np.fill_diagonal(near, 0)
            floor = np.sort(near)[:, -min(10, max(1, self.size // 5))]
            near *= (near >= floor[:, None]) & (near > 0)
            near /= near.sum(1, keepdims=True) + 1e-9
            np.fill_diagonal(near, 1)
            products = cosines(near @ products @ near.T)
        return products

    @cached_property
    def similarity(self) -> Floats:
        """The cosine of each pair."""
        return cosines(self.products) if self.options.plain else self.products

    @cached_property
    def distances(self) -> Floats:
        distances: Floats = np.maximum(1 - self.similarity, 0)
        np.fill_diagonal(distances, 0)
        return distances

    def coordinates(self, dimensions: int) -> Floats:
        """The rows' first principal components."""
        mean = self.products.mean(0)
        values, vectors = np.linalg.eigh(self.products - mean - mean[:, None] + mean.mean())
        points: Floats = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, :dimensions]
        return points

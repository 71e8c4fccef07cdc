"""The similarities that every method works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.clustering.arrays import (
    NO_ROW,
    TINY,
    Floats,
    Ints,
    Mask,
    centroid_cosines,
    cosines,
    members,
    share,
)
from covey.clustering.features import Features, breadth, features
from covey.clustering.representation import Representation
from covey.options import Options

# Comparing all pairs is cubic here, so beyond these sizes a sample is clustered.
WHOLE = 400
LARGEST_SAMPLE = 1_000
SAMPLED_PER_CLUSTER = 4  # at least, when k is given

CENTRING = 0.25  # the part of the mean vector that is taken out before smoothing
STEPS = 2
RESTRAINT = 0.2  # how far a result with weak neighbours keeps to itself
# What is added to the centring, and to the power of the weights, when there are many results:
# the many weak neighbours of each would otherwise outvote its few strong ones.
BROAD_CENTRING, SHARPENING = 0.4, 2
RELATED = 0.25  # centred cosines below this arise between any two texts


@dataclass(frozen=True, eq=False)
class Space:
    """Some of the results, and how similar they are among themselves."""

    representation: Representation
    rows: Ints  # in the representation; they are in hash order, so any prefix is an even sample
    options: Options

    def narrow(self, rows: Ints, options: Options) -> "Space":
        """The space of these rows alone, in which what they all share no longer counts."""
        return Space(self.representation, np.intersect1d(self.rows, rows), options)

    def places(self, rows: Ints) -> Ints:
        """Where these rows of the representation are in this space, or NO_ROW."""
        places = np.full(self.representation.size, NO_ROW)
        places[self.rows] = np.arange(len(self.rows))
        return places[rows]

    @cached_property
    def size(self) -> int:
        """The number of rows that are compared in pairs: the first ones."""
        total = len(self.rows)
        sample = min(max(WHOLE, int(10 * total**0.5)), LARGEST_SAMPLE)
        wanted = SAMPLED_PER_CLUSTER * (self.options.k or self.options.min_k)
        return total if self.options.plain else min(total, max(sample, wanted))

    @cached_property
    def features(self) -> Features:
        return features(self.representation, self.rows, self.options)

    @cached_property
    def similarity(self) -> Floats:
        """The cosine of each pair."""
        return cosines(self._vectors) if self.options.plain else self._vectors

    @property
    def products(self) -> Floats:
        """The inner product of each pair, with the lengths that the metric sees."""
        return self._vectors if self.options.metric == "euclidean" else self.similarity

    @cached_property
    def distances(self) -> Floats:
        if self.options.metric == "euclidean":
            distances = np.sqrt(squared_distances(self.products))
        else:
            distances = np.maximum(1 - self.similarity, 0)
        np.fill_diagonal(distances, 0)
        return distances

    @cached_property
    def related(self) -> Mask:
        """The pairs with evidence of a common topic. Smoothing would find clusters in noise."""
        dense, sparse = self._blocks
        mean, most = dense.mean(), dense.diagonal().max()
        related: Mask = (sparse > TINY) | (dense > mean + RELATED * (most - mean))
        np.fill_diagonal(related, False)
        return related

    def closeness(self, groups: Ints) -> Floats:
        """Each row's cosine, before smoothing, with the centroid of each group of the sample."""
        inside = members(groups[: self.size])
        if self.size < len(self.rows):
            return self.features.towards(inside)
        return centroid_cosines(np.add(*self._blocks), inside)

    def coordinates(self, dimensions: int) -> Floats:
        """The rows' first principal components."""
        return _components(self.products, dimensions)

    @cached_property
    def _blocks(self) -> tuple[Floats, Floats]:
        return self.features.products(self.size)

    @cached_property
    def _vectors(self) -> Floats:
        """The inner products of the vectors that are clustered."""
        products: Floats = np.add(*self._blocks)
        if self.options.dimensions and self.size > 1:
            points = _components(products, self.options.dimensions)
            products = points @ points.T
        if self.options.plain:
            return products
        products = cosines(_centred(products, CENTRING + BROAD_CENTRING * breadth(self.size)))
        for _ in range(self._smoothing_steps()):
            products = _smoothed(products)
        return products

    def _smoothing_steps(self) -> int:
        known = self.representation
        # Calinski-Harabasz rewards a further split only when the groups are very tight.
        steps = STEPS + (self.options.select == "ch")
        if known.embedding is None:
            # The less that one pair of results shows, the more neighbours must be heard.
            steps += round(share(known.foreign[self.rows]) + share(known.logographic[self.rows]))
        return steps


def squared_distances(products: Floats) -> Floats:
    squares = products.diagonal()
    distances: Floats = np.maximum(squares + squares[:, None] - 2 * products, 0)
    return distances


def _centred(products: Floats, part: float) -> Floats:
    """The inner products after `part` of the mean vector is taken from every vector."""
    mean = products.sum(0) / max(1, len(products))
    shift = part * mean - part**2 / 2 * mean.sum() / max(1, len(products))
    centred: Floats = products - shift
    centred -= shift[:, None]
    return centred


def _smoothed(similarity: Floats) -> Floats:
    """Add to each vector a mean of the others, weighted by their squared similarity to it.

    Two snippets on one topic may share no word, but they share neighbours.
    """
    weights = np.maximum(similarity, 0)
    np.fill_diagonal(weights, 0)
    weights **= 2 + SHARPENING * breadth(len(weights))
    pull = weights.sum(1, keepdims=True)
    weights /= pull + RESTRAINT * pull.sum() / max(1, len(pull)) + TINY
    np.fill_diagonal(weights, 1)
    return cosines(weights @ similarity @ weights.T)


def _components(products: Floats, dimensions: int) -> Floats:
    centred = _centred(products, 1)
    if len(centred) > max(200, 10 * dimensions) and centred.any():
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).random(len(centred))
        values, vectors = eigsh(centred, dimensions, which="LA", v0=start)
    else:
        values, vectors = np.linalg.eigh(centred)
    rank = max(1, np.count_nonzero(values > 1e-6 * values.max(initial=0)))
    points: Floats = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1][:, : min(rank, dimensions)]
    return points

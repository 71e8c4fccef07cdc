"""Hierarchical agglomerative clustering."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from covey.clustering.arrays import Floats
from covey.clustering.methods.base import Cuts
from covey.clustering.space import Space
from covey.clustering.tree import Tree


def hac(space: Space, ks: Sequence[int]) -> Cuts:
    options, distances = space.options, space.distances
    if options.linkage in ("centroid", "ward") and options.metric == "cosine":
        # These links are defined only for Euclidean distance: here, between unit vectors.
        distances = np.sqrt(2 * distances)
    return Cuts(agglomerate(distances, options.linkage))


def agglomerate(distances: Floats, linkage: str) -> Tree:
    """Merge the two nearest groups until one is left."""
    return Tree(hierarchy.linkage(squareform(distances, checks=False), linkage))

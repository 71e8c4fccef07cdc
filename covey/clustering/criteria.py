"""The criteria that choose k. A new one is a function here and a line in CRITERIA."""

from typing import Protocol

import numpy as np

from covey.clustering import measures
from covey.clustering.arrays import TINY, Floats, Ints
from covey.clustering.methods.base import Candidates
from covey.clustering.space import Space


class Criterion(Protocol):
    def __call__(self, space: Space, candidates: Candidates, entrants: Ints, /) -> Floats:
        """A score for each of these candidates. The highest wins."""


def silhouette(space: Space, candidates: Candidates, entrants: Ints) -> Floats:
    divisions = map(candidates.groups, entrants)
    return np.array([measures.silhouettes(space.distances, each).mean() for each in divisions])


def calinski_harabasz(space: Space, candidates: Candidates, entrants: Ints) -> Floats:
    divisions = map(candidates.groups, entrants)
    return np.array([measures.calinski_harabasz(space.products, each) for each in divisions])


def correlation(space: Space, candidates: Candidates, entrants: Ints) -> Floats:
    """How well "in the same group" correlates with similarity over all pairs (Hubert's gamma).

    It needs no scale, and unlike the silhouette it gains nothing by splitting off an outlier.
    """
    pairs = space.size * (space.size - 1)
    excess = space.distances.sum() / pairs - space.distances
    np.fill_diagonal(excess, 0)
    within, together = (each[entrants] / pairs for each in candidates.pair_sums(excess))
    variances = np.vdot(excess, excess) / pairs * together * (1 - together)
    scores: Floats = within / np.sqrt(np.maximum(variances, TINY**2))
    return scores


CRITERIA: dict[str, Criterion] = {
    "auto": correlation,
    "silhouette": silhouette,
    "ch": calinski_harabasz,
}

"""k-means on length-normalised vectors.

Lloyd's algorithm runs here on inner products, for every k and restart at once: choosing k takes
dozens of tiny fits, and scikit-learn's set-up for one costs more than all their arithmetic.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from covey.clustering.arrays import TINY, Floats, Ints, renumbered
from covey.clustering.methods.base import Fits
from covey.clustering.methods.hac import agglomerate
from covey.clustering.space import Space, squared_distances
from covey.options import Options

BATCH_CELLS = 200_000  # centroids times points in one pass, so that they stay in the cache


def kmeans(space: Space, ks: Sequence[int]) -> Fits:
    return Fits(fit(space.similarity, ks, space.options))


def fit(products: Floats, ks: Sequence[int], options: Options) -> list[Ints]:
    """For each k, the restart with the least residual sum of squares."""
    starts = _starts(products, ks, options)
    runs = starts.reshape(-1, len(products))
    batch = max(1, BATCH_CELLS // (max(ks) * len(products)))
    costs = [lloyd(products, runs[i : i + batch], options) for i in range(0, len(runs), batch)]
    best = np.concatenate(costs).reshape(len(ks), -1).argmin(1)
    winners = runs.reshape(starts.shape)[np.arange(len(ks)), best]
    return [renumbered(groups, np.bincount(groups) > 0) for groups in winners]


def lloyd(products: Floats, runs: Ints, options: Options) -> Floats:
    """Improve each run's groups in place, and return each run's residual sum of squares."""
    costs = np.full(len(runs), np.inf)
    active = np.arange(len(runs))
    for _ in range(options.max_iterations):
        gaps = _gaps(products, runs[active])
        nearest, cost = gaps.argmin(1), gaps.min(1).sum(1, dtype=float) + products.trace()
        moving = (nearest != runs[active]).any(1)
        moving &= costs[active] - cost > options.tolerance * cost
        runs[active], costs[active] = nearest, cost
        if not len(active := active[moving]):
            break
    return costs


def _gaps(products: Floats, runs: Ints) -> Floats:
    """By run, centroid and point: their squared distance, less the point's own squared length."""
    (count, size), k = runs.shape, runs.max() + 1
    centroids = (runs + k * np.arange(count)[:, None]).T.ravel()  # each point's, in each run
    sizes = np.bincount(centroids, minlength=count * k)
    shares = (1 / sizes[centroids]).astype(products.dtype)
    means = csc_array((shares, centroids, count * np.arange(size + 1)), (count * k, size))
    gaps: Floats = means @ products
    own = gaps[centroids, np.arange(size).repeat(count)]
    lengths = np.where(sizes > 0, np.bincount(centroids, shares * own, count * k), np.inf)
    gaps *= -2
    gaps += lengths.astype(gaps.dtype)[:, None]
    return gaps.reshape(count, k, size)


def _starts(products: Floats, ks: Sequence[int], options: Options) -> Ints:
    """The first groups, by k, restart and point."""
    apart = squared_distances(products)
    if options.init == "hac":
        tree = agglomerate(apart, "average")
        return np.array([[tree.cut(tree.size - k)] for k in ks])
    to_seeds = apart[_seeds(apart, max(ks), options)]
    return np.array([to_seeds[:, :k].argmin(1) for k in ks])


def _seeds(apart: Floats, k: int, options: Options) -> Ints:
    """For each restart, k points in an order such that every prefix is a seeding too."""
    random = np.random.default_rng(options.seed)
    seeds = [random.integers(len(apart), size=options.restarts)]
    nearest = apart[seeds[0]]
    while len(seeds) < k:
        odds = nearest > TINY if options.init == "random" else nearest
        if options.init != "farthest":
            # The winner of a race of exponential clocks is a draw in proportion to the odds.
            odds = odds / random.exponential(size=nearest.shape)
        seeds.append(odds.argmax(1))
        nearest = np.minimum(nearest, apart[seeds[-1]])
    return np.array(seeds).T

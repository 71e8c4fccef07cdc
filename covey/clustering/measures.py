"""How good a partition is, judged without answers: silhouette, RSS and Calinski-Harabasz."""

import numpy as np

from covey.clustering.arrays import TINY, Floats, Ints, members


def silhouettes(distances: Floats, groups: Ints) -> Floats:
    """(b - a) / max(a, b) for each point: 0 in a group of one, or if there is only one group."""
    inside = members(groups)
    sizes = inside.sum(0)
    if len(sizes) < 2:
        return np.zeros(len(groups))
    own = np.arange(len(groups)), groups
    sums = distances @ inside
    within = sums[own] / np.maximum(sizes[groups] - 1, 1)
    sums[own] = np.inf
    nearest = (sums / sizes).min(1)
    widths = (nearest - within) / np.maximum(np.maximum(within, nearest), TINY)
    return np.where(sizes[groups] > 1, widths, 0)


def rss(products: Floats, groups: Ints) -> float:
    """The sum of squared distances from each point to its centroid, from inner products."""
    inside = members(groups)
    squared_sums = np.einsum("ij,ij->j", products @ inside, inside)
    return max(0.0, float(products.trace() - (squared_sums / inside.sum(0)).sum()))


def calinski_harabasz(products: Floats, groups: Ints) -> float:
    """B(n - k) / (W(k - 1)), with B the scatter between the groups and W that within them."""
    n, k = len(groups), int(groups.max(initial=0)) + 1
    if not 1 < k < n:
        return 0.0
    within = rss(products, groups)
    between = float(products.trace() - products.sum() / n) - within
    return between * (n - k) / (max(within, TINY) * (k - 1))

"""Exact t-SNE (van der Maaten and Hinton, 2008), on whole matrices.

For the few hundred points of a result list, this is many times faster than the tree-based
approximation that libraries use.
"""

import numpy as np

from covey.clustering.arrays import TINY, Floats

PERPLEXITY = 15  # about the size of a cluster of search results
# (iterations, exaggeration, momentum). Clusters form while the attraction is exaggerated.
PHASES = ((60, 6.0, 0.5), (190, 1.0, 0.8))
BISECTIONS = 20


def tsne(distances: Floats, start: Floats) -> Floats:
    """Points in a plane whose neighbours follow `distances`, moved from the points in `start`."""
    affinities = _affinities(distances.astype(np.float32))
    points: Floats = (start / start.std() * 1e-2).astype(np.float32)
    velocity = np.zeros_like(points)
    for iterations, exaggeration, momentum in PHASES:
        attraction = affinities * exaggeration
        rate = len(points) / exaggeration  # about the longest step that is stable
        for _ in range(iterations):
            velocity = momentum * velocity - rate * _gradient(points, attraction)
            points = points + velocity
    return points


def _affinities(distances: Floats) -> Floats:
    """The joint probabilities, from a kernel for each point as wide as the perplexity asks."""
    size = len(distances)
    others = ~np.eye(size, dtype=bool)
    gaps = (distances - distances.min(1, where=others, initial=np.inf, keepdims=True)) * others
    target = np.log(min(PERPLEXITY, max(1.5, (size - 1) / 3)))
    log_precision = np.zeros((size, 1), np.float32)
    for step in 6 / 2 ** np.arange(BISECTIONS, dtype=np.float32):
        # Beyond 50 a weight is nothing, and would slow the arithmetic as a subnormal number.
        energies = np.minimum(gaps * np.exp(log_precision), 50)
        weights = np.exp(-energies) * others
        totals = weights.sum(1, keepdims=True)
        entropy = np.log(totals) + (weights * energies).sum(1, keepdims=True) / totals
        log_precision += np.where(entropy > target, step, -step)
    weights /= totals
    joint: Floats = (weights + weights.T) / (2 * size)
    return joint


def _gradient(points: Floats, attraction: Floats) -> Floats:
    """A quarter of the gradient of the Kullback-Leibler divergence."""
    squares, ones = (points**2).sum(1), np.ones(len(points), np.float32)
    # 1 + |a - b|² for every pair, as one matrix product.
    kernel = np.column_stack([points, squares + 1, ones])
    kernel = kernel @ np.column_stack([-2 * points, ones, squares]).T
    np.reciprocal(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    forces = kernel * (-1 / max((kernel @ ones).sum(), TINY))
    forces += attraction
    forces *= kernel
    gradient: Floats = (forces @ ones)[:, None] * points - forces @ points
    return gradient

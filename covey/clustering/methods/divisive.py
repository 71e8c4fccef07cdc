"""Divisive clustering: k-means splits the most scattered group, again and again."""

import heapq
from collections.abc import Sequence
from itertools import count

import numpy as np

from covey.clustering.arrays import Floats, Ints
from covey.clustering.methods import kmeans
from covey.clustering.methods.base import Cuts
from covey.clustering.space import Space
from covey.clustering.tree import Tree
from covey.options import Options


def divisive(space: Space, ks: Sequence[int]) -> Cuts:
    return Cuts(_divide(space.similarity, space.options))


def _divide(products: Floats, options: Options) -> Tree:
    """The whole tree of splits. A node's height is its residual sum of squares."""
    splits: list[tuple[float, list[Ints]]] = []
    waiting: list[tuple[float, int, Ints, Floats]] = []
    ties = count()

    def queue(rows: Ints, ceiling: float) -> None:
        if len(rows) > 1:
            own = products[np.ix_(rows, rows)]
            scatter = float(np.clip(own.trace() - own.sum() / len(rows), 0, ceiling))
            heapq.heappush(waiting, (-scatter, next(ties), rows, own))

    queue(np.arange(len(products)), np.inf)
    while waiting:
        negated, _, rows, own = heapq.heappop(waiting)
        groups: Ints = np.arange(len(rows))
        if len(rows) > options.branches:
            (found,) = kmeans.fit(own, [options.branches], options)
            groups = found if found.any() else groups  # equal points cannot be told apart
        parts = [rows[groups == group] for group in range(groups.max() + 1)]
        splits.append((-negated, parts))
        for part in parts:
            queue(part, -negated)
    return _as_merges(splits, len(products))


def _as_merges(splits: list[tuple[float, list[Ints]]], size: int) -> Tree:
    """Splits, read backwards, are merges. A split into several parts is several at one height."""
    node_of = np.arange(size)  # the latest node whose first row is this one
    merges: list[tuple[int, int, float, int]] = []
    for height, (first, *rest) in reversed(splits):
        node, leaves = node_of[first[0]], len(first)
        for part in rest:
            leaves += len(part)
            merges.append((node, node_of[part[0]], height, leaves))
            node = size + len(merges) - 1
        node_of[min(part[0] for part in (first, *rest))] = node
    return Tree(np.array(merges, float))

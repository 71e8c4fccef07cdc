"""The numbers behind each picture of a clustering. Drawing them is the front ends' job."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.clustering import measures
from covey.clustering.arrays import OTHER, Ints
from covey.clustering.result import Clustering
from covey.clustering.threads import single_threaded
from covey.clustering.tsne import tsne


@dataclass(frozen=True)
class Branch:
    """One merge, drawn as a bracket from two children up to its height."""

    left: tuple[float, float]  # (place among the leaves, height)
    right: tuple[float, float]
    height: float
    cluster: int  # the one that holds all its clustered leaves, or -1


def quality(found: Clustering[Any]) -> dict[str, float]:
    """The silhouette, Calinski-Harabasz and RSS of the clusters, with Other left out."""
    _, rows, groups = _clustered(found)
    products = found.space.products[np.ix_(rows, rows)]
    widths = list(silhouettes(found).values())
    return {
        "silhouette": float(np.mean(widths or 0)),
        "ch": measures.calinski_harabasz(products, groups),
        "rss": measures.rss(products, groups),
    }


def silhouettes(found: Clustering[Any]) -> dict[int, float]:
    """The silhouette of each clustered result, by its position."""
    positions, rows, groups = _clustered(found)
    widths = measures.silhouettes(found.space.distances[np.ix_(rows, rows)], groups)
    return dict(zip(positions.tolist(), widths.tolist(), strict=True))


def scatter(found: Clustering[Any]) -> dict[int, tuple[float, float]]:
    """A t-SNE map in the unit square: each result's point, by its position."""
    space = found.space
    if not space.size:
        return {}
    with single_threaded:
        points = np.pad(space.coordinates(2), ((0, 0), (0, 2)))[:, :2]
        if space.size > 3 and points.std() > 0:
            points = tsne(space.distances, points)
    extent = np.ptp(points, axis=0)
    points = np.where(extent > 0, (points - points.min(0)) / np.where(extent > 0, extent, 1), 0.5)
    return {
        position: (float(points[row, 0]), float(points[row, 1]))
        for position, row in enumerate(found.rows.tolist())
        if row >= 0
    }


def dendrogram(found: Clustering[Any]) -> tuple[list[int], list[Branch]]:
    """The position of the result at each leaf, in order, and the merges. Empty without a tree."""
    if found.tree is None:
        return [], []
    rows, firsts = np.unique(found.rows, return_index=True)
    positions = firsts[rows >= 0]
    places = found.tree.cut(0)
    points = [(float(place), 0.0) for place in places]
    held = [{int(number)} - {OTHER} for number in found.assignments[positions]]
    branches = []
    for left, right, height, _ in found.tree.linkage.tolist():
        ends = points[int(left)], points[int(right)]
        clusters = held[int(left)] | held[int(right)]
        branches.append(Branch(*ends, height, min(clusters) if len(clusters) == 1 else OTHER))
        points.append(((ends[0][0] + ends[1][0]) / 2, height))
        held.append(clusters)
    return positions[np.argsort(places)].tolist(), branches


def similar(found: Clustering[Any], position: int, n: int) -> list[int]:
    """The positions of the `n` results most like this one."""
    if found.rows[position] < 0:
        return []
    others = np.flatnonzero((found.rows >= 0) & (found.rows != found.rows[position]))
    closeness = found.space.similarity[found.rows[position], found.rows[others]]
    nearest: list[int] = others[np.argsort(-closeness, kind="stable")[:n]].tolist()
    return nearest


def _clustered(found: Clustering[Any]) -> tuple[Ints, Ints, Ints]:
    """The positions, rows and cluster numbers of the results that are in a cluster."""
    positions = np.flatnonzero((found.rows >= 0) & (found.assignments != OTHER))
    return positions, found.rows[positions], found.assignments[positions]

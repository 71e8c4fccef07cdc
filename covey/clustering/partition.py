"""Space -> groups: run the method, choose k, and set aside what fits nowhere."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from covey.clustering import measures
from covey.clustering.arrays import Floats, Ints, renumbered
from covey.clustering.methods.base import Candidate, Method
from covey.clustering.methods.divisive import divisive
from covey.clustering.methods.gmm import gmm
from covey.clustering.methods.hac import hac
from covey.clustering.methods.kmeans import kmeans
from covey.clustering.space import Space

METHODS: dict[str, Method] = {"hac": hac, "kmeans": kmeans, "divisive": divisive, "gmm": gmm}


@dataclass(frozen=True)
class Partition:
    groups: Ints
    chosen: Candidate
    scores: dict[int, float]
    tried: dict[int, Candidate]


def partition(space: Space) -> Partition:
    o = space.options
    min_size = 1 if o.plain or o.k else 2
    ks = [min(o.k, space.size)] if o.k else range(o.min_k, min(o.max_k, space.size - 1) + 1)
    candidates = METHODS[o.method](space, ks, min_size) if space.size > 1 and ks else []
    tried = {int((np.bincount(c.groups) >= min_size).sum()): c for c in candidates}
    scores = {
        k: float(measures.silhouettes(space.distances, c.groups).mean()) for k, c in tried.items()
    }
    chosen = (
        tried[max(scores, key=scores.__getitem__)]
        if tried
        else Candidate(np.zeros(space.size, int))
    )
    groups = renumbered(chosen.groups, np.bincount(chosen.groups) >= min_size)
    return Partition(
        np.pad(groups, (0, len(space.rows) - space.size), constant_values=-1), chosen, scores, tried
    )

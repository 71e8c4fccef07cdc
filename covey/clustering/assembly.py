"""A partition of rows -> a Clustering of the caller's results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from covey.clustering.arrays import NO_ROW, OTHER, Ints
from covey.clustering.labels import Name
from covey.clustering.partition import Partition
from covey.clustering.result import Cluster, Clustering
from covey.clustering.space import Space
from covey.records import Fields

T = TypeVar("T")

# (positions, changed options, the label of the cluster that they are) -> those, clustered afresh
Regroup = Callable[..., Clustering[T]]


@dataclass(frozen=True)
class Request(Generic[T]):
    """What the caller passed, and where each result went."""

    query: str
    results: list[T]
    fields: Fields | None
    texts: Ints  # for each result, the number of its distinct text


def assemble(
    request: Request[T],
    positions: Ints,
    space: Space,
    found: Partition,
    names: Sequence[Name],
    regroup: Regroup[T],
) -> Clustering[T]:
    """`positions` are those of the results that `space` holds, in rank order."""
    rows = space.places(request.texts[positions])

    def each_result(values: Any, otherwise: float) -> Any:
        return np.append(values, values.dtype.type(otherwise))[rows]  # NO_ROW picks the last

    groups, seconds = each_result(found.groups, OTHER), each_result(found.seconds, OTHER)
    closeness = each_result(found.closeness, 0)

    def cluster(group: int, name: Name) -> Cluster[T]:
        own, real = groups == group, group != OTHER
        indices, near = positions[own].tolist(), closeness[own].tolist()
        return Cluster(
            *name,
            indices=indices,
            documents=[request.results[index] for index in indices],
            also=positions[seconds == group].tolist() if real else [],
            cohesion=sum(near) / len(near) if real else 0.0,
            typical=indices[near.index(max(near))] if real else None,
            _split=partial(regroup, indices, parent=name.label if real else ""),
        )

    memberships = np.zeros(len(request.results))
    memberships[positions] = each_result(found.memberships, 0)
    sampled = np.full(len(request.results), NO_ROW)
    sampled[positions] = np.where(rows < space.size, rows, NO_ROW)
    return Clustering(
        query=request.query,
        results=request.results,
        clusters=[cluster(group, names[group]) for group in _best_first(groups)],
        other=cluster(OTHER, Name("Other", [], [])),
        options=space.options,
        memberships=memberships,
        scores=found.choice.scores,
        tree=found.choice.tree,
        cut=found.choice.cut,
        space=space,
        rows=sampled,
        _tried=found.choice.tried,
        _fields=request.fields,
        _gather=regroup,
    )


def _best_first(groups: Ints) -> list[int]:
    """By size and rank: a result counts for its group between 2, if first, and 1, if last."""
    merit = np.bincount(groups + 1, 2 - np.arange(len(groups)) / max(1, len(groups)))[1:]
    return list(np.argsort(-merit, kind="stable").tolist())

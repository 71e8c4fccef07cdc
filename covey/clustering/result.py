"""What a clustering returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, Generic, TypeVar

import numpy as np

from covey.clustering import display, measures
from covey.clustering.arrays import OTHER, Floats, Ints
from covey.clustering.space import Space
from covey.clustering.tree import Tree
from covey.documents import Hit
from covey.errors import InputError
from covey.options import Options
from covey.records import Fields, as_hit

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Cluster(Generic[T]):
    """Results on one topic."""

    label: str
    terms: list[str]  # the top centroid terms, best first
    weights: list[float]  # of those terms
    indices: list[int]  # positions in the results, in rank order
    documents: list[T] = field(compare=False)  # the caller's own objects
    also: list[int]  # results of other clusters that fit here too; only a mixture finds any
    cohesion: float  # its members' mean similarity to its centroid
    typical: int | None  # the position of the result nearest to its centroid
    _split: Callable[[Mapping[str, Any]], Clustering[T]] = field(compare=False)

    def split(self, **options: Any) -> Clustering[T]:
        """Its sub-clusters. Their indices are still positions in the original results."""
        return self._split(options)

    def __len__(self) -> int:
        return len(self.indices)

    def __repr__(self) -> str:
        return f"<Cluster {self.label!r}: {display.counted(len(self), 'result')}>"


@dataclass(frozen=True, repr=False, eq=False)
class Clustering(Generic[T]):
    """Labelled clusters, largest and best-ranked first, and the results that fit none of them."""

    query: str
    results: list[T]  # all that was passed in, even after `split` or `gather`
    clusters: list[Cluster[T]]
    other: Cluster[T]
    options: Options
    memberships: Floats  # each result's similarity to its centroid, or its probability
    scores: dict[int, float]  # the criterion's value for each k that was tried
    tree: Tree | None  # over the rows of `space`, for hac and divisive
    cut: float | None  # the height at which the tree was cut
    space: Space
    rows: Ints  # each result's row in `space.similarity`, or -1 if it has none
    _tried: Callable[[int], Ints]  # the groups for one of those k
    _fields: Fields | None
    _gather: Callable[[Sequence[int], Mapping[str, Any]], Clustering[T]]

    @cached_property
    def indices(self) -> list[int]:
        """The positions of the results that were clustered, Other included."""
        return sorted(chain.from_iterable(g.indices for g in (*self.clusters, self.other)))

    @cached_property
    def assignments(self) -> Ints:
        """For each result, its cluster's place in `clusters`, or -1."""
        numbers = np.full(len(self.results), OTHER)
        for number, group in enumerate(self.clusters):
            numbers[group.indices] = number
        return numbers

    @cached_property
    def rss(self) -> dict[int, float]:
        """The residual sum of squares for each k that was tried. It never chooses."""
        return {k: measures.rss(self.space.products, self._tried(k)) for k in self.scores}

    def hit(self, position: int) -> Hit:
        """A result in covey's own shape, whatever the caller passed."""
        return as_hit(self.results[position], self._fields)

    def gather(self, clusters: Cluster[T] | Iterable[Cluster[T]], **options: Any) -> Clustering[T]:
        """These clusters' results, clustered afresh."""
        chosen = [clusters] if isinstance(clusters, Cluster) else list(clusters)
        if not all(group in [*self.clusters, self.other] for group in chosen):
            raise InputError("gather takes clusters of this result, such as found.clusters[:2].")
        return self._gather(sorted({i for group in chosen for i in group.indices}), options)

    def diversified(self, n: int | None = None) -> list[T]:
        """The first `n` results when the clusters take turns, so that every sense comes early."""
        return [self.results[position] for position in self.diversified_indices(n)]

    def diversified_indices(self, n: int | None = None) -> list[int]:
        """The positions of `diversified(n)`."""
        if n is not None and n < 0:
            raise InputError(f"Cannot take {n} results. Give 0 or more.")
        return interleaved([group.indices for group in self.clusters], self.other.indices)[:n]

    def to_dict(self) -> dict[str, Any]:
        """The JSON shape of the commands and the API. Its indices point into its own results."""
        return display.as_dict(self)

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


def interleaved(clusters: Sequence[Sequence[int]], other: Sequence[int]) -> list[int]:
    """Each cluster's best position, then each one's next: every round in rank order, Other last."""
    rounds = (sorted(i for i in each if i is not None) for each in zip_longest(*clusters))
    return [*chain.from_iterable(rounds), *other]

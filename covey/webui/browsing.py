"""Scatter/Gather: from a state to the clusters and results that the page shows."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from flask import abort

from covey import limits
from covey.clustering.result import Cluster, Clustering
from covey.documents import Hit
from covey.index import Index
from covey.options import CUTS
from covey.retrieval.query import parse, sought_words, within
from covey.retrieval.snippets import Highlighter
from covey.webui.facets import Facets, tags
from covey.webui.results import Result
from covey.webui.service import Service
from covey.webui.state import OTHER, State

PAGE_SIZE = 20
HUES = 15  # as many as the stylesheet has
NARROWING_TERMS = 3

STALE = "The collection may have changed since this link was made."


@dataclass(frozen=True)
class Group:
    """A cluster as the page shows it."""

    number: int
    cluster: Cluster[Any]
    positions: list[int]  # of its results that pass the filters

    @property
    def label(self) -> str:
        return self.cluster.label

    @property
    def hue(self) -> int:
        """Its colour's number, from 1. Other has 0."""
        return 0 if self.number == OTHER else (self.number - 1) % HUES + 1


@dataclass(frozen=True)
class Browsing:
    service: Service
    state: State
    found: Clustering[Any]  # after the last step
    trail: list[str]  # the name of each step

    @classmethod
    def start(cls, service: Service, state: State) -> Self:
        """Search, and then take the state's steps one by one."""
        first, *ks = [*(step.k for step in state.steps), state.place.k]
        request = state.search.model_copy(update=_cut(first, service, state) if first else {})
        found, trail = service.search(request), []
        for step, k in zip(state.steps, ks, strict=True):
            chosen = [_numbered(found, number) for number in step.numbers]
            cut = _cut(k, service, state)
            found = chosen[0].split(**cut) if len(chosen) == 1 else found.gather(chosen, **cut)
            trail.append(" + ".join(cluster.label for cluster in chosen))
        return cls(service, state, found, trail)

    @cached_property
    def results(self) -> dict[int, Result]:
        """Every result at this step, by its position in the ranking."""
        highlighter = Highlighter(sought_words(parse(self.found.query)))
        return {
            at: Result(self.found.hit(at), highlighter, not isinstance(self.found.results[at], Hit))
            for at in self.found.indices
        }

    @cached_property
    def facets(self) -> Facets:
        return Facets({at: tags(result.hit.fields) for at, result in self.results.items()})

    @cached_property
    def groups(self) -> list[Group]:
        """The clusters, then Other unless it is empty."""
        numbered = [*enumerate(self.found.clusters, 1), (OTHER, self.found.other)]
        only = self.state.place.only
        return [
            Group(number, cluster, [at for at in cluster.indices if self.facets.has(at, only)])
            for number, cluster in numbered
            if cluster.indices
        ]

    @cached_property
    def group_of(self) -> dict[int, Group]:
        return {at: group for group in self.groups for at in group.cluster.indices}

    @cached_property
    def chosen(self) -> Group | None:
        number = self.state.place.cluster
        return None if number is None else self.group_of[_numbered(self.found, number).indices[0]]

    @cached_property
    def passing(self) -> list[int]:
        """The results that pass the filters, in rank order."""
        return sorted(at for group in self.groups for at in group.positions)

    @property
    def listed(self) -> list[int]:
        return self.chosen.positions if self.chosen else self.passing

    @cached_property
    def pages(self) -> list[list[int]]:
        listed = self.listed
        return [listed[at : at + PAGE_SIZE] for at in range(0, len(listed), PAGE_SIZE)] or [[]]

    @property
    def page(self) -> int:
        return min(self.state.place.page, len(self.pages))

    def page_of(self, position: int) -> int | None:
        """The page that lists a result, unless that is the first."""
        return next((n for n, page in enumerate(self.pages[1:], 2) if position in page), None)

    @property
    def fewer(self) -> int | None:
        """The k of the control's "fewer", if there can be fewer."""
        k = len(self.found.clusters)
        return min(k - 1, limits.HTTP_OPTIONS["k"]) if k > 1 else None

    @property
    def more(self) -> int | None:
        k = max(len(self.found.clusters), self.state.place.k or 0)
        return k + 1 if k < min(limits.HTTP_OPTIONS["k"], len(self.results)) else None

    @cached_property
    def scores(self) -> dict[int, float]:
        """The criterion's value for each k, even when the reader has chosen k."""
        if self.found.options.k is None and self.found.options.height is None:
            return self.found.scores
        everything = [group.cluster for group in self.groups]
        return self.found.gather(everything, **_cut(None, self.service, self.state)).scores

    def best(self, group: Group) -> list[int]:
        """Its few results for the first view: the more clusters, the fewer, to fit one screen."""
        few = 6 if len(self.groups) <= 3 else 3 if len(self.groups) <= 6 else 2
        if self.found.query.strip():
            return group.positions[:few]
        return sorted(group.positions, key=lambda at: -self.found.memberships[at])[:few]  # unranked

    def narrowed(self, group: Group) -> str:
        """The query that searches the whole collection for more of this cluster."""
        query, terms = self.found.query, group.cluster.terms[:NARROWING_TERMS]
        knows_operators = isinstance(self.service.searcher, Index)
        return within(query, terms) if knows_operators else " ".join([query, *terms]).strip()

    def position(self, key: str) -> int:
        found = next((at for at, result in self.results.items() if result.key == key), None)
        if found is None:
            abort(404, f"That document is not among these results. {STALE}")
        return found

    def exported(self) -> Clustering[Any]:
        """The clustering with only the results that are listed."""
        listed = set(self.listed)

        def cut_down(cluster: Cluster[Any]) -> Cluster[Any]:
            return dataclasses.replace(
                cluster,
                indices=[at for at in cluster.indices if at in listed],
                also=[at for at in cluster.also if at in listed],
                typical=cluster.typical if cluster.typical in listed else None,
            )

        clusters = [each for each in map(cut_down, self.found.clusters) if each.indices]
        return dataclasses.replace(self.found, clusters=clusters, other=cut_down(self.found.other))


def _cut(k: int | None, service: Service, state: State) -> dict[str, Any]:
    """The options for `k` clusters, or for as many as the criterion chooses."""
    select = state.search.select or service.defaults.get("select")
    return dict.fromkeys(CUTS) | ({"k": k} if k else {"select": select})


def _numbered(found: Clustering[Any], number: int) -> Cluster[Any]:
    clusters = [found.other, *found.clusters]
    if number >= len(clusters) or not clusters[number].indices:
        abort(404, f"These results have no such cluster. {STALE}")
    return clusters[number]

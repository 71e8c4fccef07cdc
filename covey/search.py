"""Retrieval joined to clustering, once, for every front end."""

import copy
import dataclasses
from collections.abc import Iterable
from typing import Any

from covey import limits
from covey.clustering.pipeline import cluster
from covey.clustering.result import Clustering
from covey.documents import Hit
from covey.errors import InputError
from covey.options import Options, overridden, validated
from covey.records import Fields, as_list
from covey.retrieval.query import parse, plain_words
from covey.retrieval.retriever import (
    KnowsFields,
    KnowsFrequencies,
    Pins,
    Retriever,
    Samples,
    Suggests,
    checked_top,
)


class Searcher:
    """Clustered search over anything that has a `retrieve(query, top)` method.

    `fields` names the fields of its results, and `options` are the defaults of every search.
    """

    def __init__(
        self, retriever: Retriever, *, fields: Fields | None = None, **options: Any
    ) -> None:
        if not isinstance(retriever, Retriever):
            raise InputError(
                f"A retriever needs a method retrieve(query, top), "
                f"which {type(retriever).__name__} lacks."
            )
        validated(Options, options)
        self.retriever = retriever
        self.fields = fields
        self._options = options

    @property
    def options(self) -> dict[str, Any]:
        """The options that a search has unless it gives its own."""
        return dict(self._options)

    def search(self, query: str, top: int | None = None, **options: Any) -> Clustering[Any]:
        """The best `top` results, clustered. An empty query gives a sample of the corpus."""
        steady = copy.copy(self)
        if isinstance(self.retriever, Pins):  # the hits and the word frequencies must agree
            steady.retriever = self.retriever.pinned()
        return steady.cluster(steady.retrieve(query, top), query, **options)

    def retrieve(self, query: str, top: int | None = None) -> list[Any]:
        """The first half of `search`: the retriever's own results, best first."""
        top = usual_top(limits.checked_query(query)) if top is None else checked_top(top)
        if not limits.checked_query(query).strip() and isinstance(self.retriever, Samples):
            return as_list(self.retriever.sample(top))[:top]
        return as_list(self.retriever.retrieve(query, top))[:top]

    def cluster(self, hits: Iterable[Any], query: str = "", **options: Any) -> Clustering[Any]:
        """The second half of `search`: what `retrieve` gave, or some of it, clustered."""
        options = overridden(self.options, options)
        if "encoder" in options and not self._made_the_vectors(options["encoder"]):
            hits = [_without_vector(hit) for hit in as_list(hits)]
        retriever = self.retriever
        names = retriever.field_names() if isinstance(retriever, KnowsFields) else ()
        found = cluster(
            hits,
            plain_words(parse(query, names)),
            fields=self.fields,
            frequencies=retriever.frequencies if isinstance(retriever, KnowsFrequencies) else None,
            **options,
        )
        return dataclasses.replace(found, query=query)

    def suggest(self, query: str) -> str | None:
        """The query with its misspelt words mended, if the retriever knows a better one."""
        return self.retriever.suggest(query) if isinstance(self.retriever, Suggests) else None

    def _made_the_vectors(self, encoder: Any) -> bool:
        """Whether vectors that come with the hits can stand for this encoder's."""
        return bool(encoder == self._options.get("encoder"))


def usual_top(query: str) -> int:
    """A whole collection has more topics than one query has senses, and needs more results."""
    return 100 if query.strip() else 400


def _without_vector(hit: Any) -> Any:
    stored = isinstance(hit, Hit) and hit.vector is not None
    return dataclasses.replace(hit, vector=None) if stored else hit

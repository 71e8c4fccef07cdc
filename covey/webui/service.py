"""A validated request -> a clustering, for the page and the API alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flask import abort, current_app

from covey import limits
from covey.clustering.pipeline import cluster
from covey.clustering.result import Clustering
from covey.errors import InputError, OptionError
from covey.options import BUILT_IN_ENCODERS, Options, overridden, validated
from covey.search import Searcher
from covey.webui.schemas import CappedOptions, ClusterRequest, SearchRequest


@dataclass(frozen=True)
class Service:
    """What one server searches, and the options that its requests start from."""

    searcher: Searcher | None
    options: Mapping[str, Any]
    suggestions: tuple[str, ...]

    def __post_init__(self) -> None:
        validated(Options, self.options)

    @property
    def defaults(self) -> dict[str, Any]:
        """The options of a search that sets none."""
        return overridden(self.searcher.options if self.searcher else {}, self.options)

    @property
    def encoders(self) -> list[str]:
        """Those that a request may name. Any other name would be a path, or a download."""
        own = self.defaults.get("encoder")
        return list(dict.fromkeys([*BUILT_IN_ENCODERS, *([own] if isinstance(own, str) else [])]))

    def search(self, request: SearchRequest) -> Clustering[Any]:
        if self.searcher is None:
            abort(404, "This server has no index to search. Start it with: covey serve FOLDER")
        return self.searcher.search(request.q, request.size, **self._chosen(request))

    def cluster(self, request: ClusterRequest) -> Clustering[Any]:
        options = self._chosen(request)
        if options.get("plain") or options.get("encoder", "static") not in BUILT_IN_ENCODERS:
            limit = limits.HTTP_COSTLY_DOCUMENTS
            if len(request.documents) > limit:
                message = f"With plain or a model, the limit over HTTP is {limit:,} documents."
                raise OptionError(message, "documents")
        try:
            return cluster(
                request.documents,
                request.query,
                fields=request.fields,
                vectors=request.vectors,
                query_vector=request.query_vector,
                **options,
            )
        except OptionError:
            raise
        except InputError as error:
            raise OptionError(str(error), "documents") from error

    def _chosen(self, request: CappedOptions) -> dict[str, Any]:
        given = request.given()
        if "encoder" in given and given["encoder"] not in self.encoders:
            message = f"Bad encoder: this server has {', '.join(self.encoders)}."
            raise OptionError(message, "encoder")
        if (self.defaults | given).get("method") == "gmm":
            for name, cap in limits.HTTP_GMM_OPTIONS.items():
                if (given.get(name) or 0) > cap:
                    raise OptionError(f"Bad {name}: with gmm, the limit over HTTP is {cap}.", name)
        return overridden(self.options, given)


def current() -> Service:
    """The service of the application that is answering this request."""
    service: Service = current_app.extensions["covey"]
    return service

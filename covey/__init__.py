"""Group search results into a few labelled clusters."""

from typing import TYPE_CHECKING

from covey._lazy import exports

if TYPE_CHECKING:
    from covey.clustering.pipeline import cluster
    from covey.clustering.result import Cluster, Clustering
    from covey.documents import Document, Hit
    from covey.errors import CoveyError
    from covey.index import Index
    from covey.options import Options
    from covey.readers.sources import read
    from covey.search import Searcher

__all__ = [
    "Cluster",
    "Clustering",
    "CoveyError",
    "Document",
    "Hit",
    "Index",
    "Options",
    "Searcher",
    "cluster",
    "read",
]

__getattr__, __dir__ = exports(
    globals(),
    {
        "covey.clustering.pipeline": ["cluster"],
        "covey.clustering.result": ["Cluster", "Clustering"],
        "covey.documents": ["Document", "Hit"],
        "covey.errors": ["CoveyError"],
        "covey.index": ["Index"],
        "covey.options": ["Options"],
        "covey.readers.sources": ["read"],
        "covey.search": ["Searcher"],
    },
)

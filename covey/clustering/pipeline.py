"""Results -> labelled clusters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from covey.clustering import measures
from covey.clustering.analysis import analyse
from covey.clustering.arrays import OTHER, Ints, members, single_threaded, unit
from covey.clustering.excerpts import excerpt
from covey.clustering.partition import partition
from covey.clustering.representation import Representation
from covey.clustering.result import Cluster, Clustering
from covey.clustering.space import Space
from covey.options import Options, validated
from covey.records import Fields, as_list, as_texts

T = TypeVar("T")


def cluster(
    results: Iterable[T],
    query: str = "",
    *,
    fields: Fields | None = None,
    vectors: ArrayLike | None = None,
    query_vector: ArrayLike | None = None,
    frequencies: Callable[[Sequence[str]], Sequence[float]] | None = None,
    **options: Any,
) -> Clustering[T]:
    """Group search results by topic and name each group."""
    chosen = validated(Options, options)
    listed = as_list(results)
    texts = [excerpt(*each, query.lower().split()) for each in as_texts(listed, fields)]
    distinct = sorted(set(texts), key=lambda t: (crc32(ascii(t).encode()), t))
    row = {text: i for i, text in enumerate(distinct)}
    representation = Representation(analyse(distinct, query, chosen), None, chosen)
    space = Space(representation, representation.usable(), chosen)
    return _group(
        query,
        listed,
        fields,
        np.array([row[t] for t in texts], int),
        space,
        range(len(listed)),
        [],
        {},
    )


def _group(query, results, fields, rows, space, positions, avoid, options):
    positions = np.array(positions, int)
    space = space.narrow(
        rows[positions], validated(Options, space.options.model_dump(exclude_unset=True) | options)
    )
    found = partition(space)
    place = np.full(space.representation.analysis.size, -1)
    place[space.rows] = np.arange(len(space.rows))
    own = np.full(len(results), -1)
    own[positions] = place[rows[positions]]
    groups = np.append(found.groups, -1)[own]
    regroup = partial(_group, query, results, fields, rows, space)
    a = space.representation.analysis
    spelt = {f.term: f.lower for f in a.forms}
    made = []
    for g, centre in enumerate((space.features.sparse.T @ members(found.groups)).T):
        top = np.argsort(-centre)[:8]
        terms = [spelt[a.terms[t]] for t in top]
        at = np.flatnonzero(groups == g).tolist()
        made.append(
            Cluster(
                ", ".join(terms[:3]),
                terms,
                centre[top].tolist(),
                at,
                [results[i] for i in at],
                [],
                0.5,
                at[0],
                regroup,
            )
        )
    at = positions[groups[positions] < 0].tolist()
    other = Cluster("Other", [], [], at, [results[i] for i in at], [], 0.0, None, regroup)
    rss = lambda: {k: measures.rss(space.products, c.groups) for k, c in found.tried.items()}
    return Clustering(
        query,
        results,
        sorted(made, key=len, reverse=True),
        other,
        space.options,
        np.ones(len(results)),
        found.scores,
        found.chosen.tree,
        found.chosen.cut,
        space,
        np.where(own < space.size, own, -1),
        rss,
        fields,
        regroup,
    )

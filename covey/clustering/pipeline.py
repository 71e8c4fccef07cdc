"""Results -> labelled clusters."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.clustering import inputs, labels
from covey.clustering.analysis import analyse
from covey.clustering.arrays import NO_ROW, Ints
from covey.clustering.assembly import Request, assemble
from covey.clustering.excerpts import excerpt
from covey.clustering.partition import partition
from covey.clustering.representation import Frequencies, Representation
from covey.clustering.result import Clustering
from covey.clustering.space import Space
from covey.clustering.threads import single_threaded
from covey.errors import OptionError
from covey.options import Options, overridden, validated
from covey.records import Fields, as_list, as_texts

T = TypeVar("T")

# These shape the analysis, which `split` and `gather` reuse.
_SETTLED = ("encoder", "language", "stop_words", "plain")
# These were chosen for all the results, and would not suit a part of them.
_NOT_INHERITED = {"k", "height", "min_k", "min_size"}


def cluster(
    results: Iterable[T],
    query: str | None = "",
    *,
    fields: Fields | None = None,
    vectors: ArrayLike | None = None,
    query_vector: ArrayLike | None = None,
    frequencies: Frequencies | None = None,
    **options: Any,
) -> Clustering[T]:
    """Group search results by topic and name each group.

    Args:
        results: Strings, mappings or objects, best first, or a data frame.
        query: What was searched for. All results share it, so it is left out of account.
        fields: Your names for id, title, text and url, where they are not the usual ones.
        vectors: Your own embedding of each result.
        query_vector: The same model's embedding of the query.
        frequencies: A function from terms to the share of the corpus that holds each.
        **options: Any of `covey.Options`.
    """
    chosen = validated(Options, options)
    listed, query = as_list(results), limits.checked_query("" if query is None else query)
    limits.check(len(listed), limits.RESULTS, "results")
    if chosen.plain:
        limits.check(len(listed), limits.PLAIN_RESULTS, "results for a plain clustering")
    given = inputs.given_vectors(vectors, listed, chosen)
    query_words = sorted(query.lower().split(), key=len, reverse=True)
    texts = [excerpt(title, text, query_words) for title, text in as_texts(listed, fields)]

    distinct = inputs.distinct(texts, given, merge=not chosen.plain)
    texts = [texts[position] for position in distinct.positions]
    given = None if given is None else given[distinct.positions]
    embedding = inputs.embedding(texts, query, given, query_vector, chosen)
    with single_threaded:
        known = Representation(analyse(texts, chosen), query, embedding, frequencies, chosen)
        request, space = (
            Request(query, listed, fields, distinct.rows),
            Space(known, known.usable(), chosen),
        )
        return _group(request, np.arange(len(listed)), space, [])


def _group(request: Request[T], positions: Ints, space: Space, parents: list[str]) -> Clustering[T]:
    """Divide and name a space. `parents` are the labels of the clusters that it lies in."""
    rows = space.places(request.texts[positions])
    found = partition(space, copies=np.bincount(rows[rows != NO_ROW], minlength=len(space.rows)))
    names = labels.name(space, found.groups, parents)
    regroup = partial(_regroup, request, space, parents)
    return assemble(request, positions, space, found, names, regroup)


def _regroup(
    request: Request[T],
    space: Space,
    parents: list[str],
    positions: Sequence[int],
    changes: Mapping[str, Any],
    parent: str = "",
) -> Clustering[T]:
    """Cluster some results afresh, with nothing analysed again."""
    before = space.options
    kept = {name: getattr(before, name) for name in before.model_fields_set - _NOT_INHERITED}
    options = validated(Options, overridden(kept, changes))
    for name in _SETTLED:
        if getattr(options, name) != getattr(before, name):
            raise OptionError(f"{name} cannot change here. Call covey.cluster again.", name)
    chosen = np.array(positions, np.intp)
    with single_threaded:
        part = space.narrow(request.texts[chosen], options)
        return _group(request, chosen, part, [*parents, parent])

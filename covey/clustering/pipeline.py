"""Results -> labelled clusters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.clustering import inputs, labels
from covey.clustering.analysis import analyse
from covey.clustering.arrays import OTHER, Ints
from covey.clustering.excerpts import excerpt
from covey.clustering.partition import Partition, partition
from covey.clustering.representation import Frequencies, Representation
from covey.clustering.result import Cluster, Clustering
from covey.clustering.space import Space
from covey.clustering.threads import single_threaded
from covey.errors import InputError, OptionError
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
    listed, query = as_list(results), query or ""
    _check(listed, query, chosen)
    given = inputs.given_vectors(vectors, listed, chosen)
    query_words = sorted(query.lower().split(), key=len, reverse=True)
    texts = [excerpt(title, text, query_words) for title, text in as_texts(listed, fields)]

    distinct = inputs.distinct(texts, given, merge=not chosen.plain)
    texts = [texts[position] for position in distinct.positions]
    given = None if given is None else given[distinct.positions]
    embedding = inputs.embedding(texts, query, given, query_vector, chosen)
    with single_threaded:
        known = Representation(analyse(texts, chosen), query, embedding, frequencies, chosen)
        job = _Job(query, listed, fields, distinct.rows, Space(known, known.usable(), chosen))
        return job.run(np.arange(len(listed)), [])


@dataclass(frozen=True)
class _Job(Generic[T]):
    """Analysed results, any part of which can be clustered."""

    query: str
    results: list[T]
    fields: Fields | None
    rows: Ints  # each result's, in the representation
    space: Space

    def run(self, positions: Ints, parents: Sequence[str]) -> Clustering[T]:
        space = self.space
        places = np.full(space.representation.size, OTHER)
        places[space.rows] = np.arange(len(space.rows))
        rows = places[self.rows[positions]]
        found = partition(space, np.bincount(rows[rows >= 0], minlength=len(space.rows)))
        names = labels.name(space, found.groups, parents)
        return self._result(positions, rows, found, names, parents)

    def regroup(
        self, parents: Sequence[str], positions: Sequence[int], changes: Mapping[str, Any]
    ) -> Clustering[T]:
        before = self.space.options
        kept = {name: getattr(before, name) for name in before.model_fields_set - _NOT_INHERITED}
        options = validated(Options, overridden(kept, changes))
        for name in _SETTLED:
            if getattr(options, name) != getattr(before, name):
                raise OptionError(f"{name} cannot change here. Call covey.cluster again.", name)
        chosen = np.array(positions, np.intp)
        space = self.space.narrow(self.rows[chosen], options)
        with single_threaded:
            return _Job(self.query, self.results, self.fields, self.rows, space).run(
                chosen, parents
            )

    def _result(
        self,
        positions: Ints,
        rows: Ints,
        found: Partition,
        names: list[labels.Name],
        parents: Sequence[str],
    ) -> Clustering[T]:
        """The partition of rows, told in terms of the caller's results."""
        groups = np.append(found.groups, OTHER)[rows]
        memberships = np.zeros(len(self.results))
        memberships[positions] = np.append(found.memberships, 0)[rows]
        closeness = np.append(found.closeness, 0)[rows]
        seconds = np.append(found.seconds, OTHER)[rows]

        def cluster(group: int, name: labels.Name) -> Cluster[T]:
            own, real = groups == group, group != OTHER
            indices, near = positions[own].tolist(), closeness[own].tolist()
            return Cluster(
                *name,
                indices=indices,
                documents=[self.results[index] for index in indices],
                also=positions[seconds == group].tolist() if real else [],
                cohesion=sum(near) / len(near) if real else 0.0,
                typical=indices[near.index(max(near))] if real else None,
                _split=partial(self.regroup, [*parents, name.label] if real else parents, indices),
            )

        # A result counts for its cluster between 1, if it is last, and 2, if it is first.
        merit = np.bincount(
            groups + 1, 2 - np.arange(len(groups)) / max(1, len(groups)), len(names) + 1
        )[1:]
        sampled = np.full(len(self.results), OTHER)
        sampled[positions] = np.where(rows < self.space.size, rows, OTHER)
        return Clustering(
            query=self.query,
            results=self.results,
            clusters=[cluster(g, names[g]) for g in np.argsort(-merit, kind="stable").tolist()],
            other=cluster(OTHER, labels.Name("Other", [], [])),
            options=self.space.options,
            memberships=memberships,
            scores=found.choice.scores,
            tree=found.choice.tree,
            cut=found.choice.cut,
            space=self.space,
            rows=sampled,
            _tried=found.choice.tried,
            _fields=self.fields,
            _gather=partial(self.regroup, parents),
        )


def _check(results: list[Any], query: object, options: Options) -> None:
    if not isinstance(query, str):
        raise InputError(f"query must be a string, not {type(query).__name__}.")
    limits.check(len(query), limits.QUERY_CHARS, "characters in the query")
    limits.check(len(results), limits.RESULTS, "results")
    if options.plain:
        limits.check(len(results), limits.PLAIN_RESULTS, "results for a plain clustering")

"""Groups -> names: the top centroid terms, and a phrase or two that the results really use."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from covey.clustering import phrases
from covey.clustering.analysis import Analysis
from covey.clustering.arrays import OTHER, Floats, Ints, Mask, best_of_each
from covey.clustering.features import idf
from covey.clustering.space import Space
from covey.clustering.wording import Labeller

TERMS = 8
READ = 5_000  # results; more would not change the names
# A term names a cluster well if few other results have it, and if such a word says much.
EXCLUSIVENESS_POWER, STRENGTH_POWER = 0.8, 0.7
PARENT_WEIGHT = 0.01  # of a word that a label above has used


class Name(NamedTuple):
    label: str
    terms: list[str]
    weights: list[float]


def name(space: Space, groups: Ints, parents: Sequence[str]) -> list[Name]:
    """A name for each group, unlike its siblings' and `parents`, the labels above it."""
    if groups.max(initial=OTHER) == OTHER:
        return []
    known, analysis = space.representation, space.representation.analysis
    rows, groups = _sample(space.rows, groups)
    banned = [list(terms) for phrase in space.options.banned for terms in analysis.readings(phrase)]
    banned = [terms for terms in banned if terms and -1 not in terms]
    topical = analysis.content & ~known.in_query
    topical[[terms[0] for terms in banned if len(terms) == 1]] = False

    spread, centroids = _centroids(space, rows, groups, topical)
    weights = centroids * _exclusiveness(spread) * known.strengths**STRENGTH_POWER
    if parents:
        weights[:, analysis.holds(parents)] *= PARENT_WEIGHT
    sizes = np.bincount(groups + 1)[1:]
    owners = np.full(known.size, OTHER)
    owners[rows] = groups
    tokens = analysis.tokens[np.flatnonzero(owners[analysis.tokens.rows] != OTHER)]
    candidates = phrases.candidates(
        tokens, owners[tokens.rows], weights, spread[1:], sizes, known.in_query
    )

    labeller = Labeller(analysis.text, tokens, known.in_query, topical, banned)
    for parent in parents:
        for reading in analysis.readings(parent):
            labeller.reserve(reading)
    tops = list(_top_terms(analysis, centroids))
    names: dict[int, Name] = {}
    for group, size in sorted(enumerate(sizes.tolist()), key=lambda each: -each[1]):
        terms, spelt, weighed = tops[group]
        label = labeller.label(candidates[group], size) or labeller.word(terms, spelt)
        names[group] = Name(label or f"Group {len(names) + 1}", spelt, weighed)
    return [names[group] for group in range(len(sizes))]


def _sample(rows: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The first rows, and at least one of each group."""
    if len(rows) <= READ:
        return rows, groups
    read = np.union1d(np.arange(READ), np.unique(groups, return_index=True)[1])
    return rows[read], groups[read]


def _centroids(space: Space, rows: Ints, groups: Ints, topical: Mask) -> tuple[Ints, Floats]:
    """By term: the results that hold it in Other and each group, and each group's mean TF-IDF."""
    known = space.representation
    counts = known.counts.take(rows)
    shape = int(groups.max()) + 2, counts.shape[1]
    cells = (groups[counts.rows] + 1) * shape[1] + counts.columns
    spread = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    tfidf = counts.holding(np.sqrt(counts.values)).weighted(idf(counts)).normalised()
    sums = np.bincount(cells, tfidf.values, spread.size).reshape(shape)[1:]
    return spread, sums * (known.specificity * topical) / np.bincount(groups + 1)[1:, None]


def _exclusiveness(spread: Ints) -> Floats:
    """By group and term: a power of the group's share of the results that hold the term."""
    total = np.maximum(spread.sum(0), 1)
    powers = np.arange(total.max(initial=0) + 1) ** EXCLUSIVENESS_POWER  # far fewer than the cells
    return np.asarray(powers[spread[1:]] / powers[total])


def _top_terms(
    analysis: Analysis, centroids: Floats
) -> Iterator[tuple[list[int], list[str], list[float]]]:
    """Each group's best terms, their spellings and their weights."""
    cells = np.flatnonzero(centroids > 0)
    groups, terms = np.divmod(cells, centroids.shape[1])
    weights = centroids.ravel()[cells]
    top = best_of_each(groups, weights, TERMS)
    best, weighed = terms[top].tolist(), weights[top].tolist()
    spelt = analysis.spellings(terms[top])
    for start, end in pairwise(np.searchsorted(groups[top], range(len(centroids) + 1)).tolist()):
        yield best[start:end], spelt[start:end], weighed[start:end]

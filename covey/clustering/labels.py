"""Groups -> names: the top centroid terms, and a phrase or two that the results really use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.clustering.arrays import OTHER, Floats, Ints, Mask
from covey.clustering.features import idf
from covey.clustering.phrases import MAX_WORDS, Phrase, Phrases
from covey.clustering.space import Space

TERMS = 8
MAX_CHARS = 50
READ = 5_000  # results, for names; more would not change them
EXCLUSIVENESS_POWER = 0.5
STRENGTH_WEIGHT = 0.5
PARENT_WEIGHT = 0.01  # of a word in a label above
COVERED = 0.8  # a phrase of several words is enough if this share of its cluster holds it
SECOND = 0.2  # of the first phrase's score, which a second must reach
OVERLAP = 0.5  # the worth, to a second phrase, of a result that the first covers already


class Name(NamedTuple):
    label: str
    terms: list[str]
    weights: list[float]


def name(space: Space, groups: Ints, parents: Sequence[str]) -> list[Name]:
    """A name for each group, unlike its siblings' and `parents`, the labels above it."""
    if groups.max(initial=OTHER) == OTHER:
        return []
    known, analysis = space.representation, space.representation.analysis
    read = (
        np.union1d(np.arange(min(READ, len(groups))), np.unique(groups, return_index=True)[1])
        if len(groups) > READ
        else np.arange(len(groups))
    )
    rows, groups = space.rows[read], groups[read]
    banned = [list(terms) for phrase in space.options.banned for terms in analysis.readings(phrase)]
    topical = analysis.content & ~known.in_query
    topical[[terms[0] for terms in banned if len(terms) == 1 and terms[0] >= 0]] = False
    spread, centroids = _centroids(space, rows, groups, topical)

    # A term names a cluster well if few other results have it, and if it says much.
    weights = centroids * (spread[1:] / np.maximum(spread.sum(0), 1)) ** EXCLUSIVENESS_POWER
    weights *= known.strengths**STRENGTH_WEIGHT * np.where(
        analysis.holds(parents), PARENT_WEIGHT, 1
    )
    owners = np.full(known.size, OTHER)
    owners[rows] = groups
    tokens = analysis.tokens[np.flatnonzero(owners[analysis.tokens.rows] != OTHER)]
    phrases = Phrases(known, tokens, owners[tokens.rows], weights, spread[1:])

    labeller = _Labeller(phrases, topical, banned, [])
    for terms in (terms for parent in parents for terms in analysis.readings(parent)):
        labeller.taken.append(labeller.topic(terms))
    sizes = np.bincount(groups + 1)[1:]
    labels: dict[int, str] = {}
    for group in np.argsort(-sizes, kind="stable").tolist():
        labels[group] = labeller.label(group, sizes[group]) or f"Group {len(labels) + 1}"
    return [Name(labels[group], *_top_terms(space, each)) for group, each in enumerate(centroids)]


def _centroids(space: Space, rows: Ints, groups: Ints, topical: Mask) -> tuple[Ints, Floats]:
    """By term: how many results hold it in Other and in each group, and each group's mean TF-IDF."""
    known = space.representation
    counts = known.counts.take(rows)
    shape = int(groups.max()) + 2, counts.shape[1]
    cells = (groups[counts.rows] + 1) * shape[1] + counts.columns
    spread = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    tfidf = counts.holding(np.sqrt(counts.values)).weighted(idf(counts)).normalised()
    sums = np.bincount(cells, tfidf.values, spread.size).reshape(shape)[1:]
    return spread, sums * (known.specificity * topical) / np.bincount(groups + 1)[1:, None]


def _top_terms(space: Space, centroid: Floats) -> tuple[list[str], list[float]]:
    present = np.flatnonzero(centroid > 0)
    top = present[(-centroid[present]).argsort(kind="stable")[:TERMS]]
    return list(map(space.representation.analysis.spelling, top.tolist())), centroid[top].tolist()


@dataclass
class _Labeller:
    phrases: Phrases
    topical: Mask
    banned: list[list[int]]
    taken: list[set[int]]  # the topics of the labels so far

    def topic(self, terms: Iterable[int]) -> set[int]:
        return {term for term in terms if term >= 0 and self.topical[term]}

    def label(self, group: int, size: int) -> str:
        """The best phrase, and a second if the first leaves much uncovered. Empty if none will do."""
        first = self._first(group, whole=True) or self._first(group, whole=False)
        if first is None:
            return ""
        text, phrase = first
        self.taken.append(self.topic(phrase.terms))
        covered = self.phrases.rows(phrase)
        if len(covered) >= COVERED * size and len(phrase.terms) > 1:
            return text
        for second in self.phrases.of(group):
            if second.score < SECOND * phrase.score:
                break
            terms = phrase.terms + second.terms
            if len(terms) > MAX_WORDS or not set(phrase.terms).isdisjoint(second.terms):
                continue
            rows = self.phrases.rows(second)
            worth = second.score * (1 - (1 - OVERLAP) * len(rows & covered) / len(rows))
            if (
                worth < SECOND * phrase.score
                or not (self._is_free(second.terms) and self._is_free(terms))
                or self.phrases.is_fragment(second)
            ):
                continue
            if len(both := f"{text}, {self.phrases.spelling(second)}") <= MAX_CHARS:
                self.taken.append(self.topic(terms))
                return both
        return text

    def _first(self, group: int, *, whole: bool) -> tuple[str, Phrase] | None:
        for phrase in self.phrases.of(group):
            if self._is_free(phrase.terms) and not (whole and self.phrases.is_fragment(phrase)):
                text = self.phrases.spelling(phrase)
                if len(text) <= MAX_CHARS:
                    return text, phrase
        return None

    def _is_free(self, terms: list[int]) -> bool:
        holds_banned = any(
            terms[at : at + len(part)] == part for part in self.banned for at in range(len(terms))
        )
        return not holds_banned and self.topic(terms) not in self.taken

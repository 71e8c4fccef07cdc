"""Groups -> names: the top centroid terms, and a phrase or two that the results really use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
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
STRENGTH_WEIGHT = 0.25
PARENT_WEIGHT = 0.01  # of a word in a label above
COVERED = 0.8  # a phrase of several words is enough if this share of its cluster holds it
JOINED = 0.3  # of the rarer phrase's reach
SECOND = 0.24  # of the first phrase's score, which a second must reach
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
        """The best phrase, and a second if the first leaves much uncovered. Empty if none fits."""
        candidates = list(self.phrases.of(group))
        first = next(filter(self._reads_well, candidates), None)
        first = first or next((each for each in candidates if self._is_free(each.terms)), None)
        if first is None:
            return ""
        chosen = self._with_second(first, candidates, size)
        if len(chosen) == 2 and (joined := self._joined(*chosen, candidates)):
            chosen = self._with_second(joined._replace(score=first.score), candidates, size)
        while len(label := ", ".join(map(self.phrases.spelling, chosen))) > MAX_CHARS:
            chosen.pop()
            if not chosen:
                return self.phrases.spelling(max(candidates, key=lambda p: len(p.terms) == 1))
        self.taken += [self.topic(chosen[0].terms), self.topic(chosen[0].terms + chosen[-1].terms)]
        return label

    def _with_second(self, first: Phrase, candidates: list[Phrase], size: int) -> list[Phrase]:
        if first.reach >= COVERED * size and len(first.terms) > 1:
            return [first]
        covered, enough = self.phrases.rows(first), SECOND * first.score
        for second in takewhile(lambda each: each.score >= enough, candidates):
            terms = first.terms + second.terms
            if len(terms) <= MAX_WORDS and set(first.terms).isdisjoint(second.terms):
                overlap = len(self.phrases.rows(second) & covered) / second.reach
                adds = second.score * (1 - (1 - OVERLAP) * overlap) >= enough
                if adds and self._is_free(terms) and self._reads_well(second):
                    return [first, second]
        return [first]

    def _joined(self, first: Phrase, second: Phrase, candidates: list[Phrase]) -> Phrase | None:
        """The phrase that the two often make together: "Clipper chip", not "chip, Clipper"."""
        both, often = {*first.terms, *second.terms}, JOINED * min(first.reach, second.reach)
        fit = (each for each in candidates if each.reach >= often and both.issubset(each.terms))
        return next(filter(self._reads_well, fit), None)

    def _reads_well(self, phrase: Phrase) -> bool:
        return self._is_free(phrase.terms) and not self.phrases.is_fragment(phrase)

    def _is_free(self, terms: list[int]) -> bool:
        holds_banned = any(
            terms[at : at + len(part)] == part for part in self.banned for at in range(len(terms))
        )
        return not holds_banned and self.topic(terms) not in self.taken

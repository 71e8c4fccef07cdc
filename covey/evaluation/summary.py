"""A system's outcomes over many queries: means, their intervals, and a test against another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from covey.clustering.arrays import Floats
from covey.evaluation import resampling
from covey.evaluation.scoring import SCORES, Outcome

BySet = Sequence[Sequence[Outcome]]


@dataclass(frozen=True)
class Summary:
    """Each set counts alike, and within a set each query. All figures are by measure."""

    outcomes: BySet = field(repr=False)
    reference: BySet = field(repr=False)  # another system's, for the same queries

    @cached_property
    def mean(self) -> dict[str, float]:
        """A failed query has no silhouette, CH or RSS, so only those means leave it out."""
        return _means([_means([outcome.measures for outcome in each]) for each in self.outcomes])

    @cached_property
    def interval(self) -> dict[str, list[float]]:
        """The 95% bootstrap interval of the mean over queries, as [low, high]."""
        return _by_score(resampling.interval([_scores(each) for each in self.outcomes]))

    @cached_property
    def difference(self) -> dict[str, float]:
        """This system's mean less the reference's."""
        return _by_score(np.mean([each.mean(0) for each in self._differences], axis=0))

    @cached_property
    def p(self) -> dict[str, float]:
        """The two-sided p-value of that difference, by a paired randomisation test."""
        return _by_score(resampling.paired_p(self._differences))

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("mean", "interval", "difference", "p")}

    @cached_property
    def _differences(self) -> list[Floats]:
        pairs = zip(self.outcomes, self.reference, strict=True)
        return [_scores(ours) - _scores(theirs) for ours, theirs in pairs]


def _means(rows: Sequence[Any]) -> dict[str, float]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: fmean(row[name] for row in rows if name in row) for name in names}


def _scores(outcomes: Sequence[Outcome]) -> Floats:
    return np.array([[outcome.measures[name] for name in SCORES] for outcome in outcomes])


def _by_score(values: Floats) -> dict[str, Any]:
    return dict(zip(SCORES, values.tolist(), strict=True))

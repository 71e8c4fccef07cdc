"""One system's clusters for one topic, scored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from covey.clustering.arrays import OTHER
from covey.clustering.result import interleaved
from covey.errors import InputError
from covey.evaluation.measures import agreement, purities, subtopic_recall
from covey.evaluation.runs import Group
from covey.evaluation.topics import Topic

AGREEMENT = ("ari", "bcubed", "nmi", "purity", "rand", "precision", "recall", "f")
SCORES = (*AGREEMENT, "subtopic_recall")  # from the labels: more is better, and 1 is the most


@dataclass(frozen=True)
class Outcome:
    """What a system made of a topic. If it failed, `error` says why and every score is zero."""

    topic: Topic
    measures: Mapping[str, float]
    groups: Sequence[Group] = field(default=(), repr=False)
    purities: Mapping[int, float] = field(default_factory=dict, repr=False)  # by place in `groups`
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {"label": group.label, "size": len(group.indices), "purity": self.purities.get(number)}
            for number, group in enumerate(self.groups)
        ]
        about = {"topic": self.topic.id, "query": self.topic.query, "error": self.error}
        return {**about, **self.measures, "groups": groups}


@dataclass(frozen=True)
class Scorer:
    beta: float  # how many times more recall counts than precision, in F
    at: int  # the depth of subtopic recall

    def score(self, topic: Topic, groups: Sequence[Group], **more: float) -> Outcome:
        """Only judged results count, each in its first subtopic and its first group."""
        assigned = _assignments(topic, groups)
        judged = [position for position, subtopics in enumerate(topic.gold) if subtopics]
        classes = [topic.gold[position][0] for position in judged]
        # Other claims no likeness among its results, so each is a cluster of its own.
        clusters = [assigned.get(position, -1 - position) for position in judged]
        agreed = agreement(classes, clusters, self.beta)
        diversified = [topic.gold[at] for at in _diversified(assigned, len(topic.gold))]
        measures = {
            **{name: agreed[name] for name in AGREEMENT},
            "subtopic_recall": subtopic_recall(diversified, self.at),
            "ranking_recall": subtopic_recall(topic.gold, self.at),
            "clusters": len(groups),
            "other": 1 - len(assigned) / len(topic.results),
        }
        return Outcome(topic, measures | more, groups, purities(classes, clusters))

    def fail(self, topic: Topic, reason: str) -> Outcome:
        ranking = subtopic_recall(topic.gold, self.at)
        rest = {"ranking_recall": ranking, "clusters": 0, "other": 1.0}
        return Outcome(topic, dict.fromkeys(SCORES, 0.0) | rest, error=reason)


def _assignments(topic: Topic, groups: Sequence[Group]) -> dict[int, int]:
    """The first group that holds each result, by its position."""
    assigned: dict[int, int] = {}
    for number, group in enumerate(groups):
        for position in group.indices:
            assigned.setdefault(position, number)
    if (last := max(assigned, default=0)) >= len(topic.results):
        raise InputError(
            f'A run lists result {last} for topic "{topic.id}", which has {len(topic.results)}. '
            "Count results from 0, and check that the run is for this set."
        )
    return assigned


def _diversified(assigned: Mapping[int, int], size: int) -> list[int]:
    """The order of `Clustering.diversified`, for any tool's groups."""
    groups = defaultdict(list)
    for position in range(size):
        groups[assigned.get(position, OTHER)].append(position)
    other = groups.pop(OTHER, [])
    return interleaved(list(groups.values()), other)

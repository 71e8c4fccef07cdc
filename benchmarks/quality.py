"""What each step adds, how labels guide a reader, and what sampling costs.

    python -m benchmarks.quality DATA

The labels are judged by a model, which needs the transformers extra.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import numpy as np

import covey
from covey.clustering.arrays import unit
from covey.clustering.features import Shares
from covey.encoders.models import embed
from covey.evaluation import Topic, agreement, evaluate, read_topics

SETS = ("ambient", "moresque", "stackoverflow", "newsgroups")
READER = "sentence-transformers/all-mpnet-base-v2"

# Each step is turned off by an option, or by giving a module's constants their neutral values.
WITHOUT: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "nothing: the default": ({}, {}),
    "static vectors": ({"encoder": "tfidf"}, {}),
    "TF-IDF": ({}, {"features.SHARES": Shares(1e-6, 1, 0)}),
    "the generic directions": ({}, {"features.static.generic_directions": lambda: None}),
    "taking out the query": ({}, {"contrast.QUERY_REMOVED": 0}),
    "weighing titles, sites and lone terms": (
        {},
        {"representation.PART_WEIGHTS": np.ones(3, "f4"), "features.LONE": 1},
    ),
    "centring": ({}, {"space.CENTRING": 0, "features.SHARED": (1, 1)}),
    "smoothing": ({}, {"space.STEPS": 0}),
    "the cut by correlation (silhouette instead)": ({"select": "silhouette"}, {}),
    "all of these (`plain`)": ({"plain": True, "select": "silhouette"}, {}),
}


def steps(sets: dict[str, list[Topic]]) -> Iterator[tuple[str, list[float]]]:
    for name, (options, constants) in WITHOUT.items():
        with ExitStack() as patches:
            for constant, value in constants.items():
                patches.enter_context(patch(f"covey.clustering.{constant}", value))
            scored = evaluate(sets, {"run": options}).to_dict()["sets"]
        yield name, [scored[each]["run"]["mean"]["ari"] for each in sets]


def first_click(topic: Topic) -> float | None:
    """The mean F1 of the cluster whose label is most like each subtopic's description."""
    sought = {
        description: holders
        for key, description in topic.subtopics.items()
        if len(holders := {i for i, gold in enumerate(topic.gold) if key in gold}) >= 3
        and not description.startswith("Other")
    }
    clusters = covey.cluster(topic.results, topic.query).clusters
    if not sought or not clusters:
        return 0.0 if sought else None
    query, *rest = unit(embed([topic.query, *sought, *(c.label for c in clusters)], READER))
    meanings = unit(np.array([vector - (vector @ query) * query for vector in rest]))
    clicks = (meanings[: len(sought)] @ meanings[len(sought) :].T).argmax(1)
    opened = [set(clusters[click].indices) for click in clicks]
    pairs = zip(sought.values(), opened, strict=True)
    return fmean(2 * len(wanted & got) / (len(wanted) + len(got)) for wanted, got in pairs)


def sampling(corpus: Path) -> Iterator[tuple[str, list[float]]]:
    """ARI against the newsgroups, for parts that are clustered whole and for the whole corpus."""
    messages = list(covey.read(corpus))
    for size in (400, 2_000, len(messages)):
        parts = [messages[at : at + size] for at in range(0, len(messages) - size + 1, size)][:5]
        yield f"{size:,}", [fmean(_ari(part, **cut) for part in parts) for cut in ({}, {"k": 20})]


def _ari(messages: Sequence[covey.Document], **options: int) -> float:
    found = covey.cluster(messages, **options).assignments.tolist()
    alone = [number if number >= 0 else -1 - i for i, number in enumerate(found)]
    return agreement([message.fields["group"] for message in messages], alone)["ari"]


def _table(heads: Sequence[str], rows: Iterator[tuple[str, list[float]]]) -> None:
    print(f"\n| {' | '.join(heads)} |\n{'| --- ' * len(heads)}|")
    for name, values in rows:
        print(f"| {name} | {' | '.join(f'{value:.3f}' for value in values)} |", flush=True)


def main(data: Path) -> None:
    sets = {name: list(read_topics(data / "query-sets" / name)) for name in SETS}
    _table(["Without", *SETS, "mean"], ((n, [*ari, fmean(ari)]) for n, ari in steps(sets)))
    _table(["Messages", "auto", "k=20"], sampling(data / "corpora" / "newsgroups.jsonl.gz"))
    clicks = [fmean(f for f in map(first_click, each) if f is not None) for each in sets.values()]
    _table(["", *SETS, "mean"], iter([("First-click F1", [*clicks, fmean(clicks)])]))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)

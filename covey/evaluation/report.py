"""An evaluation as one HTML page that needs no other file."""

import base64
import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jinja2

from covey.clustering.arrays import OTHER
from covey.clustering.result import Clustering
from covey.errors import OptionError
from covey.evaluation import plots, tables
from covey.evaluation.experiment import Evaluation
from covey.evaluation.scoring import SCORES, Outcome

SHOWN_RESULTS = 8  # of each cluster and gold group


@dataclass(frozen=True)
class _Listing:
    """A cluster or a gold group. Its colours are those of the clusters that its results are in."""

    name: str
    size: int
    colours: Counter[str]
    results: list[tuple[str, str, str]]  # (colour, text, the group that the other side has it in)
    purity: float | None = None


def as_html(evaluation: Evaluation, measure: str = "ari", worst: int = 3) -> str:
    """The tables, and for each set the `worst` queries of the first configuration, drawn."""
    if measure not in SCORES:
        raise OptionError(f"Unknown measure {measure!r}. Choose one of {', '.join(SCORES)}.")
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("covey.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    config = next(iter(evaluation.configs), None)
    page = pages.get_template("report.html").render(
        evaluation=evaluation,
        measure=measure,
        measure_title=tables.title(evaluation, measure),
        grids=tables.grids(evaluation, measure),
        config=config,
        cases={
            name: [
                _case(outcome, evaluation.configs[config])
                for outcome in _worst(systems[config], measure)[:worst]
            ]
            for name, systems in evaluation.outcomes.items()
            if config is not None
        },
    )
    return page.encode(errors="replace").decode()  # lone surrogates


def _worst(outcomes: Sequence[Outcome], measure: str) -> list[Outcome]:
    """The lowest first. A query with one gold group has no grouping to show, so it comes last."""

    def order(outcome: Outcome) -> tuple[bool, float]:
        classes = {subtopics[0] for subtopics in outcome.topic.gold if subtopics}
        return len(classes) < 2, outcome.measures[measure]

    return sorted((outcome for outcome in outcomes if not outcome.error), key=order)


def _case(outcome: Outcome, config: Any) -> dict[str, Any]:
    # Clustered again, since keeping every query's matrices would fill the memory.
    topic = outcome.topic
    found = topic.cluster(topic.results, topic.query, **config)
    picture = io.BytesIO()
    plots.clustering_figure(found).savefig(picture, format="png", metadata={"Software": None})

    names = [topic.subtopics.get(gold[0], gold[0]) if gold else "" for gold in topic.gold]
    labels = [group.label for group in (*found.clusters, found.other)]
    homes = [labels[number] for number in found.assignments]
    members = defaultdict(list)
    for position, gold in enumerate(topic.gold):
        if gold:
            members[gold[0]].append(position)
    return {
        "outcome": outcome,
        "picture": base64.b64encode(picture.getvalue()).decode(),
        "clusters": [
            _listing(found, group.label, group.indices, names, outcome.purities.get(number))
            for number, group in [*enumerate(found.clusters), (OTHER, found.other)]
            if group.indices
        ],
        "gold": [
            _listing(found, names[positions[0]], positions, homes)
            for positions in sorted(members.values(), key=len, reverse=True)
        ],
    }


def _listing(
    found: Clustering[Any],
    name: str,
    positions: Sequence[int],
    notes: Sequence[str],
    purity: float | None = None,
) -> _Listing:
    colours = {position: plots.colour(found.assignments[position]) for position in positions}
    hits = {position: found.hit(position) for position in positions[:SHOWN_RESULTS]}
    results = [(colours[i], hit.title or hit.snippet, notes[i]) for i, hit in hits.items()]
    return _Listing(name, len(positions), Counter(colours.values()), results, purity)

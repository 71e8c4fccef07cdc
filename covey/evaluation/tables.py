"""Figures as tables: a few to read, and a long one for a spreadsheet."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

from covey import export
from covey.clustering.display import counted
from covey.evaluation.experiment import Evaluation
from covey.evaluation.hypothesis import Evidence, Finding
from covey.evaluation.scoring import AGREEMENT, SCORES

SHAPE = ("subtopic_recall", "ranking_recall", "silhouette", "ch", "rss", "clusters", "other")

_TITLES = {
    "ari": "ARI",
    "bcubed": "B-cubed",
    "nmi": "NMI",
    "rand": "Rand",
    "f": "F{beta:g}",
    "subtopic_recall": "S-recall@{at}",
    "ranking_recall": "as ranked",
    "ch": "CH",
    "rss": "RSS",
    "other": "Other",
}
_FORMATS = {"ch": ".1f", "rss": ".1f", "clusters": ".1f", "other": ".0%"}


@dataclass(frozen=True)
class Grid:
    """A table of text, in which each row starts with its name."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def grids(evaluation: Evaluation, measure: str = "ari") -> list[Grid]:
    """One measure set by set, with its interval and test; then the means of all the measures."""
    return [
        _comparison(evaluation, measure),
        _means(evaluation, "Agreement with the labels", AGREEMENT),
        _means(evaluation, "Diversity and shape", SHAPE),
    ]


def as_csv(evaluation: Evaluation) -> str:
    """For each set and system, rows of mean, low, high, difference and p, then one a query."""
    names = (*AGREEMENT, *SHAPE)
    rows: list[list[Any]] = [["set", "config", "row", "topic", "query", "error", *names]]
    for name, systems in evaluation.outcomes.items():
        for system, outcomes in systems.items():
            summary = evaluation.summary(system, name)
            low, high = ({key: summary.interval[key][end] for key in SCORES} for end in (0, 1))
            figures = {"mean": summary.mean, "low": low, "high": high}
            figures |= {"difference": summary.difference, "p": summary.p}
            for kind, values in figures.items():
                rows.append([name, system, kind, "", "", "", *map(values.get, names)])
            for outcome in outcomes:
                about = [outcome.topic.id, outcome.topic.query, outcome.error]
                rows.append([name, system, "query", *about, *map(outcome.measures.get, names)])
    return export.table(rows)


def evidence_grids(evidence: Evidence) -> list[Grid]:
    """The tests of the cluster hypothesis, and what the best cluster is worth."""

    def test(name: str, finding: Finding) -> list[str]:
        return [name, f"{finding.observed:z.3f}", f"{finding.chance:z.3f}", p_text(finding.p)]

    tests = [
        test("Similarity: relevant pairs less mixed pairs", evidence.gap),
        test("Relevant among the 5 nearest neighbours", evidence.neighbours),
        test("F1 of the best cluster", evidence.clusters),
    ]
    rivals = [
        ("Best cluster", evidence.best_cluster, ""),
        ("Ranked list, cut at the same size", evidence.ranked_list, p_text(evidence.ranked_list_p)),
        ("Best random cluster, same sizes", evidence.random_clusters, p_text(evidence.clusters.p)),
    ]
    return [
        Grid(
            f"Relevant pairs and mixed pairs overlap in similarity by {evidence.overlap:.0%}",
            ["", "observed", "by chance", "p"],
            tests,
        ),
        Grid(
            "Finding the relevant results",
            ["", "precision", "recall", "F1", "p"],
            [[name, *(f"{x:.3f}" for x in astuple(each)), p] for name, each, p in rivals],
        ),
    ]


def title(evaluation: Evaluation, measure: str) -> str:
    """A measure as a table's heading names it."""
    return _TITLES.get(measure, measure).format_map(vars(evaluation.scorer))


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _comparison(evaluation: Evaluation, measure: str) -> Grid:
    first = evaluation.systems[0]
    sets: list[str | None] = list(evaluation.outcomes)
    sets += [None] * (len(sets) > 1)  # their mean
    queries = sum(len(systems[first]) for systems in evaluation.outcomes.values())
    resampled = queries > len(evaluation.outcomes)  # one query a set would feign certainty
    rows = []
    for system in evaluation.systems:
        overall = evaluation.summary(system)
        means = [f"{evaluation.summary(system, name).mean[measure]:z.3f}" for name in sets]
        low, high = overall.interval[measure]
        test = [f"{overall.difference[measure]:+z.3f}", p_text(overall.p[measure])]
        row = [system, *means, f"{low:z.3f} to {high:z.3f}" if resampled else ""]
        rows.append(row + (["", ""] if system == first else test))
    return Grid(
        f"{title(evaluation, measure)} over {queries:,} {'query' if queries == 1 else 'queries'}",
        ["", *(name or "mean" for name in sets), "95% interval", f"vs {first}", "p"],
        rows,
    )


def _means(evaluation: Evaluation, heading: str, measures: Sequence[str]) -> Grid:
    def row(system: str) -> list[str]:
        mean = evaluation.summary(system).mean
        cells = (f"{mean[m]:z{_FORMATS.get(m, '.3f')}}" if m in mean else "" for m in measures)
        return [system, *cells]

    if len(evaluation.outcomes) > 1:
        heading += f", mean of {counted(len(evaluation.outcomes), 'set')}"
    header = ["", *(title(evaluation, measure) for measure in measures)]
    return Grid(heading, header, [row(system) for system in evaluation.systems])

"""The cluster hypothesis: results that are relevant to a query resemble one another."""

from collections.abc import Callable, Collection, Mapping, Sized
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from covey.clustering.arrays import Floats, Mask
from covey.clustering.result import Clustering
from covey.clustering.threads import single_threaded
from covey.errors import InputError
from covey.evaluation import closeness, resampling
from covey.options import Options, validated
from covey.records import as_document
from covey.retrieval.query import without_syntax
from covey.search import Searcher

ALPHA = 0.01  # a verdict of yes should be rare by chance


@dataclass(frozen=True)
class Finding:
    """A mean over queries, beside its mean with each query's judgements shuffled."""

    observed: float
    chance: float
    p: float


@dataclass(frozen=True)
class Effectiveness:
    """How well a set of results matches the relevant ones that the search found."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Evidence:
    """What the tests found. Each query counts alike."""

    overlap: float  # of the two distributions below, from 0 to 1
    gap: Finding  # between their means
    neighbours: Finding  # relevant results among a relevant result's five nearest
    clusters: Finding  # the best cluster's F1; by chance, that of random clusters
    best_cluster: Effectiveness
    ranked_list: Effectiveness  # cut at the best cluster's size
    random_clusters: Effectiveness  # the best among clusters of the same sizes
    ranked_list_p: float  # of the difference from the best cluster's F1
    relevant_pairs: list[float] = field(repr=False)  # the share in each bin of similarity
    mixed_pairs: list[float] = field(repr=False)  # of a relevant and a non-relevant result
    neighbour_shares: list[float] = field(repr=False)  # with 0 to 5 relevant neighbours


@dataclass(frozen=True)
class Verdict:
    """Whether the hypothesis holds, which it does only if all three tests beat chance."""

    holds: bool
    p: float  # the largest of the three tests' p-values
    reason: str
    evidence: Evidence | None  # None if no query could be tested
    tested: list[str] = field(repr=False)
    untested: list[str] = field(repr=False)  # without two relevant results and one that is not

    def to_dict(self) -> dict[str, Any]:
        """The JSON shape of `covey hypothesis`."""
        return {"verdict": "yes" if self.holds else "no", **asdict(self)}

    def __str__(self) -> str:
        return f"Verdict: {'yes' if self.holds else 'no'} (p = {self.p:.2g}). {self.reason}"


class _Trial(NamedTuple):
    """One query's figures, or their sums or means over queries."""

    statistics: Floats  # gap, neighbours, and best precision, recall and F1; a row a shuffle
    ranked_list: Floats
    distributions: Floats
    neighbour_shares: Floats


class _Tally:
    """Running sums, since the shuffles of thousands of queries would fill the memory."""

    def __init__(self) -> None:
        self.leads: dict[str, float] = {}  # the best cluster's F1 less the ranked list's, by query
        self._sums: list[Any] = [0] * len(_Trial._fields)

    def add(self, key: str, trial: _Trial) -> None:
        self.leads[key] = trial.statistics[0, -1] - trial.ranked_list[-1]
        self._sums = [total + part for total, part in zip(self._sums, trial, strict=True)]

    def evidence(self) -> Evidence | None:
        if not self.leads:
            return None
        mean = _Trial(*(total / len(self.leads) for total in self._sums))
        observed, shuffled = mean.statistics[0], mean.statistics[1:]
        columns = np.array([observed, shuffled.mean(0), resampling.p_value(observed, shuffled)])
        gap, neighbours, *best = (Finding(*column) for column in columns.T.tolist())
        return Evidence(
            overlap=float(mean.distributions.min(0).sum()),
            gap=gap,
            neighbours=neighbours,
            clusters=best[-1],
            best_cluster=Effectiveness(*(finding.observed for finding in best)),
            ranked_list=Effectiveness(*mean.ranked_list.tolist()),
            random_clusters=Effectiveness(*(finding.chance for finding in best)),
            ranked_list_p=resampling.paired_p([np.vstack([*self.leads.values()])]).item(),
            relevant_pairs=mean.distributions[0].tolist(),
            mixed_pairs=mean.distributions[1].tolist(),
            neighbour_shares=mean.neighbour_shares.tolist(),
        )


def cluster_hypothesis(
    searcher: Searcher,
    queries: Mapping[str, str],
    judgements: Mapping[str, Collection[str]],
    *,
    top: int = 100,
    on_progress: Callable[[int], object] = lambda queries: None,
    **options: Any,
) -> Verdict:
    """Test the hypothesis on the `top` results of each query, clustered with these options.

    `judgements` holds the ids of each query's relevant documents. Any other is not relevant.
    """
    validated(Options, options)
    judged = judged_queries(queries, judgements)
    random = np.random.default_rng(resampling.SEED)
    tally = _Tally()
    recalls, sizes = [], []
    for key, query in judged.items():
        words = without_syntax(query)
        hits = searcher.retrieve(words, top) if words.strip() else []
        wanted = set(map(str, judgements[key]))
        relevant = np.array([as_document(h, searcher.fields).id in wanted for h in hits], bool)
        recalls.append(relevant.sum() / len(wanted))
        sizes.append(len(hits))
        if _is_testable(relevant):
            with single_threaded:
                if trial := _trial(searcher.cluster(hits, words, **options), relevant, random):
                    tally.add(key, trial)
        on_progress(1)

    evidence = tally.evidence()
    corpus = len(searcher.retriever) if isinstance(searcher.retriever, Sized) else 0
    p, reason = _judge(evidence, np.mean(recalls), np.mean(sizes) / corpus if corpus else 0)
    untested = [key for key in judged if key not in tally.leads]
    return Verdict(p < ALPHA, p, reason, evidence, list(tally.leads), untested)


def judged_queries(
    queries: Mapping[str, str], judgements: Mapping[str, Collection[str]]
) -> dict[str, str]:
    """The queries that have a relevant document. BEIR lists those of all its splits together."""
    judged = {key: query for key, query in queries.items() if judgements.get(key)}
    if not judged:
        ours, theirs = (
            ", ".join(list(map(str, ids))[:3]) or "none" for ids in (queries, judgements)
        )
        raise InputError(
            f"No query has a relevant document. The queries' ids ({ours:.80}) "
            f"must match those in the judgements ({theirs:.80})."
        )
    return judged


def _is_testable(relevant: Mask) -> bool:
    return bool(2 <= relevant.sum() < len(relevant))


def _trial(found: Clustering[Any], relevant: Mask, random: np.random.Generator) -> _Trial | None:
    # In the order of their rows, so that rank, which knows of relevance, breaks no tie.
    compared = np.argsort(found.rows, kind="stable")[np.count_nonzero(found.rows < 0) :]
    if not _is_testable(own := relevant[compared]):
        return None
    similarity = found.space.similarity[np.ix_(found.rows[compared], found.rows[compared])]
    links = closeness.nearest(similarity)
    marks = closeness.with_shuffles(own, random)
    hits, sizes = closeness.best_cluster(
        found.assignments, closeness.with_shuffles(relevant, random)
    )
    statistics = [
        closeness.similarity_gap(similarity, marks),
        closeness.relevant_neighbours(links, marks),
        closeness.effectiveness(hits, sizes, relevant.sum()),
    ]
    counts = links[np.ix_(own, own)].sum(1).astype(int)
    return _Trial(
        np.column_stack(statistics).astype(float),
        closeness.effectiveness(relevant[: int(sizes[0])].sum(), sizes[0], relevant.sum()),
        closeness.distributions(similarity, own),
        np.bincount(counts, minlength=closeness.NEIGHBOURS + 1) / len(counts),
    )


def _judge(evidence: Evidence | None, recall: float, blind_recall: float) -> tuple[float, str]:
    """The verdict's p-value and reason. `blind_recall` is what a random pick would have found."""
    # Another query's relevant documents resemble one another too, and would pass every test.
    if recall < min(2 * blind_recall, 0.5):
        return 1.0, (
            f"The searches find {recall:.0%} of the relevant documents and a blind pick would find "
            f"{blind_recall:.0%}, so these judgements do not seem to be for these queries and ids."
        )
    if evidence is None:
        return 1.0, "No query found two relevant results and one that is not. Try another top."
    tests = {
        "Relevant results are no more alike": evidence.gap.p,
        "A relevant result's neighbours are no more often relevant": evidence.neighbours.p,
        "The clusters gather relevant results no better": evidence.clusters.p,
    }
    weakest = max(tests, key=tests.__getitem__)
    if tests[weakest] < ALPHA:
        return tests[weakest], "Relevant results resemble one another, and clusters gather them."
    return tests[weakest], f"{weakest} than chance can explain."

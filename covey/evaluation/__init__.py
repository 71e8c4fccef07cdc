"""Scoring clusterings against labels, and testing the cluster hypothesis."""

from typing import TYPE_CHECKING

from covey._lazy import exports

if TYPE_CHECKING:
    from covey.evaluation.experiment import Evaluation, evaluate
    from covey.evaluation.hypothesis import Verdict, cluster_hypothesis
    from covey.evaluation.judged import read_judgements, read_queries
    from covey.evaluation.measures import agreement, purities, subtopic_recall
    from covey.evaluation.query_sets import read_topics
    from covey.evaluation.report import as_html
    from covey.evaluation.runs import Group, read_run, write_run
    from covey.evaluation.topics import Topic, retrieve_topics

__all__ = [
    "Evaluation",
    "Group",
    "Topic",
    "Verdict",
    "agreement",
    "as_html",
    "cluster_hypothesis",
    "evaluate",
    "purities",
    "read_judgements",
    "read_queries",
    "read_run",
    "read_topics",
    "retrieve_topics",
    "subtopic_recall",
    "write_run",
]

__getattr__, __dir__ = exports(
    globals(),
    {
        "covey.evaluation.experiment": ["Evaluation", "evaluate"],
        "covey.evaluation.hypothesis": ["Verdict", "cluster_hypothesis"],
        "covey.evaluation.measures": ["agreement", "purities", "subtopic_recall"],
        "covey.evaluation.query_sets": ["read_topics"],
        "covey.evaluation.judged": ["read_judgements", "read_queries"],
        "covey.evaluation.report": ["as_html"],
        "covey.evaluation.runs": ["Group", "read_run", "write_run"],
        "covey.evaluation.topics": ["Topic", "retrieve_topics"],
    },
)

"""A query with its results and the right answers: what a clustering is scored on."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from covey.clustering import pipeline
from covey.clustering.result import Clustering
from covey.errors import InputError
from covey.records import as_document, as_text, plain_name
from covey.search import Searcher


@dataclass(frozen=True)
class Topic:
    """A query, its results in rank order, and the subtopics that each result belongs to."""

    id: str
    query: str
    results: Sequence[Any] = field(repr=False)  # whatever `covey.cluster` takes
    gold: Sequence[Sequence[str]] = field(repr=False)  # none for an unjudged result
    subtopics: Mapping[str, str] = field(default_factory=dict, repr=False)  # their descriptions
    # An index clusters with its own word frequencies and vectors, as it does for its users.
    cluster: Callable[..., Clustering[Any]] = field(default=pipeline.cluster, repr=False)

    def __post_init__(self) -> None:
        if len(self.gold) != len(self.results) or any(isinstance(g, str) for g in self.gold):
            raise InputError(
                f"Topic {self.id!r} needs a list of subtopics for each of its "
                f'{len(self.results)} results, like [["cars"], [], ["cats"]].'
            )


def retrieve_topics(
    searcher: Searcher, queries: Mapping[str, str], label: str, top: int = 100
) -> list[Topic]:
    """Each query's results from a real search, with their field `label` as the right answer."""
    topics = []
    names: dict[str, str] = {}
    for key, query in queries.items():
        hits = searcher.retrieve(query, top)
        records = [as_document(hit, searcher.fields).fields for hit in hits]
        names |= {plain_name(name): name for record in records for name in record}
        cells = [record.get(names.get(plain_name(label), label)) for record in records]
        topics.append(Topic(key, query, hits, *as_gold(cells), searcher.cluster))
    if plain_name(label) not in names and any(topic.results for topic in topics):
        raise InputError(
            f'No result has a field "{label}". Their fields are: '
            f"{', '.join(names.values()) or 'none'}. Choose one with --label."
        )
    return topics


def as_gold(cells: Iterable[object]) -> tuple[list[list[str]], dict[str, str]]:
    """Labels as people type them, as a Topic's gold and subtopics. A list holds several."""
    typed = [[label for label in as_text(cell).split("\n") if label.strip()] for cell in cells]
    spellings = {folded(label): label.strip() for labels in reversed(typed) for label in labels}
    return [[folded(label) for label in labels] for labels in typed], spellings


def folded(text: str) -> str:
    """A query or label as it is compared, whatever its case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())

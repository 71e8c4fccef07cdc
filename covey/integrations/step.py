"""What every adapter does: cluster one query's results, then annotate and order them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, field_validator

from covey.clustering.pipeline import cluster
from covey.documents import Document, Hit
from covey.options import Options, validated
from covey.records import as_document, as_text

NUMBER = "cluster"  # -1 for Other
LABEL = "cluster_label"


class Placed(NamedTuple):
    position: int  # in the input
    metadata: dict[str, Any]  # NUMBER and LABEL


class Step(BaseModel):
    """The settings that the adapters share."""

    model_config = ConfigDict(extra="forbid")

    diversify: bool = False
    """Let the clusters take turns, in place of the retriever's order."""
    top_n: Annotated[int, Field(ge=1)] | None = None
    """Keep only this many results, after all of them have been clustered."""
    options: dict[str, Any] = {}
    """The options of `covey.cluster`."""

    @field_validator("options")
    @classmethod
    def _are_valid(cls, options: dict[str, Any]) -> dict[str, Any]:
        validated(Options, options)
        return options

    def place(
        self, hits: Sequence[Hit], query: str | None, query_vector: ArrayLike | None = None
    ) -> list[Placed]:
        """The results to pass on, in order."""
        if "encoder" in self.options or any(hit.vector is None for hit in hits):
            hits, query_vector = [Hit(hit.document) for hit in hits], None
        found = cluster(hits, query, query_vector=query_vector, **self.options)
        order = found.diversified_indices() if self.diversify else found.indices
        numbers = found.assignments.tolist()
        labels = [group.label for group in (*found.clusters, found.other)]
        return [
            Placed(position, {NUMBER: numbers[position], LABEL: labels[numbers[position]]})
            for position in order[: self.top_n]
        ]


def hit(text: object, metadata: Mapping[str, Any], vector: ArrayLike | None) -> Hit:
    """A framework's result. Of its metadata, only a title says what it is about."""
    return Hit(Document(title=as_document(metadata).title, text=as_text(text)), vector=vector)

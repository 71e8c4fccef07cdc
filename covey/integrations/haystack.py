"""covey as a Haystack component."""

from dataclasses import replace
from typing import Any

from covey.errors import needs_extra
from covey.integrations.step import Step, hit
from covey.options import validated

with needs_extra("haystack", "The Haystack adapter"):
    from haystack import Document, component, default_to_dict


@component
class CoveyClusterer:
    """Adds each document's cluster to a copy of its `meta`."""

    def __init__(
        self,
        diversify: bool = False,
        top_n: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        settings = {"diversify": diversify, "top_n": top_n, "options": options or {}}
        self._step = validated(Step, settings)

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, **self._step.model_dump(mode="json"))

    @component.output_types(documents=list[Document])
    def run(
        self,
        documents: list[Document],
        query: str | None = None,
        query_embedding: list[float] | None = None,
    ) -> dict[str, list[Document]]:
        hits = [hit(d.content, d.meta, d.embedding) for d in documents]
        placed = self._step.place(hits, query, query_embedding)
        annotated = [replace(documents[i], meta=documents[i].meta | added) for i, added in placed]
        return {"documents": annotated}

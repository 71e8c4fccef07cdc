"""covey as a LlamaIndex node postprocessor."""

from typing import Any

from covey.errors import needs_extra
from covey.integrations.step import Step, hit

with needs_extra("llama-index", "The LlamaIndex adapter"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import NodeWithScore, QueryBundle


class CoveyPostprocessor(Step, BaseNodePostprocessor):
    """Adds each node's cluster to a copy of its metadata, where no model will read it."""

    @classmethod
    def class_name(cls) -> str:
        return "CoveyPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        query = query_bundle or QueryBundle("")
        hits = [hit(node.get_content(), node.metadata, node.embedding) for node in nodes]
        placed = self.place(hits, query.query_str, query.embedding)
        return [_annotated(nodes[i], added) for i, added in placed]


def _annotated(result: NodeWithScore, added: dict[str, Any]) -> NodeWithScore:
    node = result.node
    changes: dict[str, Any] = {"metadata": node.metadata | added}
    for hidden in ("excluded_llm_metadata_keys", "excluded_embed_metadata_keys"):
        changes[hidden] = list(dict.fromkeys([*getattr(node, hidden), *added]))
    return result.model_copy(update={"node": node.model_copy(update=changes)})

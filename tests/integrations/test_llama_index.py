import copy

import pytest

pytest.importorskip("llama_index.core", reason="needs the llama-index extra")

from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle, TextNode

from covey.integrations.llama_index import CoveyPostprocessor


def test_in_a_query_engine(texts):
    index = VectorStoreIndex([TextNode(text=t) for t in texts], embed_model=MockEmbedding(8))
    engine = index.as_query_engine(
        llm=MockLLM(),  # answers with its prompt
        similarity_top_k=10,
        node_postprocessors=[CoveyPostprocessor(diversify=True, top_n=2)],
    )
    answer = engine.query("jaguar")
    assert {node.metadata["cluster"] for node in answer.source_nodes} == {0, 1}
    assert [word in str(answer) for word in ("sedan", "jungle", "cluster")] == [True, True, False]


def test_inputs_are_left_as_they_were_and_the_query_may_be_absent(texts):
    nodes = [NodeWithScore(node=TextNode(text=t, metadata={"page": 1}), score=0.5) for t in texts]
    before = copy.deepcopy(nodes)
    found = CoveyPostprocessor().postprocess_nodes(nodes)
    assert nodes == before
    assert [node.metadata["cluster"] for node in found] == [0] * 6 + [1] * 4
    assert (found[0].node_id, found[0].score) == (nodes[0].node_id, 0.5)
    for mode in (MetadataMode.LLM, MetadataMode.EMBED):
        assert found[0].get_content(mode) == nodes[0].get_content(mode)


def test_embeddings_are_reused(alike, vectors):
    pairs = zip(alike, vectors, strict=True)
    nodes = [NodeWithScore(node=TextNode(text=t, embedding=v)) for t, v in pairs]
    query = QueryBundle("jaguar", embedding=[0.0, 0.0, 1.0])
    found = CoveyPostprocessor().postprocess_nodes(nodes, query)
    assert [node.metadata["cluster"] for node in found] == [0, 1] * 5


def test_it_is_serialisable():
    step = CoveyPostprocessor(top_n=3, options={"k": 2})
    assert CoveyPostprocessor.from_json(step.to_json()).to_dict() == step.to_dict()

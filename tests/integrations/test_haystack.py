import copy
import inspect

import pytest

pytest.importorskip("haystack", reason="needs the haystack extra")

from haystack import Document, Pipeline
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore

from covey.integrations.haystack import CoveyClusterer


def test_in_a_pipeline_that_was_saved_and_loaded(texts):
    store = InMemoryDocumentStore()
    store.write_documents([Document(content=text) for text in texts])
    pipeline = Pipeline()
    pipeline.add_component("retriever", InMemoryBM25Retriever(store))
    pipeline.add_component("covey", CoveyClusterer(True, 2, {"k": 2, "banned": ("sedan",)}))
    pipeline.connect("retriever", "covey")
    guarded = "allowed_modules" in inspect.signature(Pipeline.loads).parameters  # since 3.0
    trust = {"allowed_modules": ["covey.integrations.haystack"]} if guarded else {}
    loaded = Pipeline.loads(pipeline.dumps(), **trust)
    assert loaded.to_dict() == pipeline.to_dict()
    found = loaded.run({"query": "jaguar"})["covey"]["documents"]
    assert sorted(document.meta["cluster"] for document in found) == [0, 1]


def test_inputs_are_left_as_they_were(texts):
    documents = [*(Document(content=text, meta={"page": 1}) for text in texts), Document()]
    before = copy.deepcopy(documents)
    found = CoveyClusterer().run(documents)["documents"]
    assert documents == before
    assert [document.id for document in found] == [document.id for document in documents]
    assert [document.meta["cluster"] for document in found] == [0] * 6 + [1] * 4 + [-1]


def test_embeddings_are_reused(alike, vectors):
    documents = [Document(content=t, embedding=v) for t, v in zip(alike, vectors, strict=True)]
    found = CoveyClusterer().run(documents, "jaguar", [0.0, 0.0, 1.0])["documents"]
    assert [document.meta["cluster"] for document in found] == [0, 1] * 5

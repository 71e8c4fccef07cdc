import asyncio
import copy

import pytest

pytest.importorskip("langchain_core", reason="needs the langchain extra")

from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.runnables import RunnablePassthrough
from langchain_core.vectorstores import InMemoryVectorStore

from covey.integrations.langchain import CoveyCompressor


def test_in_a_chain(texts):
    store = InMemoryVectorStore.from_texts(texts, DeterministicFakeEmbedding(size=8))
    compressor = CoveyCompressor(diversify=True, top_n=2)
    retrieved = {"documents": store.as_retriever(search_kwargs={"k": 10})}
    chain = RunnablePassthrough() | {**retrieved, "query": RunnablePassthrough()}
    found = (chain | (lambda given: compressor.compress_documents(**given))).invoke("jaguar")
    assert {"car" in document.page_content for document in found} == {True, False}
    assert len({document.metadata["cluster_label"] for document in found}) == 2


def test_inputs_are_left_as_they_were(texts):
    documents = [Document(text, id=text, metadata={"page": 1}) for text in texts]
    before = copy.deepcopy(documents)
    found = asyncio.run(CoveyCompressor().acompress_documents(documents, "jaguar"))
    assert documents == before
    assert [(d.id, d.metadata["page"]) for d in found] == [(text, 1) for text in texts]
    assert [d.metadata["cluster"] for d in found] == [0] * 6 + [1] * 4


def test_embeddings_are_reused(alike, vectors):
    documents = [Document(t, metadata={"v": v}) for t, v in zip(alike, vectors, strict=True)]
    found = CoveyCompressor(embedding_key="v").compress_documents(documents, "jaguar")
    assert [document.metadata["cluster"] for document in found] == [0, 1] * 5

"""covey as a LangChain document compressor."""

from collections.abc import Sequence

from covey.errors import needs_extra
from covey.integrations.step import Step, hit

with needs_extra("langchain", "The LangChain adapter"):
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document


class CoveyCompressor(Step, BaseDocumentCompressor):
    """Adds each document's cluster to a copy of its metadata."""

    embedding_key: str = "embedding"
    """Where the metadata holds an embedding, since a Document has no field for one."""

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        key = self.embedding_key
        hits = [hit(d.page_content, d.metadata, d.metadata.get(key)) for d in documents]
        return [
            documents[i].model_copy(update={"metadata": documents[i].metadata | added})
            for i, added in self.place(hits, query)
        ]

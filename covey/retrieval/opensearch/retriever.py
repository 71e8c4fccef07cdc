"""The retriever over an index on a server."""

import dataclasses
from collections.abc import Collection, Sequence
from functools import partial
from typing import Protocol

from covey.documents import Document, Hit, Key
from covey.indexer.opensearch.connection import Json
from covey.indexer.opensearch.layout import token
from covey.indexer.opensearch.store import OpenSearchStore
from covey.records import Fields
from covey.retrieval.opensearch.dsl import PROSE, Leaves, translate
from covey.retrieval.opensearch.foreign import ForeignView
from covey.retrieval.opensearch.own import OwnView
from covey.retrieval.query import parse, sought_words
from covey.retrieval.retriever import checked_top
from covey.retrieval.spelling import mended

NAMESAKES = 100  # an analysed id field matches more than the one document


class View(Leaves, Protocol):
    """All that differs between covey's own index and someone else's."""

    documents: Json  # the query for all of them
    names: Collection[str]  # that `name:value` may use
    spelling_fields: Sequence[str]  # whose terms are words as written

    def keyed(self, key: Key) -> Json:
        """A query that finds this document, and few others."""

    def shuffled(self) -> Json:
        """A search for all documents, in an order that is fixed but as good as random."""

    def hits(self, body: Json, words: Sequence[str], **params: str) -> list[Hit]:
        """A search's results, with snippets around these words."""


class OpenSearchRetriever:
    """`fields` names those of an index that covey did not make."""

    def __init__(self, store: OpenSearchStore, fields: Fields | None = None) -> None:
        self._store = store
        self._connection = store.connection
        self._fields = fields or {}

    def __len__(self) -> int:
        view = self._view()
        return self._connection.count(view.documents) if view else 0

    def retrieve(self, query: str, top: int) -> list[Hit]:
        size, view = checked_top(top), self._view(fresh=True)
        if view is None:
            return []
        tree = parse(query, view.names)
        words = list(dict.fromkeys(sought_words(tree)))
        return view.hits(
            {
                "query": _among_documents(view, translate(tree, view, partial(self._finds, view))),
                "size": size,
            },
            list(filter(view.is_keyword, words)) or words,
            search_type="dfs_query_then_fetch",  # or each shard would weigh words its own way
            preference=token(query),  # the same replicas, and so the same order, each time
        )

    def fetch(self, key: Key) -> Document | None:
        view = self._view()
        hits = view.hits({"query": view.keyed(key), "size": NAMESAKES}, []) if view else []
        found = [hit.document for hit in hits if hit.document.key == key]
        return found[0] if len(found) == 1 else None  # another's ids may repeat, as passages' do

    def sample(self, size: int) -> list[Hit]:
        size, view = checked_top(size), self._view(fresh=True)
        hits = view.hits(view.shuffled() | {"size": size}, []) if view else []
        return [dataclasses.replace(hit, score=None) for hit in hits]

    def suggest(self, query: str) -> str | None:
        view = self._view()
        if view is None or not view.spelling_fields:
            return None
        finds = partial(self._finds, view)
        words = sought_words(parse(query, view.names))
        near = self._near(words, view.spelling_fields)
        better = mended(query, words, near, lambda word: finds(view.word(word, PROSE)))
        found = better != query and finds(translate(parse(better, view.names), view, finds))
        return better if found else None

    def field_names(self) -> Collection[str]:
        view = self._view()
        return view.names if view else ()

    def _finds(self, view: View, clause: Json) -> bool:
        return self._connection.count(_among_documents(view, clause)) > 0

    def _near(self, words: Sequence[str], fields: Sequence[str]) -> dict[str, int]:
        """The index's words that are within two slips of these, with their frequencies."""
        how = {"size": 20, "min_word_length": 3, "prefix_length": 0}
        text = " ".join(words)
        asked = {
            f"in_{n}": {"text": text, "term": {"field": f, **how}} for n, f in enumerate(fields)
        }
        reply = self._connection.search({"size": 0, "suggest": asked}) if words else {}
        entries = (entry for field in reply.get("suggest", {}).values() for entry in field)
        return {option["text"]: option["freq"] for each in entries for option in each["options"]}

    def _view(self, *, fresh: bool = False) -> View | None:
        """None until the first write has made the index."""
        mappings, meta = self._store.describe(fresh=fresh)
        if meta:
            return OwnView(self._connection, meta)
        return ForeignView(self._connection, mappings, self._fields) if mappings else None


class _WithFrequencies(OpenSearchRetriever):
    def frequencies(self, terms: Sequence[str]) -> list[float]:
        view = self._view()
        return view.frequencies(terms) if isinstance(view, OwnView) else [0.0] * len(terms)


def retriever_of(store: OpenSearchStore, fields: Fields | None = None) -> OpenSearchRetriever:
    """Only covey's own index has word frequencies, because another's terms are not covey's."""
    mappings, meta = store.describe()
    return (OpenSearchRetriever if mappings and not meta else _WithFrequencies)(store, fields)


def _among_documents(view: View, clause: Json) -> Json:
    return {"bool": {"must": clause, "filter": view.documents}}

"""Searching an index that covey made, by the terms that it was given."""

import functools
from collections.abc import Collection, Sequence

from covey.documents import Hit, Key
from covey.indexer.opensearch import layout
from covey.indexer.opensearch.connection import Connection, Json
from covey.indexer.opensearch.layout import Meta
from covey.records import USUAL_NAMES
from covey.retrieval.keywords import keyword_test
from covey.retrieval.opensearch.dsl import PROSE, any_of
from covey.retrieval.snippets import Highlighter
from covey.text.languages import DEFAULT

RARE_SHARE = 0.1  # of the documents; most such languages are only the detector's mistakes


class OwnView:
    documents = layout.DOCUMENTS
    spelling_fields: Sequence[str] = PROSE

    def __init__(self, connection: Connection, meta: Meta) -> None:
        self._connection = connection
        self.names: Collection[str] = frozenset([*USUAL_NAMES, *meta.names])
        self._is_keyword = keyword_test(meta.languages)
        self._is_held = functools.cache(lambda token: connection.count(_holding(token)) > 0)
        least = RARE_SHARE * sum(meta.languages.values())
        stemmed = sorted(meta.languages.keys() - {DEFAULT})
        self._main = [language for language in stemmed if meta.languages[language] >= least]
        self._rare = [language for language in stemmed if language not in self._main]

    def is_keyword(self, word: str) -> bool:
        return self._is_keyword(word)

    def word(self, word: str, roles: Sequence[str]) -> Json:
        """A word however it is accented, and its inflections in each document's language."""
        field = _field(roles)
        scored = [layout.spelt(word), *(layout.stem(word, each) for each in self._main)]
        clauses = [{"match_phrase": {field: terms}} for terms in scored]
        # The server limits a query's clauses, so rare languages share one, which has no BM25.
        if stems := [layout.stem(word, each) for each in self._rare]:
            return any_of([*clauses, {"terms": {field: stems}}])
        return any_of(clauses)

    def phrase(self, text: str, roles: Sequence[str]) -> Json:
        return {"match_phrase": {_field(roles): layout.spelt(text)}}

    def value(self, name: str, value: str) -> Json:
        """The documents whose field is this value or, if there are none, holds it as a phrase."""
        token = layout.value_token(name, value)
        if self._is_held(token):
            return _holding(token)
        return {"match_phrase": {"field_terms": layout.spelt_in_field(name, value)}}

    def keyed(self, key: Key) -> Json:
        return {"ids": {"values": [layout.token(key)]}}

    def shuffled(self) -> Json:
        # Digests are as good as random, and do not depend on the order of indexing.
        return {"query": self.documents, "sort": ["digest", "order"]}

    def hits(self, body: Json, words: Sequence[str], **params: str) -> list[Hit]:
        wanted = {"_source": [*layout.STORED, "vector"], "sort": ["_score", "digest", "order"]}
        highlighter = functools.cache(functools.partial(Highlighter, words))
        hits = []
        for found in self._connection.search(wanted | body, **params)["hits"]["hits"]:
            record = found["_source"]
            snippet, spans = highlighter(record["language"]).snippet(record["text"])
            document, vector = layout.read_document(record), layout.read_vector(record)
            hits.append(Hit(document, found["_score"], snippet, tuple(spans), vector))
        return hits

    def frequencies(self, terms: Sequence[str]) -> list[float]:
        """As one shard has them, which costs the same however large the collection is.

        Documents are spread over the shards by a hash, so that is a fair sample.
        """
        forms = [[term, *(layout.marked(term, each) for each in self._main)] for term in terms]
        text = " ".join(form for each in forms for form in each)
        made_up = {"kind": "document", "terms": text}
        body = {"doc": made_up, "term_statistics": True, "positions": False, "offsets": False}
        reply = self._connection.read(
            "/_termvectors", body, routing="covey", filter_path="term_vectors.*.terms.*.doc_freq"
        )
        found = {
            (field, term): statistics["doc_freq"]
            for field, vector in reply.get("term_vectors", {}).items()
            for term, statistics in vector["terms"].items()
        }
        size = found.get(("kind", "document"), 1)
        return [max(found.get(("terms", form), 0) for form in each) / size for each in forms]


def _holding(token: str) -> Json:
    return {"term": {"field_values": token}}


def _field(roles: Sequence[str]) -> str:
    return "terms" if len(roles) > 1 else f"{roles[0]}_terms"

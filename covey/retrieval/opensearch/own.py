"""Searching an index that covey made, by the terms that it was given."""

import functools
from collections.abc import Collection, Sequence

from covey.documents import Hit, Key
from covey.indexer.opensearch import layout
from covey.indexer.opensearch.connection import Connection, Json
from covey.indexer.opensearch.layout import Meta
from covey.records import USUAL_NAMES
from covey.retrieval.keywords import keyword_test
from covey.retrieval.opensearch.dsl import PROSE, WEIGHTS, any_of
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
        least = RARE_SHARE * sum(meta.languages.values())
        stemmed = sorted(meta.languages.keys() - {DEFAULT})
        self._main = [language for language in stemmed if meta.languages[language] >= least]
        self._rare = [language for language in stemmed if language not in self._main]

    def is_keyword(self, word: str) -> bool:
        return self._is_keyword(word)

    def word(self, word: str, roles: Sequence[str]) -> Json:
        """A word however it is accented, and its inflections in each document's language."""
        scored = [layout.spelt(word), *(layout.stem(word, each) for each in self._main)]
        clauses = [_sequence(role, terms) for role in roles for terms in scored]
        # The server limits a query's clauses, so rare languages share one, which has no BM25.
        if stems := [layout.stem(word, each) for each in self._rare]:
            clauses += [{"terms": {f"{role}_terms": stems}} for role in roles]
        return any_of(clauses)

    def phrase(self, text: str, roles: Sequence[str]) -> Json:
        return any_of(_sequence(role, layout.spelt(text)) for role in roles)

    def value(self, name: str, value: str) -> Json:
        """The documents whose field is this value or, if there are none, holds it as a phrase."""
        whole = {"term": {"field_values": layout.value_token(name, value)}}
        if self._connection.count(whole):
            return whole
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
        made_up = {"kind": "document", "title_terms": text, "text_terms": text}
        body = {"doc": made_up, "term_statistics": True, "positions": False, "offsets": False}
        reply = self._connection.read(
            "/_termvectors", body, routing="covey", filter_path="term_vectors.*.terms.*.doc_freq"
        )
        fields = {name: each["terms"] for name, each in reply.get("term_vectors", {}).items()}
        if "kind" not in fields:
            return [0.0] * len(terms)
        size = fields.pop("kind")["document"]["doc_freq"]

        def count(forms: list[str]) -> int:
            found = (each[form] for each in fields.values() for form in forms if form in each)
            return max((statistics["doc_freq"] for statistics in found), default=0)

        return [count(each) / size for each in forms]


def _sequence(role: str, terms: str) -> Json:
    return {"match_phrase": {f"{role}_terms": {"query": terms, "boost": WEIGHTS[role]}}}

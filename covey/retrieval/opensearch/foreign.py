"""Searching an index that covey did not make, with the server's own analysis and highlights."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from covey.documents import Document, Hit, Key, Span
from covey.errors import InputError
from covey.indexer.opensearch.connection import Connection, Json
from covey.records import SNIPPET_CHARS, USUAL_NAMES, Fields, as_text
from covey.retrieval.keywords import keyword_test
from covey.retrieval.opensearch.dsl import PROSE, any_of
from covey.retrieval.opensearch.mappings import find_fields
from covey.retrieval.snippets import Highlighter
from covey.text.words import UNSPACED

HIGHLIGHTED_CHARS = 100_000  # without a bound, one long text fails the whole search

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # non-characters, which unlike tags are in no real text
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}")


class ForeignView:
    def __init__(self, connection: Connection, mappings: list[Json], named: Fields) -> None:
        self._connection = connection
        self._fields = find_fields(mappings, named)
        self._searched = {
            role: field
            for role, field in self._fields.items()
            if field.searchable and role != "vector"
        }
        self._is_keyword = keyword_test({})
        self.documents: Json = {"match_all": {}}
        self.names: Collection[str] = frozenset(self._searched)
        # An analyser of its own may stem, and a stem is no spelling to suggest.
        self.spelling_fields: Sequence[str] = [
            field.name
            for role, field in self._searched.items()
            if role in PROSE and field.analysed and "analyzer" not in field.settings
        ]

    def is_keyword(self, word: str) -> bool:
        return self._is_keyword(word)

    def word(self, word: str, roles: Sequence[str]) -> Json:
        # The standard analyser cuts Chinese into characters, which must stay together.
        if UNSPACED.search(word):
            return self.phrase(word, roles)
        return self._matching(word, roles, operator="and")

    def phrase(self, text: str, roles: Sequence[str]) -> Json:
        return self._matching(text, roles, type="phrase")

    def value(self, name: str, value: str) -> Json:
        return self.phrase(value, [name])

    def keyed(self, key: Key) -> Json:
        return any_of([{"ids": {"values": [key[1]]}}, self.value("id", key[1])])

    def shuffled(self) -> Json:
        return {"query": {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}}}

    def hits(self, body: Json, words: Sequence[str], **params: str) -> list[Hit]:
        wanted: Json = {"_source": [field.source for field in self._fields.values()]}
        text = self._searched.get("text")
        if words and text and text.analysed:
            wanted["highlight"] = _highlighting(text.name, words)
        found = self._connection.search(wanted | body, **params)["hits"]["hits"]
        hits = list(map(self._hit, found))
        if words and hits and "vector" in self._fields and all(hit.vector is None for hit in hits):
            raise self._no_vectors()
        return hits

    def _matching(self, text: str, roles: Sequence[str], **how: str) -> Json:
        clauses = []
        for role in roles:
            if field := self._searched.get(role):
                # Lenient, or a word would be an error in a field of numbers.
                match = {"query": text, "fields": [field.name], "lenient": True, **how}
                clauses.append(field.reaching({"multi_match": match}))
        return any_of(clauses)

    def _hit(self, found: Json) -> Hit:
        values = {role: f.read(found.get("_source", {})) for role, f in self._fields.items()}
        texts = {role: as_text(values.get(role)) for role in USUAL_NAMES}
        document = Document(
            texts["id"] or found["_id"], texts["title"], texts["text"], texts["url"]
        )
        fragments = next(iter(found.get("highlight", {}).values()), None)
        snippet, spans = _unmarked(fragments[0]) if fragments else _LEADS.snippet(document.text)
        return Hit(document, found["_score"], snippet, tuple(spans), self._vector(values))

    def _vector(self, values: Json) -> NDArray[np.float32] | None:
        if values.get("vector") is None:
            return None
        try:
            rows = np.array(values["vector"], np.float32)
        except (TypeError, ValueError):
            rows = np.zeros(0, np.float32)
        if not rows.size or rows.ndim not in (1, 2):
            raise self._no_vectors()
        mean: NDArray[np.float32] = np.atleast_2d(rows).mean(0)  # nested passages have one each
        return mean

    def _no_vectors(self) -> InputError:
        name = self._fields["vector"].name
        return InputError(f'The field "{name}" holds no vectors in _source. Name another, or none.')


_LEADS = Highlighter([])


def _highlighting(field: str, words: Sequence[str]) -> Json:
    return {
        "fields": {field: {}},
        # The search's own query would not reach into nested objects.
        "highlight_query": {"match": {field: " ".join(words)}},
        "pre_tags": [_OPEN],
        "post_tags": [_CLOSE],
        "number_of_fragments": 1,
        "fragment_size": SNIPPET_CHARS,
        "max_analyzer_offset": HIGHLIGHTED_CHARS,
    }


def _unmarked(fragment: str) -> tuple[str, list[Span]]:
    """A fragment on one line, and the places that the server marked in it."""
    shown, spans = "", []
    for place, piece in enumerate(_MARKED.split(" ".join(fragment.split()))):
        if place % 2:
            spans.append((len(shown), len(shown) + len(piece)))
        shown += piece
    return shown, spans

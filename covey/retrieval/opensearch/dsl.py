"""From a query's tree to OpenSearch's query DSL.

What the user typed is only ever the value of a match, in a field that a View chose.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from covey.indexer.opensearch.connection import Json
from covey.retrieval.query import And, Field, Node, Not, Or, Phrase, Plain, Word
from covey.retrieval.ranking import TITLE_WEIGHT
from covey.text.words import split

PROSE = ("title", "text")
WEIGHTS = {"title": TITLE_WEIGHT, "text": 1.0}
LIFT = 1_000  # more than BM25 can give to LIFTED_WORDS words, so fuller matches rank first
LIFTED_WORDS = 16  # beyond this, having them all is too rare to spend the server's clauses on


class Leaves(Protocol):
    """The clauses that depend on how an index is laid out. A role is "title" or "text"."""

    def is_keyword(self, word: str) -> bool: ...

    def word(self, word: str, roles: Sequence[str]) -> Json: ...

    def phrase(self, text: str, roles: Sequence[str]) -> Json: ...

    def value(self, name: str, value: str) -> Json: ...


def any_of(clauses: Iterable[Json]) -> Json:
    listed = list(clauses)
    if len(listed) > 1:
        return {"bool": {"should": listed}}
    return listed[0] if listed else {"match_none": {}}  # an empty bool would match everything


def all_of(clauses: Iterable[Json]) -> Json:
    return {"bool": {"must": list(clauses)}}


def translate(node: Node, leaves: Leaves) -> Json:
    match node:
        case Word(text):
            return _chunk(text, leaves, all_of)
        case Phrase(text):
            return leaves.phrase(text, PROSE)
        case Field(name, value) if name in PROSE:
            return (leaves.word if split(value) == [value] else leaves.phrase)(value, [name])
        case Field(name, value):
            return {"bool": {"filter": leaves.value(name, value)}}
        case Not(part):
            return {"bool": {"must_not": translate(part, leaves)}}
        case And(parts):
            return all_of(translate(part, leaves) for part in parts)
        case Or(parts):
            return any_of(translate(part, leaves) for part in parts)
        case Plain(parts):
            return _plain(parts, leaves)


def _plain(parts: Sequence[Node], leaves: Leaves) -> Json:
    def loosely(part: Node) -> Json:
        if isinstance(part, Word):
            return _chunk(part.text, leaves, _most_of)
        return translate(part, leaves)

    def is_key(part: Node) -> bool:
        return not isinstance(part, Word) or any(map(leaves.is_keyword, split(part.text)))

    return _combined([(loosely(part), is_key(part)) for part in parts], _most_of)


def _chunk(text: str, leaves: Leaves, join: Callable[[list[Json]], Json]) -> Json:
    """What was typed without a space: its words, best of all in that very order."""
    words = split(text)
    clauses = [(leaves.word(w, PROSE), leaves.is_keyword(w)) for w in dict.fromkeys(words)]
    found = _combined(clauses, join)
    return any_of([found, _lifted(leaves.phrase(text, PROSE))]) if len(words) > 1 else found


def _combined(clauses: list[tuple[Json, bool]], join: Callable[[list[Json]], Json]) -> Json:
    """The key clauses joined. Stop words only add to the score, unless there is nothing else."""
    keys = [clause for clause, is_key in clauses if is_key]
    rest = [clause for clause, is_key in clauses if not is_key]
    if keys and rest:
        return {"bool": {"must": join(keys), "should": rest}}
    return join(keys or rest) if clauses else any_of([])


def _most_of(clauses: list[Json]) -> Json:
    """Any of the clauses, and first the documents that match them all."""
    lifts = [_lifted(all_of(clauses))] if 1 < len(clauses) <= LIFTED_WORDS else []
    return any_of([*clauses, *lifts])


def _lifted(clause: Json) -> Json:
    return {"constant_score": {"filter": clause, "boost": LIFT}}

"""From a query's tree to OpenSearch's query DSL.

What the user typed is only ever the value of a match, in a field that a View chose.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from covey.indexer.opensearch.connection import Json
from covey.retrieval.query import And, Field, Node, Not, Or, Phrase, Plain, Word, sought_words
from covey.retrieval.ranking import ALL_WORDS, AS_TYPED, SOME_WORDS
from covey.retrieval.shreds import rejoined
from covey.text.words import split

PROSE = ("title", "text")
LIFT = 1_000  # more than BM25 can give to LIFTED_WORDS words, so fuller matches rank first
LIFTED_WORDS = 32  # beyond this, having them all is too rare to spend the server's clauses on

_Join = Callable[[Iterable[Json]], Json]


class Leaves(Protocol):
    """The clauses that depend on how an index is laid out. A role is "title" or "text"."""

    def is_keyword(self, word: str) -> bool: ...

    def word(self, word: str, roles: Sequence[str]) -> Json: ...

    def phrase(self, text: str, roles: Sequence[str]) -> Json: ...

    def value(self, name: str, value: str) -> Json: ...


def any_of(clauses: Iterable[Json]) -> Json:
    return _joined("should", list(clauses))


def all_of(clauses: Iterable[Json]) -> Json:
    return _joined("must", list(clauses))


def translate(query: Node, leaves: Leaves, finds: Callable[[Json], bool]) -> Json:
    """The query's matches, with the fuller ones lifted. `finds` tries a clause on the index."""
    occurs = functools.cache(lambda text: finds(leaves.phrase(text, PROSE)))
    liftable = len(sought_words(query)) <= LIFTED_WORDS
    levels = (SOME_WORDS, ALL_WORDS, AS_TYPED) if liftable else (SOME_WORDS,)
    clauses = [_Translator(leaves, occurs, level).clause(query) for level in levels]
    fuller = (clause for looser, clause in itertools.pairwise(clauses) if clause != looser)
    lifts = [{"constant_score": {"filter": clause, "boost": LIFT}} for clause in fuller]
    return {"bool": {"must": clauses[0], "should": lifts}}


@dataclass(frozen=True)
class _Translator:
    """Makes the clauses for the documents that match at least as fully as `level`."""

    leaves: Leaves
    occurs: Callable[[str], bool]
    level: int

    def clause(self, node: Node) -> Json:
        match node:
            case Word(text):
                return self._chunk(text, all_of)
            case Phrase(text):
                return self.leaves.phrase(text, PROSE)
            case Field(name, value) if name in PROSE:
                find = self.leaves.word if split(value) == [value] else self.leaves.phrase
                return find(value, [name])
            case Field(name, value):
                return {"bool": {"filter": self.leaves.value(name, value)}}
            case Not(part):
                return {"bool": {"must_not": replace(self, level=SOME_WORDS).clause(part)}}
            case And(parts):
                return all_of(map(self.clause, parts))
            case Or(parts):
                return any_of(map(self.clause, parts))
            case Plain(parts):
                return self._plain(parts, any_of if self.level == SOME_WORDS else all_of)

    def _plain(self, parts: Sequence[Node], join: _Join) -> Json:
        def weighed(part: Node) -> tuple[Json, bool]:
            if not isinstance(part, Word):
                return self.clause(part), True
            return self._chunk(part.text, join), any(map(self.leaves.is_keyword, split(part.text)))

        return _combined(list(map(weighed, parts)), join)

    def _chunk(self, text: str, join: _Join) -> Json:
        """What was typed without a space. A server's analyser may keep it whole."""
        leaves = self.leaves
        words = rejoined(split(text), leaves.is_keyword, self.occurs)
        each = [(leaves.word(w, PROSE), leaves.is_keyword(w)) for w in dict.fromkeys(words)]
        if len(words) < 2:
            return _combined(each, join)
        typed = {"bool": {"filter": leaves.phrase(text, PROSE)}}
        return typed if self.level == AS_TYPED else any_of([_combined(each, join), typed])


def _combined(clauses: list[tuple[Json, bool]], join: _Join) -> Json:
    """The key clauses joined. Stop words only add to the score, unless there is nothing else."""
    keys = [clause for clause, is_key in clauses if is_key]
    rest = [clause for clause, is_key in clauses if not is_key]
    return {"bool": {"must": join(keys), "should": rest}} if keys and rest else join(keys or rest)


def _joined(how: str, clauses: list[Json]) -> Json:
    if len(clauses) > 1:
        return {"bool": {how: clauses}}
    return clauses[0] if clauses else {"match_none": {}}  # an empty bool would match everything

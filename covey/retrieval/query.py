"""From what a user typed to a small tree that any engine can run. Every string has one.

    query  = either*              side by side: any of the words, and all of the conditions
    either = both (OR both)*
    both   = unit (AND unit)*
    unit   = [NOT] [name:] (word | "phrase" | "(" query ")")

A stray bracket or quote is only punctuation, and an operator out of place only a word, so a slip
in one part of a query never undoes a filter in another.
"""

import itertools
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from covey import limits
from covey.indexer.terms import field_name
from covey.text.words import WORD, split

DEPTH = 20  # brackets nested deeper are punctuation


@dataclass(frozen=True, slots=True)
class Word:
    """What was typed between spaces. It may hold several words: "e-mail", a URL, Chinese."""

    text: str


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # as in the `fields` given to `parse`
    value: str


@dataclass(frozen=True, slots=True)
class Plain:
    """Parts side by side: any of them matches, and documents with all of them rank first."""

    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


Node = Word | Phrase | Field | Plain | And | Or | Not

_OPERATORS = ("AND", "OR", "NOT")
_QUOTES = '"“”„«»'
_QUOTED = rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]"
_TOKEN = re.compile(rf"[()]|{_QUOTED}|[^\s():{_QUOTES}]+:(?:{_QUOTED}|(?=\())|[^\s()]+")
_NO_QUOTES = str.maketrans(_QUOTES, " " * len(_QUOTES))


def parse(query: str, fields: Collection[str] = ()) -> Node:
    """The tree of a query, in which `name:value` is a Field if the name is one of `fields`.

    A query without words gives `Plain(())`, which matches nothing.
    """
    return _Parser(_tokens(query), fields).query(None)


def leaves(node: Node) -> Iterator[Word | Phrase | Field]:
    """What a query looks for, leaving out what it excludes."""
    match node:
        case Plain(parts) | And(parts) | Or(parts):
            for part in parts:
                yield from leaves(part)
        case Word() | Phrase() | Field():
            yield node


def plain_words(node: Node) -> str:
    """What a query looks for in titles and texts, without its syntax and filters."""
    return " ".join(
        leaf.value if isinstance(leaf, Field) else leaf.text
        for leaf in leaves(node)
        if not isinstance(leaf, Field) or leaf.name in ("title", "text")
    )


def sought_words(node: Node) -> list[str]:
    """`plain_words`, one by one."""
    return split(plain_words(node))


def without_syntax(text: str) -> str:
    """A query for the words of any text: its quotes, brackets and capitals are no operators."""
    return re.sub(f"[():{_QUOTES}]", " ", text).lower()


def within(query: str, words: Iterable[str]) -> str:
    """A query for those of this query's results that hold one of these words or phrases."""
    bare = (word.translate(_NO_QUOTES) for word in words)
    either = " OR ".join(w if w.isalpha() and w not in _OPERATORS else f'"{w}"' for w in bare)
    mended = " ".join(_tokens(query)).replace("( ", "(").replace(" )", ")")
    # The query comes last, so that a stray quote in it finds no partner.
    return f"({either}) AND ({mended})" if mended and either else mended or either


def _tokens(query: str) -> list[str]:
    """The tokens of a query, mended so that they fit the grammar."""
    found = _TOKEN.findall(limits.checked_query(query))
    meant = [t for t in found if t in ("(", ")") or WORD.search(t)]
    return _with_sound_operators(_with_sound_brackets(meant))


def _with_sound_brackets(tokens: list[str]) -> list[str]:
    """Without the brackets that are unmatched, empty or too deep."""
    kept: list[str] = []
    opened: list[int] = []
    for token in tokens:
        if token == "(":
            opened.append(len(kept))
            kept.append("")  # until it is closed
        elif token != ")":
            kept.append(token)
        elif opened and any(kept[(start := opened.pop()) :]) and len(opened) < DEPTH:
            kept[start] = "("
            kept.append(")")
    return [token for token in kept if token]


def _with_sound_operators(tokens: list[str]) -> list[str]:
    """With the operators that lack an operand turned into words."""
    runs = [list(run) for _, run in itertools.groupby(["(", *tokens, ")"], _OPERATORS.__contains__)]
    for before, run, after in zip(runs[::2], runs[1::2], runs[2::2], strict=False):
        binary = run[0] != "NOT" and run[1:] in ([], ["NOT"]) and before[-1] != "("
        if after[0] == ")" or not (binary or run == ["NOT"]):
            run[:] = map(str.lower, run)
    return [token for run in runs for token in run][1:-1]


class _Parser:
    """Each method reads one rule of the grammar. `field` is that of `name:( ... )`, if inside."""

    def __init__(self, tokens: list[str], fields: Collection[str]) -> None:
        self._tokens = deque([*tokens, ")"])
        self._fields = {field_name(name): name for name in fields}

    def query(self, field: str | None) -> Node:
        words: list[Node] = []
        conditions: list[Node] = []
        while not self._take(")"):
            node = self._joined(Or, lambda: self._joined(And, lambda: self._unit(field)))
            if _is_condition(node):
                conditions.append(node)
            else:
                words += node.parts if isinstance(node, Plain) else [node]
        plain = Plain(tuple(dict.fromkeys(words)))
        return _one(And, [plain, *conditions] if words or not conditions else conditions)

    def _joined(self, kind: type[And | Or], part: Callable[[], Node]) -> Node:
        parts = [part()]
        while self._take(kind.__name__.upper()):
            parts.append(part())
        return _one(kind, parts)

    def _unit(self, field: str | None) -> Node:
        if self._take("NOT"):
            return Not(self._unit(field))
        if self._take("("):
            return self.query(field)
        token = self._tokens.popleft()
        name, colon, value = token.partition(":")
        if colon and name[:1] not in _QUOTES and (named := self._fields.get(field_name(name))):
            if value:
                return Field(named, _unquoted(value))
            if self._take("("):
                return self.query(named)
        if field:
            return Field(field, _unquoted(token))
        return Word(token) if _unquoted(token) == token else Phrase(_unquoted(token))

    def _take(self, token: str) -> bool:
        return self._tokens[0] == token and bool(self._tokens.popleft())


def _unquoted(token: str) -> str:
    return token[1:-1] if re.fullmatch(_QUOTED, token) else token


def _one(kind: type[And | Or], parts: list[Node]) -> Node:
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else kind(distinct)


def _is_condition(node: Node) -> bool:
    """Whether it must hold when it stands beside other parts."""
    if isinstance(node, Or):
        return any(map(_is_condition, node.parts))
    return isinstance(node, Field | Not | And)

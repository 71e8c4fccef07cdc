"""What is indexed (a Document) and what a search finds (a Hit)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Key = tuple[str | None, str]  # (source, id)
Span = tuple[int, int]  # (start, end) in a text


@dataclass(frozen=True, slots=True)
class Document:
    """A text with a title, and whatever other fields came with it."""

    id: str = ""
    title: str = ""
    text: str = ""
    url: str = ""
    fields: Mapping[str, Any] = field(default_factory=dict)
    source: str | None = None  # the resolved path of its file; None when added from Python

    @property
    def key(self) -> Key:
        """What identifies it in an index: equal ids in different files are different documents."""
        return self.source, self.id


@dataclass(frozen=True, slots=True)
class Hit:
    """A document as one search found it."""

    document: Document
    score: float | None = None
    snippet: str = ""  # plain text
    highlights: Sequence[Span] = ()  # the query's words in the snippet
    vector: ArrayLike | None = field(default=None, repr=False, compare=False)

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def url(self) -> str:
        return self.document.url

    @property
    def fields(self) -> Mapping[str, Any]:
        return self.document.fields

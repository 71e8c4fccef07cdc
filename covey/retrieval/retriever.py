"""What a search engine must offer, and what it may. Test for an ability with `isinstance`."""

from collections.abc import Collection, Sequence
from numbers import Integral
from typing import Any, Protocol, runtime_checkable

from covey import limits
from covey.documents import Document, Hit, Key
from covey.errors import OptionError


@runtime_checkable
class Retriever(Protocol):
    def retrieve(self, query: str, top: int, /) -> Sequence[Any]:
        """At most `top` results, best first: Hits, or anything else that `covey.cluster` takes."""


@runtime_checkable
class Fetches(Protocol):
    def fetch(self, key: Key, /) -> Document | None:
        """The document with this key, if there is one."""


@runtime_checkable
class Samples(Protocol):
    def sample(self, size: int, /) -> Sequence[Hit]:
        """At most `size` documents from all over the corpus, the same ones each time."""

    def __len__(self) -> int:
        """The number of documents in the corpus."""


@runtime_checkable
class Suggests(Protocol):
    def suggest(self, query: str, /) -> str | None:
        """The query with its misspelt words mended, if that finds something."""


@runtime_checkable
class KnowsFrequencies(Protocol):
    def frequencies(self, terms: Sequence[str], /) -> Sequence[float]:
        """The share of the corpus's documents that hold each term (see `text.languages.term`)."""


@runtime_checkable
class KnowsFields(Protocol):
    def field_names(self) -> Collection[str]:
        """The names that a query's `name:value` may use."""


@runtime_checkable
class Pins(Protocol):
    def pinned(self) -> Retriever:
        """This retriever held at one commit, whatever is written meanwhile."""


def checked_top(top: object) -> int:
    if isinstance(top, bool) or not isinstance(top, Integral) or int(top) < 1:
        raise OptionError(f"top must be a whole number, 1 or more, not {top!r}.", "top")
    limits.check(int(top), limits.RESULTS, "results asked for")
    return int(top)

"""The state of the page, all of which is in its address."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self

from flask import url_for
from pydantic import BaseModel, Field
from werkzeug.datastructures import MultiDict

from covey import limits
from covey.webui.schemas import SearchRequest, from_query_string

OTHER = 0  # in an address, clusters count from 1

View = Literal["list", "treemap", "map", "tree", "why"]
Number = Annotated[int, Field(ge=0, le=limits.CLUSTERS)]


class Step(NamedTuple):
    """Going into some clusters. "2.5k8" is the second and fifth, when 8 had been asked for."""

    numbers: tuple[int, ...]
    k: int | None

    @classmethod
    def parse(cls, text: str) -> Self:
        numbers, _, k = text.partition("k")
        return cls(tuple(map(int, numbers.split("."))), int(k) if k else None)

    def __str__(self) -> str:
        return ".".join(map(str, self.numbers)) + (f"k{self.k}" if self.k else "")


class Place(BaseModel, frozen=True):
    """Where the reader is among the results of a search."""

    into: Annotated[
        tuple[
            Annotated[str, Field(pattern=r"^[0-9]{1,4}(\.[0-9]{1,4})*(k[1-9][0-9]?|k100)?$")], ...
        ],
        Field(max_length=limits.HTTP_STEPS),
    ] = ()
    k: Annotated[int, Field(ge=1, le=limits.HTTP_OPTIONS["k"])] | None = None  # after the steps
    cluster: Number | None = None
    only: Annotated[tuple[str, ...], Field(max_length=limits.HTTP_STEPS)] = ()  # "field:value"
    view: View = "list"
    page: Annotated[int, Field(ge=1, le=limits.HTTP_TOP)] = 1


@dataclass(frozen=True)
class State:
    search: SearchRequest
    place: Place

    @classmethod
    def parse(cls, arguments: MultiDict[str, str]) -> Self:
        """Unknown arguments are ignored, since mail and chat programs add their own to links."""
        names = SearchRequest.model_fields.keys() - Place.model_fields.keys()
        search = MultiDict([item for item in arguments.items(multi=True) if item[0] in names])
        return cls(from_query_string(SearchRequest, search), from_query_string(Place, arguments))

    @property
    def steps(self) -> list[Step]:
        return list(map(Step.parse, self.place.into))

    @property
    def can_go_deeper(self) -> bool:
        return len(self.place.into) < limits.HTTP_STEPS

    def url(self, endpoint: str = "pages.search", **changes: Any) -> str:
        """The address of this state with some changes, on its first page. None unsets."""
        return url_for(endpoint, **self._arguments | changes)

    def url_into(self, numbers: Iterable[int]) -> str:
        step = Step(tuple(sorted(numbers)), self.place.k)
        return self.url(into=[*self.place.into, str(step)], k=None, cluster=None)

    def url_back(self, depth: int) -> str:
        """The address after only the first `depth` steps."""
        return self.url(into=self.place.into[:depth], k=self.steps[depth].k, cluster=None)

    def url_with_filter(self, tag: object, cluster: int | None) -> str:
        return self.url(only=list(dict.fromkeys([*self.place.only, str(tag)])), cluster=cluster)

    def url_without_filter(self, tag: object) -> str:
        return self.url(only=[each for each in self.place.only if each != str(tag)])

    def url_of_query(self, query: str) -> str:
        """A new search with the same settings."""
        return self.url(q=query or None, into=None, k=None, cluster=None, only=None)

    def form_fields(self, *left_out: str) -> list[tuple[str, Any]]:
        """What a form must carry to keep this state."""
        kept = MultiDict(self._arguments).items(multi=True)
        return [(name, value) for name, value in kept if name not in left_out]

    @functools.cached_property
    def _arguments(self) -> dict[str, Any]:
        search = self.search.model_dump(exclude_unset=True)
        place = self.place.model_dump(exclude_defaults=True, exclude={"page"})
        return search | place

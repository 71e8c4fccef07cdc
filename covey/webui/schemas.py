"""What a request may hold and what a reply holds. The OpenAPI document is made from these."""

from typing import Annotated, Any, Literal, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationInfo,
    field_validator,
)
from werkzeug.datastructures import MultiDict

from covey import limits
from covey.options import Model, Options, validated
from covey.records import USUAL_NAMES
from covey.search import usual_top


def _whole(text: str) -> str:
    limits.check(len(text), limits.QUERY_CHARS, "characters")
    return text


Query = Annotated[
    str, AfterValidator(_whole), Field(json_schema_extra={"maxLength": limits.QUERY_CHARS})
]
Vector = Annotated[list[float], Field(max_length=limits.HTTP_VECTOR_LENGTH)]


def not_null(field: dict[str, Any]) -> dict[str, Any]:
    """The schema of what a field holds when it is set."""
    kind: dict[str, Any] = field.get("anyOf", [field])[0]
    return kind


def _show_caps(schema: dict[str, Any]) -> None:
    for name, cap in limits.HTTP_OPTIONS.items():
        kind = not_null(schema["properties"][name])
        kind["maxItems" if kind["type"] == "array" else "maximum"] = cap


class CappedOptions(Options):
    """The options, with the costly ones capped so that no request holds the server for long."""

    model_config = ConfigDict(json_schema_extra=_show_caps)

    @field_validator(*limits.HTTP_OPTIONS)
    @classmethod
    def _is_affordable(cls, value: Any, info: ValidationInfo) -> Any:
        cap = limits.HTTP_OPTIONS[str(info.field_name)]
        if (len(value) if isinstance(value, tuple) else value or 0) > cap:
            raise ValueError(f"over HTTP the limit is {cap:,}")
        return value

    def given(self) -> dict[str, Any]:
        """The options of a clustering that the request itself set."""
        return {
            name: getattr(self, name) for name in self.model_fields_set & {*Options.model_fields}
        }


class SearchRequest(CappedOptions):
    q: Query = ""
    """The query. An empty one gives an even sample of the collection."""
    top: Annotated[int, Field(ge=1, le=limits.HTTP_TOP)] | None = None
    """The number of results to cluster: 100 by default, and 400 for an empty query."""

    @property
    def size(self) -> int:
        # A whole collection has more topics than one search.
        return self.top or usual_top(self.q)


class ClusterRequest(CappedOptions):
    query: Query = ""
    """The query that found these results."""
    documents: Annotated[list[JsonValue], Field(max_length=limits.HTTP_DOCUMENTS)]
    """Strings, or objects with a title or a text, best first."""
    fields: dict[Literal[*USUAL_NAMES], str] | None = None  # type: ignore[valid-type]
    """Your own names for fields, such as {"text": "abstract"}."""
    vectors: list[Vector] | None = None
    """Your own embeddings, one a document."""
    query_vector: Vector | None = None
    """The query's embedding, beside vectors."""


class _Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Result(_Reply):
    id: str
    title: str
    url: str
    snippet: str
    score: float | None
    fields: dict[str, Any]
    source: str | None
    """The file that it was read from."""
    membership: float
    """Its similarity to its cluster's centroid, or with gmm its probability."""


class Cluster(_Reply):
    label: str
    terms: list[str]
    """The top centroid terms, best first."""
    weights: list[float]
    """The weight of each term."""
    indices: list[int]
    """Positions in results, in rank order."""
    also: list[int]
    """Results of other clusters that fit here too."""
    cohesion: float
    typical: int | None
    """The position of the result nearest to the centroid."""


class Clustering(_Reply):
    query: str
    results: list[Result]
    clusters: list[Cluster]
    other: Cluster
    """The results that fit no cluster."""
    scores: dict[str, float]
    """The criterion's value for each k that was tried."""


class Health(_Reply):
    status: Literal["ok"] = "ok"


class Error(_Reply):
    error: str
    """The cause and the way out."""
    field: str | None
    """The request's field that is at fault, if one is."""


def from_query_string(model: type[Model], arguments: MultiDict[str, str]) -> Model:
    """A query string as a model. A form sends its empty boxes too, and they set nothing."""
    lists = {n for n, field in model.model_fields.items() if get_origin(field.annotation) is tuple}
    filled = {name: list(filter(None, values)) for name, values in arguments.lists()}
    return validated(model, {n: v if n in lists else v[-1] for n, v in filled.items() if v})

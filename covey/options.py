"""The options of a clustering, declared once for the library, commands, API and page."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from covey import limits
from covey.errors import OptionError
from covey.text.languages import known_languages

BUILT_IN_ENCODERS = ("static", "tfidf", "tf")
CUTS = ("k", "height", "select")  # each decides the number of clusters, so only one may be given

Model = TypeVar("Model", bound=BaseModel)
Count = Annotated[int, Field(ge=1, le=limits.CLUSTERS)]
Phrases = Annotated[tuple[str, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]


class Options(BaseModel):
    """How results are represented, grouped and labelled."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    method: Literal["hac", "kmeans", "divisive", "gmm"] = "hac"
    """The grouping algorithm."""
    k: Count | None = None
    """The number of clusters, not counting Other; fewer if the results cannot fill so many."""
    select: Literal["auto", "silhouette", "ch"] | None = None
    """The criterion that chooses k; auto unless k or height is given."""
    height: Annotated[float, Field(ge=0)] | None = None
    """Cut the tree of hac or divisive at this distance."""
    min_k: Count = 2
    """The fewest clusters to try."""
    max_k: Count | None = None
    """The most clusters to try: 15 by default, and more for auto when there are many results."""
    min_size: Annotated[int, Field(ge=1)] | None = None
    """The smallest cluster; by default it grows with the number of results."""

    encoder: Annotated[Any, WithJsonSchema({"type": "string"})] = "static"
    """static, tfidf, tf, or a sentence-transformers model's name or folder."""
    language: str = "auto"
    """auto, or an ISO 639-1 code."""
    min_df: Annotated[int, Field(ge=1)] = 1
    """Ignore terms that are in fewer results than this."""
    max_df: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Ignore terms that are in a larger share of the results than this."""
    dimensions: Annotated[int, Field(ge=1)] | None = None
    """Reduce the vectors to this many dimensions by PCA."""
    plain: bool = False
    """The bare algorithm: no projection, centring, smoothing, merging of duplicates or Other."""

    stop_words: Phrases = ()
    """More words to ignore."""
    banned: Phrases = ()
    """Words or phrases that no label may hold."""

    linkage: Literal["average", "single", "complete", "centroid", "ward"] = "average"
    """hac: the distance between two clusters."""
    metric: Literal["cosine", "euclidean"] = "cosine"
    """The distance between two results, for hac and the silhouette."""
    init: Literal["k-means++", "random", "farthest", "hac"] = "k-means++"
    """kmeans, divisive: how the first centroids are chosen."""
    restarts: Annotated[int, Field(ge=1, le=100)] = 3
    """kmeans, divisive, gmm: the number of k-means runs, of which the best is kept."""
    tolerance: Annotated[float, Field(ge=0)] = 1e-4
    """kmeans, divisive, gmm: stop at a smaller change; 0 waits for an unchanged partition."""
    max_iterations: Annotated[int, Field(ge=1, le=10_000)] = 100
    """kmeans, divisive, gmm: stop after this many iterations."""
    branches: Annotated[int, Field(ge=2, le=20)] = 2
    """divisive: the number of parts in each split."""
    covariance: Literal["spherical", "diagonal", "full"] = "spherical"
    """gmm: the shape of each component."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """The seed of every random choice."""

    @field_validator("k", "min_k", "max_k", mode="before")
    @classmethod
    def _is_no_truth_value(cls, count: Any) -> Any:
        if isinstance(count, bool):
            raise ValueError("it should be a whole number")
        return count

    @field_validator("encoder")
    @classmethod
    def _encodes(cls, encoder: Any) -> Any:
        if not encoder or isinstance(encoder, bytes) or not hasattr(encoder, "encode"):
            raise ValueError(
                f"choose one of {', '.join(BUILT_IN_ENCODERS)}, a model's name, "
                "or an object with an encode method"
            )
        return encoder

    @field_validator("language")
    @classmethod
    def _is_known(cls, language: str) -> str:
        if language.lower() not in ("auto", *known_languages()):
            raise ValueError(f"choose auto or one of {', '.join(known_languages())}")
        return language.lower()

    @model_validator(mode="after")
    def _agree(self) -> Self:
        given = [name for name in CUTS if getattr(self, name) is not None]
        if len(given) > 1:
            message = f"Give only one of k, height and select, not {' and '.join(given)}."
            raise OptionError(message, given[-1])
        if self.height is not None and self.method not in ("hac", "divisive"):
            message = f"height cuts a tree, which {self.method} lacks. Use hac or divisive."
            raise OptionError(message, "height")
        if self.max_k and self.min_k > self.max_k and "min_k" in self.model_fields_set:
            raise OptionError(f"min_k ({self.min_k}) is above max_k ({self.max_k}).", "min_k")
        return self


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` over `defaults`. Giving one of k, height and select overrides all three."""
    dropped = CUTS if given.keys() & CUTS else ()
    return {name: value for name, value in defaults.items() if name not in dropped} | dict(given)


def validated(model: type[Model], values: Mapping[str, Any]) -> Model:
    """`values` as that model, or an OptionError that names the field and what it admits."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, OptionError):
            raise cause from None
        name = str(problem["loc"][0]) if problem["loc"] else ""
        if problem["type"] == "extra_forbidden":
            message = f"Unknown option {name!r}. The options are: {', '.join(model.model_fields)}."
        elif problem["type"] == "missing":
            message = f"{name} is required."
        else:
            reason = cause or problem["msg"].replace("Input should", "it should")
            message = f"Bad {name or 'input'} {problem['input']!r:.60}: {reason}."
        raise OptionError(message, name) from None

"""The API's OpenAPI document, made from the models that validate its requests."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from covey.webui.schemas import Clustering, ClusterRequest, Error, Health, SearchRequest, not_null

_REFERENCE = "#/components/schemas/{model}"
_MODELS = (SearchRequest, ClusterRequest, Clustering, Health, Error)


def document(root: str, encoders: Sequence[str], *, token: bool) -> dict[str, Any]:
    _, made = models_json_schema([(m, "validation") for m in _MODELS], ref_template=_REFERENCE)
    schemas = made["$defs"]
    for request in (SearchRequest, ClusterRequest):
        encoder = schemas[request.__name__]["properties"]["encoder"]
        encoder |= {"enum": list(encoders), "description": "One that this server has."}
    parameters = [
        _parameter(*each) for each in schemas.pop(SearchRequest.__name__)["properties"].items()
    ]
    body = {"required": True, "content": _json(ClusterRequest)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "covey", "version": version("covey")},
        "servers": [{"url": root or "/"}],
        "security": [{"token": []}] if token else [],
        "paths": {
            "/api/search": {
                "get": _operation("search", "Search and cluster.", parameters=parameters)
            },
            "/api/cluster": {
                "post": _operation("cluster", "Cluster your own results.", requestBody=body)
            },
            "/healthz": {"get": _operation("health", "Is the server up?", Health, security=[])},
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(
    name: str, summary: str, reply: type[BaseModel] = Clustering, **rest: Any
) -> dict[str, Any]:
    responses = {
        "200": {"description": "Done.", "content": _json(reply)},
        "4XX": {"description": "The request is refused.", "content": _json(Error)},
        "503": {"description": "The index cannot be searched now.", "content": _json(Error)},
    }
    return {"operationId": name, "summary": summary, "responses": responses, **rest}


def _parameter(name: str, field: dict[str, Any]) -> dict[str, Any]:
    schema = not_null(field)  # a query string cannot say null
    return {"name": name, "in": "query", "description": field["description"], "schema": schema}


def _json(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model.__name__)}}}

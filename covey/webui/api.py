"""The JSON API."""

import json
import math
import sys
from typing import Any

from flask import Blueprint, Response, abort, current_app, request

from covey import export
from covey.errors import InputError
from covey.options import validated
from covey.webui import openapi, service
from covey.webui.schemas import ClusterRequest, Health, SearchRequest, from_query_string

blueprint = Blueprint("api", __name__)


@blueprint.get("/api/search")
def search() -> Response:
    found = service.current().search(from_query_string(SearchRequest, request.args))
    return Response(export.as_json(found), mimetype="application/json")


@blueprint.post("/api/cluster")
def cluster() -> Response:
    found = service.current().cluster(validated(ClusterRequest, _body()))
    return Response(export.as_json(found), mimetype="application/json")


@blueprint.get("/healthz")
def health() -> dict[str, Any]:
    return Health().model_dump()


@blueprint.get("/api/openapi.json")
@blueprint.get("/openapi.json")
def description() -> dict[str, Any]:
    needs_token = current_app.config["COVEY_NEEDS_TOKEN"]
    return openapi.document(request.script_root, service.current().encoders, token=needs_token)


def _body() -> dict[str, Any]:
    # Another site's page can post a form here unasked, but it cannot post JSON.
    if not request.is_json:
        abort(415, "Send JSON, with the header Content-Type: application/json.")
    try:
        body = json.loads(request.get_data(), parse_constant=lambda _: None, parse_int=_integer)
    except RecursionError as error:
        raise InputError("The body is nested too deeply.") from error
    except ValueError as error:
        raise InputError(f"The body is not valid JSON: {error}.") from error
    if not isinstance(body, dict):
        raise InputError('The body must be an object, such as {"query": "", "documents": []}.')
    return body


def _integer(digits: str) -> float:
    """One that no float can hold becomes infinite, and is refused as 1e999 is."""
    return int(digits) if len(digits) <= sys.float_info.max_10_exp else math.inf

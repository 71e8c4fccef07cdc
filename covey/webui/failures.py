"""Whatever goes wrong -> a reply: JSON for a program, a page for a person, never a traceback."""

from flask import Response, current_app, jsonify, request
from werkzeug.exceptions import HTTPException, NotFound

from covey import limits
from covey.errors import CoveyError, InputError
from covey.webui import pages
from covey.webui.schemas import Error

_HEADINGS = {401: "A token is needed", 404: "Not found", 503: "The index cannot be searched"}


def respond(error: Exception) -> Response:
    status, message = _explained(error)
    if request.blueprint == "api" or request.path.startswith("/api/"):
        field = getattr(error, "option", None) if isinstance(error, InputError) else None
        response = jsonify(dict(Error(error=message, field=field or None)))
    else:
        heading = _HEADINGS.get(status, "That did not work")
        response = pages.render("error.html", heading=heading, message=message)
    response.status_code = status
    if isinstance(error, HTTPException):  # Allow, WWW-Authenticate
        response.headers.extend([each for each in error.get_headers() if each[0] != "Content-Type"])
    return response


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        if error.code == 413:
            return 413, f"The body is too large: the limit is {limits.HTTP_BODY_BYTES:,} bytes."
        if error.description == NotFound.description:
            return 404, "There is nothing at this address."
        return error.code or 400, error.description or error.name
    if isinstance(error, CoveyError):
        return 400 if isinstance(error, InputError) else 503, str(error)
    # Its message may hold a path or a password, so it goes to the log alone.
    current_app.logger.error("Failed to answer %r", request.path, exc_info=error)
    return 500, "The server failed to answer. Its log has the cause."

"""The pages."""

import functools
import os
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file
from werkzeug import Response as AnyResponse

from covey import export, limits
from covey.clustering import views
from covey.clustering.display import counted
from covey.documents import Document
from covey.index import Index
from covey.options import Options
from covey.records import as_text
from covey.retrieval.retriever import Fetches, Samples
from covey.webui import pictures, service
from covey.webui.browsing import Browsing
from covey.webui.schemas import not_null
from covey.webui.state import State

SETTINGS = ("method", "linkage", "select")
SIMILAR = 5
SHOWN_CHARS = 1_000_000  # of one document; a browser stalls on much more

blueprint = Blueprint("pages", __name__)
blueprint.add_app_template_filter(counted)
blueprint.add_app_template_filter(as_text)


@blueprint.get("/")
@blueprint.get("/map", endpoint="with_map")
def search() -> Response:
    """The map takes longest, so only /map draws it, and the script fetches it from there."""
    state, served = State.parse(request.args), service.current()
    retriever = served.searcher.retriever if served.searcher else None
    size = len(retriever) if isinstance(retriever, Samples) else None
    if not size and (size == 0 or retriever is None or not state.search.q.strip()):
        return render("welcome.html", state=state, size=size)
    browsing = Browsing.start(served, state)
    if not browsing.results:
        spelling = served.searcher and served.searcher.suggest(state.search.q)
        return render("nothing.html", state=state, size=size, spelling=spelling)
    return render("search.html", state=state, size=size, browsing=browsing, pictures=pictures)


@blueprint.get("/gather")
def gather() -> AnyResponse:
    """Where the ticked boxes go, to be turned into a step."""
    state, ticked = State.parse(request.args), set(request.args.getlist("tick", type=int))
    return redirect(state.url_into(ticked) if ticked else state.url())


@blueprint.get("/export.<any(csv, json):kind>")
def save(kind: str) -> Response:
    found = _browsing().exported()
    if kind == "json":
        response = Response(export.as_json(found), mimetype="application/json")
    else:  # without the byte order mark, Excel guesses another encoding
        response = Response(export.as_csv(found).encode("utf-8-sig"), mimetype="text/csv")
    response.headers["Content-Disposition"] = f"attachment; filename=clusters.{kind}"
    return response


@blueprint.get("/document/<key>")
def document(key: str) -> Response:
    browsing = _browsing()
    position = browsing.position(key)
    whole = _whole(browsing.results[position].hit.document)
    return render(
        "document.html",
        state=browsing.state,
        browsing=browsing,
        position=position,
        document=whole,
        shown_chars=SHOWN_CHARS,
        similar=views.similar(browsing.found, position, SIMILAR),
        original=_original(whole),
    )


@blueprint.get("/document/<key>/original")
def original(key: str) -> Response:
    browsing = _browsing()
    path = _original(browsing.results[browsing.position(key)].hit.document)
    if path is None:
        abort(404, "The file that this document came from is not here.")
    # As bytes to save, so that a page among the files never runs as a page of this server.
    name = "".join(filter(str.isprintable, path.name))
    return send_file(path, "application/octet-stream", True, name, etag=False)


def render(template: str, **context: Any) -> Response:
    shared = {"service": service.current(), "settings": _settings(), "limits": limits}
    page = render_template(template, **shared, **context)
    return Response(page.encode(errors="replace"), mimetype="text/html")  # lone surrogates


def _browsing() -> Browsing:
    return Browsing.start(service.current(), State.parse(request.args))


def _whole(document: Document) -> Document:
    searcher = service.current().searcher
    if searcher and isinstance(searcher.retriever, Fetches):
        return searcher.retriever.fetch(document.key) or document
    return document


def _original(document: Document) -> Path | None:
    """Its file, if covey read it on this machine. Another engine could name any file at all."""
    index = service.current().searcher
    if not (isinstance(index, Index) and Path(index.location).is_dir() and document.source):
        return None
    path = Path(document.source)
    # A source is recorded with its links resolved, so a link there now has taken its place.
    return path if os.access(path, os.R_OK) and path.is_file() and path.resolve() == path else None


@functools.cache
def _settings() -> dict[str, dict[str, Any]]:
    """The choices and the default of each option that the form offers."""
    fields = Options.model_json_schema()["properties"]
    return {name: not_null(fields[name]) | fields[name] for name in SETTINGS}

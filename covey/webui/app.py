"""Putting the application together."""

import os
from collections.abc import Iterable
from typing import Any

from flask import Flask
from jinja2 import StrictUndefined

from covey import limits
from covey.index import Index
from covey.retrieval.retriever import Retriever
from covey.search import Searcher
from covey.webui import api, failures, pages
from covey.webui.security import Guard
from covey.webui.service import Service

Searchable = Searcher | Retriever | str | os.PathLike[str] | None


def create_app(
    source: Searchable = None,
    *,
    token: str | None = None,
    hosts: Iterable[str] = (),
    origins: Iterable[str] = (),
    suggestions: Iterable[str] = (),
    **options: Any,
) -> Flask:
    """The page and the API over an Index, a Searcher, any retriever or an index's location.

    With no `source`, only /api/cluster has work to do. The application answers this machine alone,
    unless it has a `token` that clients must show, or the `hosts` that a proxy knows it by. Pages
    from `origins` may call the API. `suggestions` are queries for the first page to offer, and
    `options` are the defaults of every request.
    """
    app = Flask(__package__)
    app.config |= {"MAX_CONTENT_LENGTH": limits.HTTP_BODY_BYTES, "COVEY_NEEDS_TOKEN": bool(token)}
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    Guard(token, _several(hosts), _several(origins)).protect(app)
    app.extensions["covey"] = Service(_searcher(source), options, _several(suggestions))
    app.register_blueprint(api.blueprint)
    app.register_blueprint(pages.blueprint)
    app.register_error_handler(Exception, failures.respond)
    return app


def _searcher(source: Searchable) -> Searcher | None:
    if source is None or isinstance(source, Searcher):
        return source
    if isinstance(source, str | os.PathLike):
        return Index(source, create=False)
    return Searcher(source)


def _several(values: Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)

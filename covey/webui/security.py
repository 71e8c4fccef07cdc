"""Who may ask, and what a browser may do with the answer."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from hmac import compare_digest
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, redirect, request
from werkzeug import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from covey.errors import OptionError
from covey.hosts import is_loopback

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # a page's address holds its query
    "X-Content-Type-Options": "nosniff",
}
_OPEN_ENDPOINTS = ("static", "api.health")  # neither tells anything about the documents
_TOKEN = re.compile(r"[\w.~+/-]+=*", re.ASCII)  # what a Bearer header can carry
_ORIGIN = re.compile(r"https?://[^/*\s]+")


@dataclass(frozen=True)
class Guard:
    """Admits this machine alone, unless it has a token or names for the server."""

    token: str | None
    hosts: Collection[str]
    origins: Collection[str]

    def __post_init__(self) -> None:
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise OptionError("A token is made of letters, digits and - . _ ~ + /.", "token")
        for origin in self.origins:
            if not _ORIGIN.fullmatch(origin):
                message = f"Bad origin {origin!r}. Write it like https://example.org, with no path."
                raise OptionError(message, "origins")
        for host in self.hosts:
            if not _hostname(host):
                raise OptionError(f"Bad host {host!r}. Write it like example.org.", "hosts")

    def protect(self, app: Flask) -> None:
        app.before_request(self._check_host)
        app.before_request(self._check_token if self.token else self._check_client)
        app.after_request(self._add_headers)

    def _check_host(self) -> None:
        """Another site can point its own name at this machine, and then read what it answers."""
        name = _hostname(request.host)
        # That site's pages would not have the token, so with one any name will do.
        any_name = self.token and not self.hosts
        if not (any_name or is_loopback(name) or name in map(_hostname, self.hosts)):
            abort(400, "This Host header is not allowed. Use localhost, or allow it: --allow-host.")

    def _check_client(self) -> None:
        """Any WSGI server may have been told to listen on every address."""
        if not self.hosts and not is_loopback(request.remote_addr or "localhost"):
            abort(403, "Only this machine may connect. Give create_app a token to admit others.")

    def _check_token(self) -> Response | None:
        # A browser sends its CORS preflight without credentials.
        if request.endpoint in _OPEN_ENDPOINTS or request.method == "OPTIONS":
            return None
        if request.blueprint == "pages" and self._is_token(request.args.get("token")):
            return _move_token_to_cookie()
        bearer = request.authorization.token if request.authorization else None
        if self._is_token(bearer) or self._is_token(request.cookies.get(_cookie_name())):
            return None
        raise Unauthorized(
            "This server needs its token. Open the address that it printed when it started, "
            "or send the header Authorization: Bearer TOKEN.",
            www_authenticate=WWWAuthenticate("Bearer"),
        )

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self.token and given.isascii() and compare_digest(given, self.token))

    def _add_headers(self, response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.endpoint != "static":
            response.cache_control.private = response.cache_control.no_cache = True
        if request.blueprint == "api" and self.origins:
            response.vary.add("Origin")
            if request.origin in self.origins:
                response.access_control_allow_origin = request.origin
                response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        return response


def _move_token_to_cookie() -> Response:
    """The same page without the token in its address, where it would be copied with each link."""
    rest = urlencode([item for item in request.args.items(multi=True) if item[0] != "token"])
    response = redirect(f"{request.script_root}{request.path}?{rest}".removesuffix("?"))
    response.set_cookie(
        _cookie_name(),
        request.args["token"],
        path=request.script_root or "/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


def _cookie_name() -> str:
    """Cookies ignore ports, so two servers on one machine need two names."""
    return f"covey-{request.environ['SERVER_PORT']}"


def _hostname(host: str) -> str:
    try:
        return "" if "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""

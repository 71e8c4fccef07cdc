"""The commands that run the web server: `serve` and `demo`."""

import errno
import hashlib
import logging
import secrets
import socket
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click
import waitress
from flask import Flask
from platformdirs import user_cache_path

import covey
from covey import demo as corpus
from covey import limits
from covey.cli import terminal
from covey.cli.flags import field_flags, option_flags, vector_flag
from covey.cli.index import existing, update
from covey.errors import InputError
from covey.hosts import is_loopback
from covey.index import Index
from covey.indexer.sources import resolved
from covey.records import Fields
from covey.webui import create_app

LOOPBACK = "127.0.0.1"

_port = click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    default=8000,
    show_default=True,
    help="The port to listen on. 0 takes any free one.",
)


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--index",
    "location",
    metavar="DIR|URL",
    help="The index to serve. By default, one for these sources in your cache folder.",
)
@_port
@click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    help="The address to listen on. One that other machines can reach needs a token.",
)
@click.option(
    "--token",
    envvar="COVEY_TOKEN",
    show_envvar=True,
    help="The secret that clients must show. One is made if it is needed.",
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A name that a proxy knows this server by. May be repeated.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="A site whose pages may call the API (CORS). May be repeated.",
)
@field_flags
@vector_flag
@option_flags
def serve(
    sources: tuple[str, ...],
    location: str | None,
    port: int,
    host: str,
    token: str | None,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
    fields: Fields,
    options: dict[str, Any],
) -> int:
    """Browse files or an index in a web page, and answer the JSON API.

    Each SOURCE, a file or a folder, is first indexed or brought up to date. With no SOURCE and no
    index, only POST /api/cluster has work to do. The clustering options set the server's defaults.
    """
    with _listening(host, port) as listener:
        if token is None and not is_loopback(listener.getsockname()[0]):
            token = secrets.token_urlsafe(24)
        index = _index(sources, location, fields, options)
        app = create_app(index, token=token, hosts=hosts, origins=origins, **options)
        complete = index is None or not sources or update(index, sources, fields).complete
        if index is None:
            terminal.say(
                "No SOURCE or --index, so there is only POST /api/cluster. "
                "For something to browse, run `covey serve FOLDER` or `covey demo`."
            )
        elif not complete and not len(index):
            raise InputError("Nothing was indexed.")
        else:
            index.retrieve("", 1)  # so that a misnamed field is an error here, not on every page
        _run(app, listener, token, (index.options if index else {}) | options)
    return int(not complete)


@click.command()
@_port
def demo(port: int) -> None:
    """Index the docstrings of Python, numpy, scipy and scikit-learn, and browse them.

    Nothing is downloaded. The index is kept in your cache folder for the next time.
    """
    with _listening(LOOPBACK, port) as listener:
        versions = [sys.version, *map(version, ("covey", "numpy", "scipy", "scikit-learn"))]
        index = Index(_cached("demo", versions))
        finished = Path(f"{index.location}.finished")  # a run that was cut short goes on
        if not (len(index) and finished.exists()):
            terminal.say("Indexing the docstrings of Python, numpy, scipy and scikit-learn, once.")
            index.add(corpus.docstrings())
            finished.touch()
        _run(create_app(index, suggestions=corpus.QUERIES), listener, None, {})


def _index(
    sources: Sequence[str], location: str | None, fields: Fields, options: dict[str, Any]
) -> Index | None:
    if location is None and not sources:
        return None
    recorded = {name: options[name] for name in ("encoder", "language") if name in options}
    if location is None:
        identity = sorted(set(map(resolved, sources))), sorted(recorded.items())
        location = _cached("sources", identity)
    return (
        Index(location, fields=fields, **recorded)
        if sources
        else existing(location, fields, **recorded)
    )


def _cached(kind: str, identity: object) -> str:
    """A place in the user's cache folder that is the same whenever `identity` is."""
    folder = user_cache_path("covey")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an index holds the documents' text
    return str(folder / f"{kind}-{hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]}")


def _listening(host: str, port: int) -> socket.socket:
    """The port is taken before any indexing, so that a clash does not wait until after it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from error


def _run(app: Flask, listener: socket.socket, token: str | None, options: dict[str, Any]) -> None:
    """Serve until interrupted."""
    covey.cluster(["Loads the encoder", "or says why it cannot"], **options)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting one's turn is no fault
    # The application refuses a large body in JSON. Waitress's own limit bounds what it spools.
    largest = 4 * limits.HTTP_BODY_BYTES
    server = waitress.create_server(app, sockets=[listener], max_request_body_size=largest)
    print(f"Serving on {_address(listener, token)}", flush=True)
    if sys.stderr.isatty():
        terminal.say("Press Ctrl-C to stop.")
    server.run()


def _address(listener: socket.socket, token: str | None) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    query = f"?{urlencode({'token': token})}" if token else ""
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"

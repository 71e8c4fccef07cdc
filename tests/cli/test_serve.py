import json
import os
import socket
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from benchmarks.load import serving
from covey import demo
from tests.webui import corpus


@pytest.fixture
def start(tmp_path):
    """Starts a server with a scratch cache folder, and keeps its messages in the file `log`."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    with (tmp_path / "log").open("w") as log:
        yield lambda *arguments: serving(*arguments, env=environment, stderr=log)


def get(url, **headers):
    with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as reply:
        return reply.read().decode()


def test_serve_indexes_files_and_next_time_only_what_changed(start, tmp_path):
    files = corpus.write(tmp_path / "files")
    for total in (corpus.TOTAL, corpus.TOTAL + 1):
        with start("serve", files, "--k", 2) as (url, _):
            found = json.loads(get(f"{url}api/search?q=jaguar"))
        assert url.startswith("http://127.0.0.1:")
        assert (len(found["results"]), len(found["clusters"])) == (total, 2)
        (files / "new.txt").write_text("A jaguar sedan.")
    assert "1 read, 2 unchanged" in (tmp_path / "log").read_text()
    assert (tmp_path / "cache" / "covey").stat().st_mode & 0o077 == 0


def test_another_address_gets_a_token_and_no_source_gets_advice(start, tmp_path):
    with start("serve", "--host", "0.0.0.0") as (url, _):
        printed = urlsplit(url)
        local, token = f"http://127.0.0.1:{printed.port}/", printed.query.removeprefix("token=")
        with pytest.raises(HTTPError, match="401"):
            get(local)
        assert "/api/cluster" in get(local, Authorization=f"Bearer {token}")
    assert len(token) >= 32
    assert "covey demo" in (tmp_path / "log").read_text()


def test_demo_is_indexed_once_and_suggests_queries(start, tmp_path):
    for _ in range(2):
        with start("demo") as (url, _):
            page, found = get(url), json.loads(get(f"{url}api/search?q={demo.QUERIES[0]}"))
        assert all(f'href="/?q={query}"' in page for query in demo.QUERIES)
        assert len(found["clusters"]) >= 3
    assert (tmp_path / "log").read_text().count("Indexing") == 1


def test_a_port_in_use_gets_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("demo", "--port", port)
    assert done.returncode == 2
    assert done.stderr == f"covey: Port {port} is in use. Choose another with --port.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["missing"], "missing: "), (["--index", "missing"], "no index"), (["--k", 0], "Bad k")],
)
def test_a_slip_stops_it_before_it_serves(run, tmp_path, arguments, cause):
    done = run("serve", "--port", 0, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "missing").exists()

"""Fixtures: the real server that .ci/opensearch starts, and local stand-ins that misbehave."""

import json
import os
import threading
import uuid
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

NEEDS_CLIENT = "needs the opensearch extra"


class Server:
    """Every index that it names has three shards, and is deleted afterwards."""

    def __init__(self, address):
        self.address = address
        self.prefix = f"covey-test-{uuid.uuid4().hex[:8]}"
        settings = {"number_of_shards": 3, "number_of_replicas": 0}
        template = {"index_patterns": [f"{self.prefix}-*"], "template": {"settings": settings}}
        self.call("PUT", f"/_index_template/{self.prefix}", template)

    def location(self):
        return f"{self.address}/{self.prefix}-{uuid.uuid4().hex[:8]}"

    def foreign(self, documents, properties=None, **settings):
        """The location of an index that covey did not make. `documents` is keyed by _id."""
        location = self.location()
        body = {"settings": settings, "mappings": {"properties": properties or {}}}
        self.call("PUT", f"{location}?wait_for_active_shards={int(bool(documents))}", body)
        lines = ([{"index": {"_id": id_}}, each] for id_, each in documents.items())
        if bulk := "".join(f"{json.dumps(line)}\n" for pair in lines for line in pair):
            assert not self.call("POST", f"{location}/_bulk?refresh", bulk.encode())["errors"]
        return location

    def call(self, method, path, body=None):
        status, reply = self.answer(method, path.removeprefix(self.address), body)
        assert status < 300, reply
        return reply

    def answer(self, method, path, body):
        data = json.dumps(body) if isinstance(body, dict) else body
        connection = HTTPConnection(self.address.removeprefix("http://"))
        try:
            connection.request(method, path, data or None, {"content-type": "application/json"})
            reply = connection.getresponse()
            return reply.status, json.load(reply)
        finally:
            connection.close()


@pytest.fixture(scope="module")
def server():
    pytest.importorskip("opensearchpy", reason=NEEDS_CLIENT)
    address = os.environ.get("COVEY_TEST_OPENSEARCH")
    if not address:
        pytest.skip("needs a server: COVEY_TEST_OPENSEARCH=$(.ci/opensearch start)")
    server = Server(address)
    yield server
    server.call("DELETE", f"/{server.prefix}-*")
    server.call("DELETE", f"/_index_template/{server.prefix}")


@pytest.fixture
def stand_in(monkeypatch):
    """Starts a server on loopback that replies with `answer(method, path, body)`, or hangs up."""
    pytest.importorskip("opensearchpy", reason=NEEDS_CLIENT)
    monkeypatch.setattr("covey.indexer.opensearch.connection.FIRST_PAUSE", 0.001)
    started = []

    def start(answer, tls=None):
        local = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        local.answer, local.headers = answer, []
        local.handle_error = lambda *_: None  # clients that give up are the point
        if tls:
            local.socket = tls.wrap_socket(local.socket, server_side=True)
        local.address = f"http{'s' * bool(tls)}://127.0.0.1:{local.server_port}"
        threading.Thread(target=local.serve_forever, args=[0.01], daemon=True).start()
        started.append(local)
        return local

    yield start
    for local in started:
        local.shutdown()
        local.server_close()


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        self.server.headers.append(self.headers)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if answer := self.server.answer(self.command, self.path, body):
            status, reply = answer
            is_page = isinstance(reply, str)
            self.send_response(status)
            self.send_header("content-type", "text/html" if is_page else "application/json")
            self.end_headers()
            self.wfile.write((reply if is_page else json.dumps(reply)).encode())

    do_GET = do_PUT = do_POST = do_DELETE = respond  # noqa: N815

    def log_message(self, *_):
        pass

import base64
import logging
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import traceback

import pytest

from covey import Index
from covey.errors import CoveyError, InputError, StoreError
from covey.indexer.opensearch.address import PASSWORD, USER, basic_token, parse_address

pytest_plugins = ["tests.opensearch"]

MAPPING = {"notes": {"mappings": {"properties": {"text": {"type": "text"}}}}}
SECRET = "pässword:1"


def working(method, path, body):
    return 200, MAPPING


@pytest.fixture
def signed_in(monkeypatch):
    monkeypatch.setenv(USER, "ada")
    monkeypatch.setenv(PASSWORD, SECRET)
    return base64.b64encode(f"ada:{SECRET}".encode()).decode()


def test_an_address_may_have_a_prefix_and_no_port():
    address = parse_address("HTTPS://localhost/search/notes/")
    assert address == ("https://localhost/search/notes", True, "localhost", 443, "/search", "notes")


@pytest.mark.parametrize(
    "rest", ["", "/", ":port/a", "/_all", "/..", "/a?key=hunter2", "/a#b", ":hunter2@localhost/a"]
)
def test_a_bad_address_is_refused_without_being_repeated(rest):
    with pytest.raises(InputError) as raised:
        parse_address(f"http://localhost{rest}")
    assert "hunter2" not in str(raised.value)


def test_a_password_leaves_the_machine_only_encrypted(signed_in):
    local = parse_address("http://localhost/notes")
    remote = local._replace(host="elsewhere.invalid")
    assert basic_token(local) == basic_token(remote._replace(secure=True)) == signed_in
    with pytest.raises(InputError, match="unencrypted"):
        basic_token(remote)


@pytest.mark.parametrize("status", [401, 403, 500])
def test_credentials_are_sent_and_never_shown(stand_in, signed_in, caplog, status):
    local = stand_in(lambda *_: (status, {"error": {"reason": f"{signed_in} {SECRET}"}}))
    with caplog.at_level(logging.INFO), pytest.raises(StoreError) as raised:
        Index(f"{local.address}/notes")
    assert local.headers[0]["authorization"] == f"Basic {signed_in}"
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert SECRET not in shown
    assert signed_in not in shown


def test_a_server_that_is_down_gets_one_line(stand_in, run):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = run("search", "x", "--index", f"http://127.0.0.1:{unheard.getsockname()[1]}/notes")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "Cannot reach the server" in done.stderr


def test_the_client_leaves_the_warnings_filters_alone(stand_in):
    code = (
        "import warnings, covey.index; before = list(warnings.filters); "
        f"covey.Index('{stand_in(working).address}/notes'); assert warnings.filters == before"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_slow_server_is_asked_once(stand_in, monkeypatch):
    monkeypatch.setenv("COVEY_OPENSEARCH_TIMEOUT", "0.2")
    over = threading.Event()
    local = stand_in(lambda *_: over.wait(30) and None)
    with pytest.raises(StoreError, match=r"did not answer in 0\.2 s"):
        Index(f"{local.address}/notes")
    over.set()
    assert len(local.headers) <= 1


@pytest.mark.parametrize("seconds", ["soon", "0", "nan"])
def test_a_bad_timeout_is_named(stand_in, monkeypatch, seconds):
    monkeypatch.setenv("COVEY_OPENSEARCH_TIMEOUT", seconds)
    with pytest.raises(CoveyError, match="COVEY_OPENSEARCH_TIMEOUT must be"):
        Index(f"{stand_in(working).address}/notes")


def test_a_passing_fault_is_ridden_out(stand_in):
    answers = iter([None, (503, "<h1>Starting</h1>"), (200, MAPPING)])
    Index(f"{stand_in(lambda *_: next(answers)).address}/notes", create=False)
    assert list(answers) == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, "<html>A blog</html>"), "not OpenSearch"),
        ((200, {"hello": "world"}), "not OpenSearch"),
        ((404, "<html>Not found</html>"), "not OpenSearch"),
        ((302, "Moved"), "answered 302"),
        ((429, {"error": {"reason": "too many\nrequests"}}), "too many requests.*busy"),
    ],
)
def test_a_wrong_answer_is_explained(stand_in, answer, message):
    with pytest.raises(StoreError, match=message):
        Index(f"{stand_in(lambda *_: answer).address}/notes")


def test_a_search_that_was_cut_short_is_an_error(stand_in):
    cut = {"timed_out": True, "_shards": {"total": 1, "successful": 1}, "hits": {"hits": []}}
    local = stand_in(lambda _, path, body: (200, cut if body else MAPPING))
    with pytest.raises(StoreError, match="cut the search short"):
        Index(f"{local.address}/notes").search("x")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
def test_tls_is_verified(stand_in, tmp_path, monkeypatch, signed_in):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    files = ["-out", certificate, "-keyout", key]
    subprocess.run(
        [*command.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    local = stand_in(working, tls)

    with pytest.raises(StoreError, match="certificate cannot be verified"):
        Index(f"{local.address}/notes")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with pytest.raises(StoreError, match="certificate cannot be verified"):
        Index(f"{local.address.replace('127.0.0.1', 'localhost')}/notes")
    assert local.headers == []
    Index(f"{local.address}/notes", create=False)
    with pytest.raises(StoreError, match="plain http"):
        Index(f"{stand_in(working).address.replace('http', 'https')}/notes")

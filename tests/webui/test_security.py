import pytest

from covey.errors import OptionError
from covey.webui import create_app

SEARCH = "/api/search?q=jaguar&top=5"
ELSEWHERE = {"REMOTE_ADDR": "192.0.2.7"}


def status(client, host, **more):
    return client.get(SEARCH, headers={"Host": host}, **more).status_code


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000"])
def test_this_machines_names_are_admitted(client, host):
    assert status(client, host) == 200


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "127.0.0.1.example.org"])
@pytest.mark.parametrize("path", [SEARCH, "/?q=jaguar", "/export.csv?q=jaguar"])
def test_a_foreign_host_is_refused(client, host, path):
    reply = client.get(path, headers={"Host": host})
    assert reply.status_code == 400
    assert "sedan" not in reply.text


def test_another_machine_is_refused_whatever_host_it_names(client):
    assert status(client, "localhost", environ_base=ELSEWHERE) == 403


def test_a_named_host_is_admitted(index):
    client = create_app(index, hosts="search.example.org").test_client()
    assert status(client, "search.example.org:8443", environ_base=ELSEWHERE) == 200
    assert status(client, "example.org") == 400


def test_a_token_guards_every_route_that_tells_anything(index):
    app = create_app(index, token="secret")
    addresses = app.url_map.bind("localhost")
    values = {"key": "0", "kind": "csv", "filename": "covey.css"}
    unguarded = set()
    for rule in app.url_map.iter_rules():
        method = "POST" if "POST" in rule.methods else "GET"
        path = addresses.build(rule.endpoint, values, method)
        with app.test_client().open(path, method=method) as reply:
            if reply.status_code != 401:
                unguarded.add(rule.endpoint)
    assert unguarded == {"static", "api.health"}


@pytest.mark.parametrize(
    ("header", "expected"),
    [("Bearer secret", 200), ("Bearer secre", 401), ("Bearer é", 401), ("Bearer", 401)],
)
def test_a_program_sends_the_token_in_a_header(index, header, expected):
    client = create_app(index, token="secret").test_client()
    headers = {"Authorization": header, "Host": "example.org"}
    assert client.get(SEARCH, headers=headers, environ_base=ELSEWHERE).status_code == expected


def test_a_browser_trades_the_token_for_a_cookie(index):
    client = create_app(index, token="secret").test_client()
    assert client.get("/?token=wrong").status_code == 401
    reply = client.get("/?q=jaguar&token=secret")
    assert reply.location == "/?q=jaguar"
    assert "HttpOnly" in reply.headers["Set-Cookie"]
    page = client.get(reply.location)
    assert page.status_code == 200
    assert "secret" not in page.text


def test_cors_is_only_for_named_origins(client, index):
    def allowed(client, origin, method="GET", path=SEARCH):
        reply = client.open(path, method=method, headers={"Origin": origin})
        return reply.access_control_allow_origin

    named = "https://app.example.org"
    opened = create_app(index, origins=[named], token="secret").test_client()
    assert allowed(client, named) is None
    assert allowed(opened, named) == allowed(opened, named, "OPTIONS", "/api/cluster") == named
    assert opened.options("/api/cluster").status_code == 200
    assert allowed(opened, "https://example.org") is None
    assert allowed(opened, named, path="/") is None


@pytest.mark.parametrize("path", ["/", SEARCH, "/nothing", "/static/icon.svg"])
def test_every_reply_has_the_strict_policy(client, path):
    with client.get(path) as reply:
        assert reply.content_security_policy.default_src == "'none'"
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "settings",
    [
        {"token": ""},
        {"origins": ["*"]},
        {"origins": ["https://a.org/"]},
        {"hosts": ["https://a.org"]},
    ],
)
def test_a_setting_that_could_not_work_is_an_error(settings):
    with pytest.raises(OptionError) as raised:
        create_app(**settings)
    assert raised.value.option in settings

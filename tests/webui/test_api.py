import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import covey
from covey import limits
from covey.errors import StoreError
from covey.webui import create_app, schemas
from tests.webui import corpus

ROWS = list(corpus.rows())


def post(client, **body):
    return client.post("/api/cluster", json={"documents": ROWS} | body)


def test_search_gives_what_the_library_gives(client, index):
    reply = client.get("/api/search?q=jaguar&top=50&method=kmeans&k=4&banned=car&banned=cat")
    found = index.search("jaguar", top=50, method="kmeans", k=4, banned=["car", "cat"])
    assert reply.json == found.to_dict()
    assert len(reply.json["clusters"]) == 4


def test_cluster_needs_no_index():
    client = create_app().test_client()
    assert post(client, query="jaguar").json == covey.cluster(ROWS, "jaguar").to_dict()
    assert client.get("/healthz").json == {"status": "ok"}
    reply = client.get("/api/search?q=jaguar")
    assert reply.status_code == 404
    assert "covey serve" in reply.json["error"]


def test_cluster_takes_named_fields_and_vectors(client):
    documents = [{"gist": row["text"]} for row in ROWS[:8]]
    keywords = {"fields": {"text": "gist"}, "vectors": [[1, 0]] * 4 + [[0, 1]] * 4, "k": 2}
    reply = post(client, documents=documents, **keywords)
    assert reply.json == covey.cluster(documents, **keywords).to_dict()


def test_the_reply_has_exactly_the_fields_that_are_described(client):
    reply = client.get("/api/search?q=jaguar").json
    assert schemas.Clustering.model_validate(reply).model_dump() == reply


def test_a_request_overrides_the_servers_options(index):
    client = create_app(index, k=2).test_client()
    assert len(client.get("/api/search?q=jaguar").json["clusters"]) == 2
    assert len(post(client).json["clusters"]) == 2
    assert post(client, select="ch").json == covey.cluster(ROWS, select="ch").to_dict()


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"k": 0}, "k"),
        ({"k": 101}, "k"),
        ({"k": 3, "select": "ch"}, "select"),
        ({"max_k": 1000}, "max_k"),
        ({"method": "gmm", "dimensions": 100}, "dimensions"),
        ({"restarts": 100}, "restarts"),
        ({"banned": ["x"] * 1001}, "banned"),
        ({"method": "magic"}, "method"),
        ({"colour": "red"}, "colour"),
        ({"encoder": "some/model"}, "encoder"),
        ({"encoder": "."}, "encoder"),
        ({"encoder": {"encode": 1}}, "encoder"),
        ({"query": "x" * (limits.QUERY_CHARS + 1)}, "query"),
        ({"documents": "one text"}, "documents"),
        ({"documents": [{"price": 1}]}, "documents"),
        ({"documents": ["x"] * (limits.HTTP_DOCUMENTS + 1)}, "documents"),
        ({"documents": ["x"] * (limits.HTTP_COSTLY_DOCUMENTS + 1), "plain": True}, "documents"),
        ({"documents": [{"text": 10**400}]}, "documents"),
        ({"fields": {"colour": "red"}}, "fields"),
        ({"vectors": [[1.0]]}, "vectors"),
        ({"query_vector": [1.0]}, "query_vector"),
        ({"vectors": [[float("nan")]] * len(ROWS)}, "vectors"),
    ],
)
def test_a_refusal_names_the_field(client, body, field):
    reply = post(client, **body)
    assert (reply.status_code, reply.json["field"]) == (400, field)


@pytest.mark.parametrize("argument", ["top=0", "top=1001", "k=x", "encoder=model", "index=other"])
def test_a_refusal_names_the_argument(client, argument):
    reply = client.get(f"/api/search?q=jaguar&{argument}")
    assert (reply.status_code, reply.json["field"]) == (400, argument.split("=")[0])


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b"\xff",
        *(b'{"documents": %s}' % (b"[" * n + b"]" * n) for n in (300, 10**5)),
    ],
    ids=lambda body: repr(body[:20]),
)
def test_a_bad_body_is_refused(client, body):
    reply = client.post("/api/cluster", data=body, content_type="application/json")
    assert reply.status_code == 400
    assert reply.json["error"]


@pytest.mark.parametrize("value", ['"half an emoji \\ud83d"', "NaN", "-Infinity", "9" * 300])
def test_odd_values_still_give_strict_json(client, value):
    body = f'{{"documents": [{{"text": {value}, "score": {value}, "x": [{value}]}}, "a cat"]}}'
    reply = client.post("/api/cluster", data=body, content_type="application/json")
    assert len(json.loads(reply.data, parse_constant=pytest.fail)["results"]) == 2


def test_faults_of_protocol_are_json_too(client):
    large = b" " * (limits.HTTP_BODY_BYTES + 1)
    replies = {
        404: client.get("/api/nothing"),
        405: client.get("/api/cluster"),
        413: client.post("/api/cluster", data=large, content_type="application/json"),
        415: client.post("/api/cluster", data={"documents": "x"}),
    }
    for status, reply in replies.items():
        assert (reply.status_code, set(reply.json)) == (status, {"error", "field"})
    assert "POST" in replies[405].allow


@pytest.mark.parametrize("path", ["/api/search?q=x", "/?q=x"])
@pytest.mark.parametrize(
    ("error", "status", "shown"), [(RuntimeError, 500, False), (StoreError, 503, True)]
)
def test_only_coveys_own_messages_reach_a_client(path, error, status, shown, caplog):
    class Broken:
        def retrieve(self, query, top):
            raise error("the detail")

    reply = create_app(Broken()).test_client().get(path)
    assert (reply.status_code, "the detail" in reply.text) == (status, shown)
    assert "Traceback" not in reply.text
    assert ("the detail" in caplog.text) != shown


def test_the_openapi_document_states_the_servers_limits():
    document = create_app(encoder="own/model").test_client().get("/api/openapi.json").json
    fields = document["components"]["schemas"]["ClusterRequest"]["properties"]
    assert fields.keys() >= covey.Options.model_fields.keys()
    assert fields["encoder"]["enum"] == ["static", "tfidf", "tf", "own/model"]
    assert fields["restarts"]["maximum"] == limits.HTTP_OPTIONS["restarts"]


@pytest.mark.parametrize(("path", "method"), [("/api/search", "GET"), ("/api/cluster", "POST")])
def test_schemathesis_finds_no_server_error(client, path, method):
    schemathesis = pytest.importorskip("schemathesis", reason="needs the browser extra")
    from schemathesis.specs.openapi import checks

    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", client.application)
    schema.validate()
    cases = (schema[path][method].as_strategy(mode) for mode in schemathesis.GenerationMode)

    @given(st.one_of(*cases))
    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    def check(case):
        conforms = [checks.status_code_conformance, checks.response_schema_conformance]
        case.call_and_validate(checks=[schemathesis.checks.not_a_server_error, *conforms])

    check()

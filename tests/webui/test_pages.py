import csv
import html
import io
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.test import Client

import covey
from covey.webui import create_app
from tests.webui import corpus

VIEWS = [f"/?view={view}" for view in ("list", "treemap", "tree", "why")] + ["/map?view=map"]


class Engine:
    """A user's own retriever, which has none of the optional abilities."""

    def __init__(self, results):
        self.results = results

    def retrieve(self, query, top):
        return self.results


def links(reply, text=""):
    """The addresses of the links whose markup holds this text."""
    found = re.findall(r'<a [^>]*?href="([^"]*)"(.*?)</a>', reply.text, re.S)
    return [html.unescape(address) for address, rest in found if text in rest]


def documents(reply):
    return [link for link in links(reply) if "/document/" in link]


def test_each_step_keeps_its_own_number_of_clusters(client, index):
    first = index.search("jaguar", k=4)
    second = first.gather(first.clusters[:2], k=3)
    third = second.clusters[1].split(k=2)
    state = "q=jaguar&into=1.2k4&into=2k3&k=2"
    assert client.get(f"/export.json?{state}").json == third.to_dict()
    assert {"/?q=jaguar&k=4", "/?q=jaguar&into=1.2k4&k=3"} < set(links(client.get(f"/?{state}")))


def test_a_chosen_k_lives_beside_a_chosen_criterion(client):
    (more,) = links(client.get("/?q=jaguar&select=ch&into=1"), "More")
    wanted = int(parse_qs(urlsplit(more).query)["k"][0])
    assert len(client.get(more.replace("/?", "/export.json?")).json["clusters"]) == wanted


def test_pages_list_every_result_once(client):
    seen, following = [], ["/?q=jaguar&view=treemap"]
    while following:
        reply = client.get(following[0])
        seen += documents(reply)
        following = links(reply, "Next")
    assert len(seen) == len(set(seen)) == corpus.TOTAL


def test_an_export_holds_what_is_listed(client):
    reply = client.get("/export.csv?q=jaguar&only=sense:cats&only=tags:odd")
    rows = list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))
    assert {row["id"] for row in rows} == {f"cats-{n}" for n in range(1, corpus.EACH, 2)}
    whole = client.get("/export.json?q=jaguar").json
    part = client.get("/export.json?q=jaguar&cluster=2").json
    assert part["results"] == [whole["results"][at] for at in whole["clusters"][1]["indices"]]


def test_search_within_finds_some_of_the_same_results(client):
    (narrowed,) = links(client.get("/?q=jaguar+NOT+sedan&k=2&cluster=1"), "Search within")
    whole, part = (
        {result["id"] for result in client.get(path).json["results"]}
        for path in ("/export.json?q=jaguar+NOT+sedan", narrowed.replace("/?", "/export.json?"))
    )
    assert set() < part < whole


def test_an_empty_query_shows_the_collection(client):
    assert f"{corpus.TOTAL} results" in client.get("/").text
    assert f"even sample of 40 from {corpus.TOTAL} documents" in client.get("/?top=40").text


def test_dead_ends_offer_a_way_on(client, tmp_path):
    assert links(client.get("/?q=jagaur"), "jaguar") == ["/?q=jaguar"]
    assert "covey index" in create_app(covey.Index(tmp_path / "new")).test_client().get("/").text
    assert "covey demo" in create_app().test_client().get("/?q=x").text
    for path, status in [("/?cluster=99", 404), ("/document/0?", 404), ("/?k=0", 400)]:
        reply = client.get(f"{path}&q=jaguar")
        assert (reply.status_code, links(reply, "again")) == (status, ["/?q=jaguar"])


def test_the_original_file_is_found_by_key_and_only_saved(tmp_path):
    file = tmp_path / "page.html"
    file.write_text(f"<p>A jaguar.</p>{corpus.SCRIPT}")
    covey.Index(tmp_path / "index").update(file)
    client = create_app(tmp_path / "index").test_client()
    (address,) = links(client.get(documents(client.get("/?q=jaguar"))[0]), "Download")
    assert "page" not in address
    with client.get(address) as reply:
        assert (reply.data, reply.mimetype) == (file.read_bytes(), "application/octet-stream")
        assert reply.headers["Content-Disposition"] == "attachment; filename=page.html"

    file.unlink()
    assert client.get(address).status_code == 404
    (tmp_path / "private").write_text("not indexed")
    file.symlink_to(tmp_path / "private")
    assert client.get(address).status_code == 404


def test_another_engine_cannot_name_a_file_to_serve(files):
    hit = covey.Hit(covey.Document("1", "A jaguar", source=str(files / "note.txt")))
    client = create_app(Engine([hit])).test_client()
    (address,) = documents(client.get("/?q=jaguar"))
    assert not links(client.get(address), "Download")
    assert client.get(address.replace("?", "/original?")).status_code == 404


def test_any_retriever_gets_the_page():
    rows = [{"gist": row["text"], "title": f"<b>{row['id']}</b>"} for row in corpus.rows()]
    searcher = covey.Searcher(Engine(rows), fields={"text": "gist"})
    client = create_app(searcher, suggestions=["jaguar"]).test_client()
    (suggested,) = links(client.get("/"), "jaguar")
    page = client.get(suggested)
    assert "<mark>jaguar</mark>" in page.text
    assert ">cats-0</a>" in page.text
    assert len(set(documents(page))) == len(documents(page))  # though they have no ids
    assert "Similar results" in client.get(documents(page)[0]).text


@pytest.mark.parametrize(
    ("url", "linked"),
    [
        ("https://example.org/a?b=1&c", True),
        ("HTTP://example.org", True),
        ("javascript://example.org/%0Aalert(1)", False),
        (" java\nscript:alert(1)", False),
        ("data:text/html,x", False),
        ("file:///notes.txt", False),
        ("//example.org", False),
    ],
)
def test_only_web_addresses_become_links(url, linked):
    client = create_app(Engine([{"title": "A jaguar", "url": url}])).test_client()
    page = client.get("/?q=jaguar")
    assert (url in links(page)) == (url in links(client.get(documents(page)[0]))) == linked


def test_passages_that_share_an_id_each_open_their_own_text():
    passages = [{"id": "book", "text": text} for text in ("A jaguar hunts.", "A jaguar races.")]
    client = create_app(Engine(passages)).test_client()
    page = client.get("/?q=jaguar")
    for verb in ("hunts", "races"):
        (address,) = links(page, f"A <mark>jaguar</mark> {verb}.")
        assert f">A jaguar {verb}.</h1>" in client.get(address).text


def test_it_runs_under_a_prefix(index):
    client = Client(DispatcherMiddleware(create_app(), {"/find": create_app(index)}))
    for view in VIEWS:
        page = client.get(f"/find{view}&q=jaguar&cluster=1")
        own = re.findall(r'(?:href|src|action)="(/[^"]*)', page.text)
        assert own
        assert all(address.startswith("/find/") for address in own)
    assert client.get("/find/gather?q=jaguar&tick=2&tick=1").location == "/find/?q=jaguar&into=1.2"
    assert client.get("/find/openapi.json").json["servers"] == [{"url": "/find"}]


texts = st.sampled_from(
    ["", "the", "jaguar", "wild cat", "\ud83d", "<zzz> car", "a wild cat hunts"]
)
results = st.lists(st.fixed_dictionaries(dict.fromkeys(["title", "text", "url", "tag"], texts)))


@pytest.fixture(scope="module")
def anything():
    engine = Engine([])
    return engine, create_app(engine).test_client()


@given(results, st.sampled_from(VIEWS), st.sampled_from(["hac", "kmeans", "divisive", "gmm"]))
def test_any_results_make_a_page_in_which_text_stays_text(anything, results, view, method):
    engine, client = anything
    engine.results = results
    page = client.get(f"{view}&method={method}&q=jaguar+<zzz>&only=")
    for reply in (page, *map(client.get, documents(page)[:1])):
        assert reply.status_code == 200
        assert "<zzz" not in reply.text


values = st.sampled_from(["0", "1", "2", "1.2k3", "100", "-1", "1k0", "why"]) | st.text()
names = st.sampled_from(["q", "into", "k", "cluster", "only", "view", "page", "top", "tick"])


@given(
    st.sampled_from(["/", "/map", "/gather", "/export.csv"]),
    st.lists(st.tuples(names, values), max_size=4),
)
def test_no_address_breaks_the_page(client, path, arguments):
    reply = client.get(f"{path}?{urlencode(arguments)}", follow_redirects=True)
    assert reply.status_code in (200, 400, 404)

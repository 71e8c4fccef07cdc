import json

import pytest
from hypothesis import given

from covey import Index
from covey.errors import InputError, LimitError, StoreError
from covey.retrieval.retriever import KnowsFrequencies
from tests.indexing import ids, records, write_jsonl
from tests.retrieval.test_query import queries

pytest_plugins = ["tests.opensearch"]

NEWS = {
    "1": {"Headline": "Jaguar sales", "body": "A <b>fast</b>\n car.", "salary": "classified"},
    "2": {"Headline": "Big cats", "body": "The jaguar hunts.", "link": "https://example.org/2"},
    "3": {"Headline": "Untold"},
}
PAPERS = {
    "a": {"meta": {"no": 7, "name": "Engines"}, "parts": [{"prose": "Oil"}, {"prose": "Pistons"}]},
    "b": {"meta.no": 8, "meta.name": "Cats", "parts": {"prose": "They dislike an engine."}},
}
PAPER_MAPPING = {
    "meta": {
        "properties": {
            "name": {"type": "text", "fields": {"en": {"type": "text", "analyzer": "english"}}}
        }
    },
    "parts": {"type": "nested", "properties": {"prose": {"type": "text", "analyzer": "english"}}},
    "heading": {"type": "alias", "path": "meta.name"},
}


@pytest.fixture(scope="module")
def news(server):
    return server.foreign(NEWS)


@pytest.fixture(scope="module")
def papers(server):
    return server.foreign(PAPERS, PAPER_MAPPING)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_fields_are_found_by_their_usual_names(news):
    index = Index(news, create=False)
    car, cat = index.retrieve("jaguar")
    assert (car.id, car.title, car.snippet) == ("1", "Jaguar sales", "A <b>fast</b> car.")
    assert (cat.url, marked(cat)) == ("https://example.org/2", ["jaguar"])
    assert index.retriever.fetch((None, "2")) == cat.document
    assert index.retriever.suggest("jagaur") == "jaguar"
    assert sorted(ids(index, "")) == ["1", "2", "3"]
    assert len(index) == index.info().documents == 3
    assert not isinstance(index.retriever, KnowsFrequencies)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("jaguar NOT car", "2"),
        ("title:jaguar", "1"),
        ("jaguar AND hunts", "2"),
        ('"jaguar hunts"', "2"),
        ("salary:classified", ""),
        ("classified", ""),
        ("*:*", ""),
        ("jag*", ""),
        ('{"match_all": {}}', ""),
    ],
)
def test_a_query_is_only_words_in_the_chosen_fields(news, query, expected):
    assert ids(Index(news), query) == expected.split()


def test_only_the_chosen_fields_are_asked_for(server, news, stand_in):
    traffic = []

    def relay(method, path, body):
        answer = server.answer(method, path, body)
        traffic.append("" if "_mapping" in path else f"{body} {answer}")
        return answer

    index = Index(news.replace(server.address, stand_in(relay).address))
    assert [hit.fields for hit in index.search("jaguar").results] == [{}, {}]
    assert "Headline" in "".join(traffic)
    assert "salary" not in "".join(traffic)


@given(queries)
def test_no_query_raises(papers, query):
    index = Index(papers, fields={"id": "meta.no", "title": "heading", "text": "parts.prose"})
    assert {hit.id for hit in index.retrieve(query)} <= {"7", "8"}


def test_inner_nested_and_sub_fields_can_be_named(papers):
    index = Index(papers, fields={"id": "meta.no", "title": "meta.name.en", "text": "parts.prose"})
    first, second = sorted(index.retrieve("engine"), key=lambda hit: hit.id)
    assert (first.id, first.title, first.text) == ("7", "Engines", "Oil\nPistons")
    assert (second.id, second.title, marked(second)) == ("8", "Cats", ["engine"])
    assert ids(index, "oil AND piston") == ids(index, "id:7") == ["7"]
    assert index.retriever.fetch((None, "8")) == second.document


@pytest.mark.parametrize(
    ("fields", "message"), [({}, "no text field"), ({"text": "prose"}, 'no field "prose"')]
)
def test_a_missing_field_lists_those_there_are(papers, fields, message):
    with pytest.raises(InputError, match=f"{message}.*meta.name, meta.no, parts.prose"):
        Index(papers, fields=fields).search("oil")


def test_stored_vectors_decide_the_clusters_when_named(server, run):
    fruit = ["apple", "pear", "plum", "fig", "lime", "kiwi", "date", "melon"]
    rows = {n: {"text": f"fruit {name}", "v": [n % 2, 1.0 - n % 2]} for n, name in enumerate(fruit)}
    location = server.foreign(rows, {"v": {"type": "float"}})
    assert Index(location).retrieve("fruit")[0].vector is None
    done = run(
        "search", "fruit", "--index", location, "--vector", "v", "--k", 2, "--format", "json"
    )
    found = json.loads(done.stdout)
    parities = [
        {int(found["results"][i]["id"]) % 2 for i in c["indices"]} for c in found["clusters"]
    ]
    assert sorted(parities, key=min) == [{0}, {1}]
    with pytest.raises(InputError, match='"text" holds no vectors'):
        Index(location, fields={"vector": "text"}).search("fruit")


def test_vectors_that_are_not_there_are_not_passed_over(server):
    location = server.foreign({"1": {"text": "fruit"}}, {"v": {"type": "float"}})
    with pytest.raises(InputError, match='"v" holds no vectors'):
        Index(location, fields={"vector": "v"}).search("fruit")


def test_a_repeated_id_fetches_no_wrong_passage(server):
    passages = {str(number): {"doc_id": "a", "text": f"part {number}"} for number in range(2)}
    assert Index(server.foreign(passages)).retriever.fetch((None, "a")) is None


def test_a_chinese_word_is_not_found_in_scattered_characters(server):
    location = server.foreign({"1": {"text": "他在大学教书"}, "2": {"text": "学了大提琴"}})
    assert ids(Index(location), "大学") == ["1"]


def test_a_text_too_long_to_highlight_is_still_found(server):
    index = Index(server.foreign({"1": {"text": "filler " * 200_000 + "needle"}}))
    [hit] = index.retrieve("needle")
    assert 0 < len(hit.snippet) < 300


def test_an_alias_over_several_indexes_is_searched_whole(server, news):
    other, alias = server.foreign({"4": {"body": "jaguar"}}), server.location()
    for location in (news, other):
        server.call("PUT", f"{location}/_alias/{alias.rpartition('/')[2]}")
    assert sorted(ids(Index(alias), "jaguar")) == ["1", "2", "4"]


def test_it_is_never_written_to(server, news, tmp_path):
    def state():
        return server.call("GET", news), server.call("GET", f"{news}/_stats/indexing")["_all"]

    index, before = Index(news), state()
    for write in (
        lambda: index.add(records(a="new")),
        lambda: index.update(write_jsonl(tmp_path / "a.jsonl", records(a="new")), prune=True),
        lambda: index.delete("1"),
    ):
        with pytest.raises(StoreError, match="did not make this index"):
            write()
    assert state() == before


def test_serve_names_a_missing_field_before_it_starts(papers, run):
    done = run("serve", "--index", papers, "--port", 0, "--text", "prose")
    assert (done.returncode, done.stdout) == (2, "")
    assert 'no field "prose"' in done.stderr


def test_a_closed_index_is_explained(server):
    server.call("POST", f"{(location := server.foreign(NEWS))}/_close")
    with pytest.raises(StoreError, match="index is closed"):
        Index(location).search("jaguar")


def test_the_result_window_is_explained(news):
    with pytest.raises(LimitError, match="at most 10,000 results"):
        Index(news).search("jaguar", top=10_001)


def test_too_many_words_are_explained(news):
    with pytest.raises(LimitError, match="more words than"):
        Index(news).search(" ".join(f"w{number}" for number in range(1_100)))


@pytest.mark.parametrize("allocation", [{"total_shards_per_node": 1}, {"enable": "none"}])
def test_missing_shards_are_an_error_not_a_shorter_list(server, allocation):
    location = server.foreign({}, {"text": {"type": "text"}}, routing={"allocation": allocation})
    with pytest.raises(StoreError, match="shards did not answer"):
        Index(location).search("jaguar")

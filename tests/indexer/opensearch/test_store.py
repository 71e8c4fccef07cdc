import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from covey import Index
from covey.errors import StoreError
from tests.indexing import ids, records, write_jsonl

pytest_plugins = ["tests.opensearch"]

PACKAGE = "covey.indexer.opensearch"
ROWS = [{"id": str(number), "text": f"word {number}"} for number in range(30)]


def texts(index):
    return sorted(hit.text for hit in index.retrieve(""))


@pytest.fixture
def through(server, stand_in):
    """An index's location behind a proxy that lets `meddle(body, send)` answer bulk requests."""

    def through(location, meddle):
        def answer(method, path, body):
            def send(body):
                return server.answer(method, path, body)

            return meddle(body, send) if "_bulk" in path else send(body)

        return location.replace(server.address, stand_in(answer).address)

    return through


@pytest.fixture
def brief_leases(server, monkeypatch):
    for name, seconds in {"RENEW": 0.05, "STALE": 2, "WAIT": 0.5}.items():
        monkeypatch.setattr(f"{PACKAGE}.lease.{name}_SECONDS", seconds)


def test_the_commands_take_an_address(server, run, tmp_path):
    at = ["--index", server.location()]
    write_jsonl(tmp_path / "rows.jsonl", ROWS)
    assert "30 added" in run("index", "rows.jsonl", *at).stderr
    assert "holds 29 documents" in run("remove", "--id", "7", *at).stderr
    assert json.loads(run("info", "--format", "json", *at).stdout)["documents"] == 29


def test_more_records_than_a_page_or_a_request_holds(server, monkeypatch, tmp_path):
    monkeypatch.setattr(f"{PACKAGE}.store.PAGE", 4)
    monkeypatch.setattr(f"{PACKAGE}.bulk.REQUEST_BYTES", 2_000)
    for number in range(10):
        write_jsonl(tmp_path / f"{number}.jsonl", ROWS[:3])
    index = Index(server.location())
    assert index.update(tmp_path).added == 30
    assert index.update(tmp_path).files_unchanged == 10
    assert index.info().sources == {str(tmp_path): 30}
    assert index.delete(source=tmp_path) == 30


def test_fields_of_any_number_and_type_are_taken(server):
    index = Index(server.location())
    wide = {f"column{number}": number for number in range(1_100)}
    summary = index.add(
        [{"text": "a", "x": 1}, {"text": "b", "x": {"y": "z"}}, {"text": "c", **wide}]
    )
    assert (summary.added, summary.problems) == (3, [])
    assert [hit.text for hit in index.retrieve("column1099:1099")] == ["c"]


def test_each_rejected_document_is_reported_until_it_is_taken(server, run, tmp_path):
    index, file = Index(location := server.location()), tmp_path / "rows.jsonl"
    index.update(write_jsonl(file, records(old="first")))
    pipeline = {"processors": [{"fail": {"if": "ctx.text == 'bad'", "message": "not wanted"}}]}
    server.call("PUT", f"/_ingest/pipeline/{server.prefix}", pipeline)
    server.call("PUT", f"{location}/_settings", {"default_pipeline": server.prefix})

    summary = index.update(write_jsonl(file, records(old="bad", new="bad", fine="good")))
    assert (summary.added, summary.replaced, summary.complete) == (1, 0, False)
    assert texts(index) == ["first", "good"]
    again = run("index", file, "--index", location)
    assert again.returncode == 1
    for id_ in ("old", "new"):
        assert f"rows.jsonl: The server rejected document '{id_}': not wanted." in again.stderr

    server.call("PUT", f"{location}/_settings", {"default_pipeline": None})
    server.call("DELETE", f"/_ingest/pipeline/{server.prefix}")
    assert index.update(file).complete
    assert texts(index) == ["bad", "bad", "good"]


def test_only_what_a_busy_server_turned_away_is_sent_again(server, through):
    sizes = []

    def takes_ten(body, send):
        lines = body.splitlines(keepends=True)
        sizes.append(len(lines) // 2)
        if len(sizes) == 1:
            return 429, {"error": "busy"}
        status, reply = send(b"".join(lines[:20]))
        reply["items"] += [{"index": {"status": 429, "error": "busy"}}] * (len(lines) // 2 - 10)
        return status, reply

    index = Index(through(server.location(), takes_ten))
    assert index.add(ROWS).added == len(index) == 30
    assert sizes == [30, 30, 20, 10]


def test_a_request_that_is_too_large_is_split(server, through):
    def small_only(body, send):
        return (413, "Too large") if len(body) > 5_000 else send(body)

    index = Index(through(server.location(), small_only))
    summary = index.add([*ROWS, *records(huge="word " * 2_000)])
    assert summary.added == len(index) == 30
    assert ["'huge'" in problem.reason for problem in summary.problems] == [True]


def test_a_blocked_index_says_why(server):
    index = Index(location := server.location())
    index.add(ROWS)
    server.call("PUT", f"{location}/_settings", {"blocks.write": True})
    with pytest.raises(StoreError, match="blocked"):
        index.add(["more"])
    assert len(index) == 30


@pytest.mark.parametrize("requests", range(1, 6))
def test_a_rerun_finishes_what_an_outage_cut_short(
    server, through, monkeypatch, tmp_path, requests
):
    monkeypatch.setattr(f"{PACKAGE}.bulk.REQUEST_BYTES", 3_000)
    location, file, sent = server.location(), tmp_path / "rows.jsonl", itertools.count()
    failing = through(location, lambda body, send: send(body) if next(sent) < requests else None)
    with pytest.raises(StoreError, match="Cannot reach"):
        Index(failing).update(write_jsonl(file, ROWS))
    index = Index(location)
    index.update(write_jsonl(file, ROWS[1::2]))
    assert texts(index) == sorted(row["text"] for row in ROWS[1::2])


def test_a_removal_that_was_cut_short_does_not_pass_for_a_current_file(server, through, tmp_path):
    index, file = Index(location := server.location()), write_jsonl(tmp_path / "a.jsonl", ROWS)
    index.update(file)

    def loses_the_reply(body, send):
        reply = send(body)
        return None if body.count(b'"delete"') > 1 else reply

    with pytest.raises(StoreError):
        Index(through(location, loses_the_reply)).delete(source=file)
    assert index.update(file).added == 30


def test_writers_take_turns(server):
    location = server.location()
    with ThreadPoolExecutor(3) as writers:
        summaries = list(writers.map(lambda _: Index(location).add(ROWS), range(3)))
    assert sorted(summary.added for summary in summaries) == [0, 0, 30]


def test_a_second_writer_is_told_who_holds_the_index(server, brief_leases):
    location = server.location()

    def documents():
        yield "first"
        with pytest.raises(StoreError, match="being written by process"):
            Index(location).add(["intruder"])

    Index(location).add(documents())
    assert texts(Index(location)) == ["first"]


def test_a_dead_writers_lease_is_taken_over_and_a_live_one_notices(server, brief_leases):
    index = Index(location := server.location())

    def documents():
        yield "lost"
        server.call("PUT", f"{location}/_doc/lease", {"holder": "one that will die"})

    with pytest.raises(StoreError, match="Another writer took over"):
        index.add(documents())
    index.add(records(a="kept"))
    assert ids(index, "NOT nothing") == ["a"]


def test_another_format_is_refused(server):
    location = server.location()
    server.call("PUT", location, {"mappings": {"_meta": {"covey": {"format": 99}}}})
    with pytest.raises(StoreError, match="another version"):
        Index(location)


def test_a_name_that_the_server_refuses_is_explained(server):
    with pytest.raises(StoreError, match=r"cannot be made.*lowercase"):
        Index(f"{server.location()}-Notes").add(["text"])

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey import limits

ITEMS = [{"id": "007", "text": "a", "year": 1}, {"id": "8", "text": "b", "year": 2}]
BARE = [{"text": item["text"], "year": item["year"]} for item in ITEMS]
HITS = [{"_id": item["id"], "_source": bare} for item, bare in zip(ITEMS, BARE, strict=True)]
SHAPES = {
    "array": json.dumps(ITEMS),
    "indented": json.dumps(ITEMS, indent=2),
    "lines": "\n\n".join(map(json.dumps, ITEMS)),
    "jq": "\n".join(json.dumps(item, indent=2) for item in ITEMS),
    "wrapped": json.dumps({"tags": ["x"], "errors": [], "papers": ITEMS}, indent=1),
    "feed": json.dumps({"description": "A feed", "items": ITEMS}, indent=1),
    "opensearch": json.dumps({"took": 3, "hits": {"total": {"value": 2}, "hits": HITS}}),
    "solr": json.dumps({"responseHeader": {}, "response": {"numFound": 2, "docs": ITEMS}}),
    "by id": json.dumps({"007": BARE[0], "8": BARE[1]}, indent=1),
    "nested fields": json.dumps([{"id": i["id"], "fields": i} for i in ITEMS]),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize("shape", SHAPES)
def test_results_are_found_in_any_shape_under_any_name(read, shape, name):
    found = read(name, SHAPES[shape])
    assert [{"id": d.id, "text": d.text, **d.fields} for d in found] == ITEMS


def test_an_object_with_its_own_text_is_one_document(read):
    [post] = read("a.json", '{"text": "post", "comments": [{"text": "reply"}], "data": [1]}')
    assert post.text == "post"


def test_strings_and_scores(read):
    assert [d.text for d in read("a.json", '["a", "b"]')] == ["a", "b"]
    [hit] = read("a.json", '{"hits": {"hits": [{"_score": 7.5, "_source": {"title": ["a"]}}]}}')
    assert (hit.title, hit.fields) == ("a", {"score": 7.5})


def test_a_reply_with_no_hits_is_no_fault(read):
    assert read("a.json", '{"hits": {"hits": []}}') == []


def test_bad_lines_are_named_and_the_rest_is_read(attempt):
    deep = '{"text": ' + "[" * 5000
    lines = ["oops", '{"text": "a"}', "[1]", '{"other": 1}', deep, "1" * 5000, '{"text": ""}', "{"]
    found, problems = attempt("a.jsonl", "\n".join(lines))
    assert [document.text for document in found] == ["a", ""]
    assert sorted(problem.line for problem in problems) == [1, 3, 4, 5, 6, 8]


def test_files_that_cannot_be_read(refusal):
    assert "line 2, column 10" in refusal("a.json", '[\n{"text": }]')
    assert "a, b" in refusal("a.json", json.dumps({"a": ITEMS, "b": ITEMS}))
    assert "x, y" in refusal("a.json", '[{"x": 1, "y": 2}]')


def test_nesting_is_limited(read, refusal):
    def nested(depth):
        return '{"text": "a", "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert read("a.json", nested(limits.JSON_DEPTH))
    assert "nested" in refusal("a.json", nested(limits.JSON_DEPTH + 1))
    assert "nested" in refusal("a.json", "[" * 100_000)


KEYS = st.sampled_from(["id", "text", "title", "hits", "data", "_source", "fields", "x"])
VALUES = st.recursive(
    st.none() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(VALUES)
def test_any_json_gives_storable_documents_or_a_problem(tmp_path_factory, value):
    path = tmp_path_factory.mktemp("json") / "a.json"
    path.write_text(json.dumps(value))
    problems = []
    found = list(covey.read(path, on_problem=problems.append))
    assert found or problems
    assert all(d.id and json.dumps(d.fields, allow_nan=False) for d in found)

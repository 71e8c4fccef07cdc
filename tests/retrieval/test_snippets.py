import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey.records import SNIPPET_CHARS
from covey.retrieval.snippets import CHUNK_CHARS, Highlighter
from covey.text.words import split


def marked(text, query, language="en"):
    snippet, spans = Highlighter(split(query), language).snippet(text)
    return [snippet[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("Driving a driver's overdrive DRIVES", "drive", ["Driving", "DRIVES"]),
        ("happy happiness", "happiness", ["happy", "happiness"]),
        ("C, C++ and ASP.NET or a net", "c++ .net", ["C++", ".NET"]),
        ("Rare R or rust", "r", ["R"]),
        ("Große ﬁles im Café", "file cafe grosse", ["Große", "ﬁles", "Café"]),
        ("read_file and file_name", "file", ["file", "file"]),
        ("用iPhone拍北京大学", "iphone 大学", ["iPhone", "大学"]),
    ],
)
def test_forms_of_the_words_are_marked(text, query, expected):
    assert marked(text, query) == expected


def test_the_passage_with_most_of_the_words_is_chosen():
    filler = "lorem ipsum " * 50
    snippet, _ = Highlighter(["cat", "dog"]).snippet(f"cat cat {filler}a cat,\n\n a dog {filler}")
    assert "a cat, a dog" in snippet
    assert snippet.startswith(("… lorem ", "… ipsum "))
    assert snippet.endswith((" lorem …", " ipsum …"))


def test_a_text_without_the_words_gives_its_start():
    assert Highlighter(["cat"]).snippet("  A short\ntext. ") == ("A short text.", [])


@pytest.mark.parametrize("at", [CHUNK_CHARS - 3, CHUNK_CHARS, CHUNK_CHARS + 238, 5_000_000])
def test_a_word_is_found_anywhere_in_a_long_text(at):
    assert marked(f"{'x ' * at:.{at - 1}} needle{' y' * 1000}", "needle") == ["needle"]


@given(st.text("ab ßİﬁé\u0301\n_.+北학\ud800", max_size=600), st.text("ab ßé_.北학", max_size=8))
def test_a_snippet_is_short_and_its_marks_lie_in_order_inside_it(text, query):
    snippet, spans = Highlighter(split(query)).snippet(text)
    bounds = [0, *(bound for span in spans for bound in span), len(snippet)]
    assert bounds == sorted(bounds)
    assert len(snippet) < 1.5 * SNIPPET_CHARS
    assert "\n" not in snippet

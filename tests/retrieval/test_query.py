import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import limits
from covey.errors import InputError, LimitError
from covey.retrieval.query import (
    And,
    Field,
    Not,
    Or,
    Phrase,
    Plain,
    Word,
    parse,
    plain_words,
    within,
)

FIELDS = ("title", "group", "Product name", "_id")
SYNTAX = ["AND", "OR", "NOT", "(", ")", '"', "“", ":", "title:", "group:", "*", "?", " ", " ", " "]
queries = st.lists(st.sampled_from([*SYNTAX, "a", "b", "北京", "\ud800"]) | st.text(max_size=3))
queries = queries.map("".join)


def plain(*words):
    return Plain(tuple(map(Word, words)))


a, b, c = map(Word, "abc")


@pytest.mark.parametrize(
    ("query", "tree"),
    [
        ("", plain()),
        ("* ? ()", plain()),
        ("a b a", plain("a", "b")),
        ("a and b", plain("a", "and", "b")),
        ('"a b" “c”', Plain((Phrase("a b"), Phrase("c")))),
        ("a AND b OR c", Or((And((a, b)), c))),
        ("a AND (b c)", And((a, plain("b", "c")))),
        ("a b NOT c", And((plain("a", "b"), Not(c)))),
        ("a AND NOT b", And((a, Not(b)))),
        ("a GROUP:x.y", And((plain("a"), Field("group", "x.y")))),
        ('product_name:"x y"', Field("Product name", "x y")),
        ("a group:x OR group:y", And((plain("a"), Or((Field("group", "x"), Field("group", "y")))))),
        ("group:(x OR y)", Or((Field("group", "x"), Field("group", "y")))),
        ('"id:5"', Plain((Phrase("id:5"),))),
    ],
)
def test_syntax(query, tree):
    assert parse(query, FIELDS) == tree


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("NOT OR x", ["not", "or", "x"]),
        ("NOT NOT x", ["not", "x"]),
        ("a ANDNOT ANDNOT b", ["a", "ANDNOT", "b"]),
        ("AND a OR", ["and", "a", "or"]),
        ("(a b", ["a", "b"]),
        ("a) f()", ["a", "f"]),
        ('"a b', ['"a', "b"]),
        ('3.5" or 5.25" disk', ['3.5"', "or", '5.25"', "disk"]),
        ("error:timeout", ["error:timeout"]),
        ("http://example.org/a?b=c", ["http://example.org/a?b=c"]),
        ("(" * 4000 + "a" + ")" * 4000, ["a"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_syntax_is_plain_words(query, words):
    assert parse(query, FIELDS) == plain(*words)


def test_a_slip_does_not_undo_a_filter():
    assert parse("(a group:x OR", FIELDS) == And((plain("a", "or"), Field("group", "x")))


def test_plain_words_leave_out_filters_and_exclusions():
    assert plain_words(parse('a "b c" title:d group:e NOT f', FIELDS)) == "a b c d"


def test_only_a_string_within_the_limit_is_a_query():
    with pytest.raises(LimitError, match="characters in the query"):
        parse("a" * (limits.QUERY_CHARS + 1))
    with pytest.raises(InputError, match="must be a string"):
        parse(None)


@given(queries)
def test_searching_within_keeps_the_meaning_of_any_query(query):
    tree, narrowed = parse(query, FIELDS), parse(within(query, ["x", 'y "z"']), FIELDS)
    either = Plain((Or((Word("x"), Phrase("y  z "))),))
    assert narrowed == (either if tree == plain() else And((either, tree)))

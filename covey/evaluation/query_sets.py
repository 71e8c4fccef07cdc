"""Labelled query sets from files: a folder in the AMBIENT layout, or a user's own table."""

from collections import defaultdict
from pathlib import Path

from covey.documents import Document
from covey.errors import InputError
from covey.evaluation.ambient import read_ambient
from covey.evaluation.files import Table
from covey.evaluation.topics import Topic, as_gold, folded
from covey.readers.columns import choose_fields
from covey.readers.file import expanded
from covey.readers.tables import SAMPLE_ROWS
from covey.records import Fields, as_document, as_text

QUERY_NAMES = ("query", "queries", "search", "search_query", "search_term", "q")
LABEL_NAMES = ("label", "labels", "subtopic", "class", "category", "gold")


def read_topics(
    path: str | Path,
    *,
    query: str | None = None,
    label: str | None = None,
    fields: Fields | None = None,
) -> list[Topic]:
    """The topics of a folder, or of a table with a row for each result, in rank order.

    `query`, `label` and `fields` name a table's columns. With `query=""` it is one list of results.
    """
    if expanded(path).is_dir():
        return read_ambient(expanded(path))
    table = Table(path, fields)
    label = table.require([label] if label else LABEL_NAMES, "Choose one with --label.")
    if query != "":
        way_out = 'Choose one with --query, or give --query "" to score the table as one list.'
        query = table.require([query] if query else QUERY_NAMES, way_out)
    queries = _queries(table, query) if query else [""] * len(table.rows)
    results, labels = _results(table, fields or {}, {query, label}), table.column(label)

    rows_of = defaultdict(list)
    for row, text in enumerate(queries):
        rows_of[folded(text)].append(row)
    return [
        Topic(
            queries[rows[0]] or "all",
            queries[rows[0]],
            [results[row] for row in rows],
            *as_gold(labels[row] for row in rows),
        )
        for rows in rows_of.values()
    ]


def _queries(table: Table, column: str) -> list[str]:
    queries = [as_text(cell).strip() for cell in table.column(column)]
    if "" in queries:
        raise table.error(f"Result {queries.index('') + 1} has no query. Give one in every row.")
    return queries


def _results(table: Table, named: Fields, hidden: set[str]) -> list[Document]:
    """The rows without their query and label, which must not be mistaken for their text."""
    rows = [{name: row[name] for name in row if name not in hidden} for row in table.rows]
    try:
        fields = choose_fields(rows[:SAMPLE_ROWS], named)
    except InputError as error:
        raise table.error(str(error)) from error
    return [as_document(row, fields) for row in rows]

"""Queries and relevance judgements, as TREC, BEIR and spreadsheets write them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from covey.errors import UnreadableError
from covey.evaluation.files import Table, read_lines
from covey.evaluation.query_sets import QUERY_NAMES
from covey.readers.formats import SUFFIXES, TABLES, suffix_of
from covey.records import USUAL_NAMES, as_text, plain_name

Judgements = dict[str, set[str]]  # the ids of each query's relevant documents

_TEXT_NAMES = (*QUERY_NAMES, "query_text", "text", "question", "title", "description")
_QUERY_IDS = ("query-id", "query_id", "qid", "topic_id", "topic")
_JUDGEMENT_COLUMNS = (
    (*_QUERY_IDS, "query"),
    ("corpus-id", "corpus_id", "doc_id", "docid", "docno", "document_id", "document", "doc"),
    ("score", "relevance", "rel", "grade", "label"),
)
_GRADE = re.compile(r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")


def read_queries(path: str | Path) -> dict[str, str]:
    """Queries by id, from a table or from lines of text. One that has no id is its own id.

    A line of text may start with an id and a tab.
    """
    queries: dict[str, str] = {}
    for key, text in _queries_in_table(path) if _has_header(path) else _queries_in_lines(path):
        query = text.strip()
        if key.strip() and not query:
            raise UnreadableError(str(path), f'Query "{key:.40}" has no text. Give it one.')
        if query and queries.setdefault(key.strip() or query, query) != query:
            raise UnreadableError(str(path), f'Two queries have the id "{key}". Give each its own.')
    if not queries:
        raise UnreadableError(str(path), "It holds no queries.")
    return queries


def read_judgements(path: str | Path) -> Judgements:
    """The documents with a grade above 0, by query.

    A line is `query 0 document grade` as in TREC, or `query document grade`. A file that starts
    otherwise is a table with a header, as in BEIR.
    """
    bare = not _is_workbook(path) and _bare(_first_line(path))
    grades = {(q, d): grade for q, d, grade in (_in_lines if bare else _in_table)(path)}
    relevant = defaultdict(set)
    for (query, document), grade in grades.items():
        if not (query and document and _GRADE.fullmatch(grade)):
            raise UnreadableError(
                str(path),
                f'The judgement "{query:.40} {document:.40} {grade:.40}" needs a query, '
                "a document and a number.",
            )
        if float(grade) > 0:
            relevant[query].add(document)
    return dict(relevant)


def _has_header(path: str | Path) -> bool:
    """Whether a file of queries is a table. MS MARCO's is named .tsv, and has no header."""
    if _is_workbook(path):
        return True
    first, *rest = _first_line(path).strip().split("\t")
    if rest and any(plain_name(cell.strip('"')) in _TEXT_NAMES for cell in (first, *rest)):
        return True
    numbered = bool(rest) and any(map(str.isdigit, first))
    return not numbered and any(suffix_of(str(path)) in SUFFIXES[name] for name in TABLES)


def _is_workbook(path: str | Path) -> bool:
    return suffix_of(str(path)) in SUFFIXES["excel"]


def _first_line(path: str | Path) -> str:
    with closing(read_lines(path)) as lines:
        return next((line for _, line in lines if not line.startswith("#")), "")


def _queries_in_table(path: str | Path) -> Iterable[tuple[str, str]]:
    table = Table(path)
    texts = table.column(table.require(_TEXT_NAMES, 'Head the queries\' column "query".'))
    ids = table.column(table.find((*USUAL_NAMES["id"], *_QUERY_IDS)) or "")
    return zip(map(as_text, ids), map(as_text, texts), strict=True)


def _queries_in_lines(path: str | Path) -> Iterable[tuple[str, str]]:
    rows = [line.strip().split("\t") for _, line in read_lines(path)]
    return [(row[0], " ".join(row[1:] or row)) for row in rows]


def _in_lines(path: str | Path) -> Iterator[tuple[str, str, str]]:
    for number, line in read_lines(path):
        if line.startswith("#"):
            continue
        if not (judgement := _bare(line)):
            raise UnreadableError(
                str(path), f'Line {number}, "{line:.60}", is not "query 0 document grade".'
            )
        yield judgement


def _bare(line: str) -> tuple[str, str, str] | None:
    """The judgement on a line of a file that has no header."""
    cells = line.split()
    if len(cells) in (3, 4) and _GRADE.fullmatch(cells[-1]):
        return cells[0], cells[-2], cells[-1]
    return None


def _in_table(path: str | Path) -> Iterator[tuple[str, str, str]]:
    table = Table(path)
    way_out = 'Head them query-id, corpus-id and score, or write lines of "query 0 document grade".'
    columns = [table.column(table.require(names, way_out)) for names in _JUDGEMENT_COLUMNS]
    for query, document, grade in zip(*columns, strict=True):
        yield as_text(query).strip(), as_text(document).strip(), as_text(grade).strip()

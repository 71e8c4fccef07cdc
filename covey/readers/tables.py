"""Tables of any format: their rows, and their rows as Documents."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from covey.documents import Document
from covey.errors import InputError, UnreadableError
from covey.readers.columns import choose_fields, has_text
from covey.readers.file import File, expanded, opened
from covey.readers.formats import TABLES, format_of, reader
from covey.readers.grids import Row, Table
from covey.readers.problems import OnProblem, Problem
from covey.records import Fields, as_document, plain_name

SAMPLE_ROWS = 1_000  # that decide the columns' roles
_TOTALS = ("total", "totals", "grand_total")


def read_rows(
    path: str | Path, *, fields: Fields | None = None, on_problem: OnProblem | None = None
) -> Iterator[dict[str, Any]]:
    """A table's rows by column name. Without `on_problem`, a bad line is an UnreadableError.

    `fields` names columns to expect, which helps to find a header that has a caption above it.
    """
    with opened(expanded(path), fields, on_problem or _refuse) as file:
        name = format_of(file)
        if name not in (*TABLES, "text"):
            raise InputError("It is not a table. Save it as CSV, TSV, XLSX, JSON or JSON Lines.")
        for table in reader("delimited" if name == "text" else name).tables(file):
            yield from (row for _, row in table.rows)


def documents(tables: Iterable[Table], file: File) -> Iterator[Document]:
    """Each row as a Document. A sheet that cannot be used does not stop the others."""
    failures: list[str] = []
    earlier: set[str] = set()
    for table in tables:
        sample = list(itertools.islice(table.rows, SAMPLE_ROWS))
        if not sample:
            continue
        try:
            fields = choose_fields([row for _, row in sample], file.fields)
        except InputError as error:
            failures.append(f'Sheet "{table.sheet}": {error}' if table.sheet else str(error))
            continue
        found = _documents(itertools.chain(sample, table.rows), fields, file)
        yield from _kept_apart(found, table.sheet, earlier) if table.sheet else found
    if failures and not earlier:
        raise InputError(" ".join(failures))
    for failure in failures:
        file.report(failure)


def _documents(rows: Iterable[Row], fields: Fields, file: File) -> Iterator[Document]:
    for number, (line, row) in enumerate(rows, 1):
        document = as_document(row, fields)
        if document.text or document.title:
            yield document
        elif any(plain_name(cell) in _TOTALS for cell in row.values()):
            file.report("Taken for a row of totals.", line, harmless=True)
        elif has_text(row, fields):  # an empty text is still a document
            yield document
        else:
            file.report(f"{'It' if line else f'Item {number}'} has no text or title.", line)


def _kept_apart(found: Iterable[Document], sheet: str, earlier: set[str]) -> Iterator[Document]:
    """Sheets often number their rows alike, and one must not overwrite another."""
    ids = set()
    for document in found:
        ids.add(document.id)
        clashes = document.id and document.id in earlier
        yield dataclasses.replace(document, id=f"{sheet}!{document.id}") if clashes else document
    earlier |= ids


def _refuse(problem: Problem) -> None:
    if not problem.harmless:
        place = f"Line {problem.line}: " if problem.line else ""
        raise UnreadableError(problem.source, place + problem.reason)

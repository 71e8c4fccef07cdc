"""Which reader a file gets."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from covey.documents import Document
from covey.readers.file import File, opened
from covey.readers.problems import OnProblem
from covey.readers.tables import rows
from covey.records import Fields, as_document


def read_file(
    path: str | Path, *, fields: Fields | None = None, on_problem: OnProblem, lines: bool = False
) -> Iterator[Document]:
    """One file's documents. Raises UnreadableError, perhaps part way through."""
    with opened(Path(path), fields, on_problem) as file:
        for number, document in enumerate(documents(file, lines), 1):
            yield dataclasses.replace(
                document, id=document.id or f"row-{number}", source=file.source
            )


def documents(file: File, lines: bool) -> Iterator[Document]:
    if {".csv", ".tsv", ".jsonl"} & set(Path(file.name).suffixes):
        yield from (as_document(row, file.fields) for row in rows(file))
    elif lines:
        yield from (Document(text=line.strip()) for line in file.lines() if line.strip())
    else:
        yield Document(file.name, Path(file.name).stem, file.text())

"""Files, folders and standard input, read as Documents."""

import dataclasses
import logging
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from covey.documents import Document
from covey.errors import InputError, UnreadableError
from covey.readers import tables, text
from covey.readers.file import File, expanded, opened
from covey.readers.folders import existing, walk
from covey.readers.formats import TABLES, format_of, reader
from covey.readers.problems import OnProblem, Problem
from covey.records import Fields, checked_fields

NAMED_PROBLEMS = 10  # in one error

_log = logging.getLogger(__name__)


def read(
    *sources: str | Path,
    fields: Fields | None = None,
    on_problem: OnProblem | None = None,
    lines: bool = False,
) -> Iterator[Document]:
    """The documents in these files and folders. "-" is standard input.

    `fields` names a table's columns, like {"text": "abstract"}. With `lines`, each line of plain
    text is a document. Whatever is left out goes to `on_problem`. Without it, all that can be read
    is yielded, and then an InputError names the rest.
    """
    faults: list[Problem] = []

    def collect(problem: Problem) -> None:
        if problem.harmless:
            _log.info("%s", problem)
        else:
            faults.append(problem)

    report = collect if on_problem is None else on_problem
    checked_fields(fields)  # refuses bad fields, whatever the files
    for path in _files(sources, report):
        try:
            yield from _read(path, fields, report, lines)
        except UnreadableError as error:
            report(Problem(error.source, error.reason))
    if faults:
        more = len(faults) - NAMED_PROBLEMS
        rest = f" And {more:,} more: pass on_problem to see them all." if more > 0 else ""
        raise InputError(" ".join(map(str, faults[:NAMED_PROBLEMS])) + rest)


def read_file(
    path: str | Path, *, fields: Fields | None = None, on_problem: OnProblem, lines: bool = False
) -> Iterator[Document]:
    """One file's documents. Raises UnreadableError, perhaps part way through."""
    return _read(expanded(path), fields, on_problem, lines)


def _files(sources: Iterable[str | Path], on_problem: OnProblem) -> Iterator[Path | None]:
    """Each file once. A mistyped path is refused before any work is done."""
    seen = set()
    for source in [None if source == "-" else existing(source) for source in sources]:
        # A named link keeps its name, which tells the format, and a pipe has no other.
        for path in walk(source, on_problem=on_problem) if source and source.is_dir() else [source]:
            if (key := path and path.resolve()) not in seen:
                seen.add(key)
                yield path


def _read(
    path: Path | None, fields: Fields | None, on_problem: OnProblem, lines: bool
) -> Iterator[Document]:
    with opened(path, fields, on_problem) as file:
        source = file.source if path else None
        number = 0
        for number, document in enumerate(_documents(file, lines), 1):
            own = document.id if document.id.strip() else _new_id(number, document)
            yield dataclasses.replace(document, id=own, source=source)
        if not number:
            file.report("It holds no documents.", harmless=True)


def _documents(file: File, lines: bool) -> Iterable[Document]:
    name = format_of(file)
    if name in TABLES:
        return tables.documents(reader(name).tables(file), file)
    found: Iterable[Document] = (
        text.lines(file) if lines and name == "text" else reader(name).documents(file)
    )
    return found


def _new_id(number: int, document: Document) -> str:
    """The number sets it apart from other rows, and the checksum from any id that was typed."""
    content = f"{document.title}\n{document.text}".encode(errors="replace")
    return f"row-{number}-{zlib.crc32(content):08x}"

"""Everything that a user names, read in turn."""

from collections.abc import Iterator
from pathlib import Path

from covey.documents import Document
from covey.errors import InputError, UnreadableError
from covey.readers.folders import walk
from covey.readers.formats import read_file
from covey.readers.problems import OnProblem, Problem
from covey.records import Fields


def read(
    *sources: str | Path,
    fields: Fields | None = None,
    on_problem: OnProblem | None = None,
    lines: bool = False,
) -> Iterator[Document]:
    """The documents in these files and folders."""
    problems: list[Problem] = []
    report = on_problem or problems.append
    for source in sources:
        for path in walk(source, on_problem=report):
            try:
                yield from read_file(path, fields=fields, on_problem=report, lines=lines)
            except UnreadableError as error:
                report(Problem(error.source, error.reason))
    if problems:
        raise InputError(" ".join(map(str, problems)))

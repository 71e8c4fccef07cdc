"""Tables of any format, as rows."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from covey.readers.file import File, opened
from covey.readers.problems import OnProblem


def read_rows(path: str | Path, *, on_problem: OnProblem | None = None) -> Iterator[dict[str, Any]]:
    """A table's rows by column name. Without `on_problem`, a bad line is an error."""
    with opened(Path(path), None, on_problem or (lambda _: None)) as file:
        yield from rows(file)


def rows(file: File) -> Iterator[dict[str, Any]]:
    if ".jsonl" in file.name:
        for number, line in enumerate(file.lines(), 1):
            try:
                yield json.loads(line)
            except ValueError:
                file.report("It is not valid JSON.", number)
    else:
        yield from csv.DictReader(file.lines(), delimiter="\t" if ".tsv" in file.name else ",")

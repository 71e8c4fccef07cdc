"""The two ways in which evaluation's own files are read: by line, and by column."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from covey.errors import UnreadableError
from covey.readers.columns import listing
from covey.readers.file import expanded, opened
from covey.readers.tables import read_rows
from covey.records import Fields, plain_name


def read_lines(path: str | Path) -> Generator[tuple[int, str], None, None]:
    """The lines that hold something, each with its number."""
    with opened(expanded(path), None, on_problem=lambda _: None) as file:
        for number, line in enumerate(file.lines(), 1):
            if line.strip():
                yield number, line.rstrip("\n")


class Table:
    """A file's rows, whose columns are found by any of their usual names."""

    def __init__(self, path: str | Path, fields: Fields | None = None) -> None:
        self.path = str(path)
        self.rows: Sequence[Mapping[str, Any]] = list(read_rows(path, fields=fields))
        self._names = {plain_name(name): name for row in self.rows for name in row}
        if not self.rows:
            raise self.error("It has no rows.")

    def find(self, names: Iterable[str]) -> str | None:
        """The first of these columns that the table has, as it spells it."""
        return next((self._names[n] for n in map(plain_name, names) if n in self._names), None)

    def require(self, names: Sequence[str], way_out: str) -> str:
        if (found := self.find(names)) is None:
            listed = listing(list(self._names.values()))
            raise self.error(f'It has no column "{names[0]}". {listed} {way_out}')
        return found

    def column(self, name: str) -> list[Any]:
        return [row.get(name) for row in self.rows]

    def error(self, reason: str) -> UnreadableError:
        return UnreadableError(self.path, reason)

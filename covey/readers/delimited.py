"""CSV and TSV, whatever the separator."""

import importlib.util
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from covey import limits
from covey.readers.columns import has_text
from covey.readers.file import File
from covey.readers.grids import (
    TOP_ROWS,
    Cells,
    Table,
    filled,
    find_header,
    known_names,
    rows_of,
    width_of,
)
from covey.records import plain_name

SEPARATORS = "\t,;|"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.I)  # a first line that Excel obeys


def _own_csv() -> Any:
    """A private csv parser, since the cap on a cell's length is shared with the host program."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader  # noqa: PT018
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(limits.DOCUMENT_BYTES)
    return module


_csv = _own_csv()


class _Layout(NamedTuple):
    """How a file's first lines look when split at one separator."""

    known: int  # names in the header that covey knows
    regular: float  # the share of rows as wide as the header
    width: int
    separator: str
    header: Sequence[str]


_ONE_COLUMN = _Layout(0, 0, 1, "\0", ())  # no line holds a NUL


def tables(file: File) -> Iterator[Table]:
    lines = file.lines()
    if declared := _DECLARED.match(file.preview):
        separator = declared[1]
        lines = itertools.chain(["\n"], itertools.islice(lines, 1, None))
    else:
        separator = _layout(file).separator
    yield Table(rows_of(_records(lines, separator), file))


def has_header(file: File) -> bool:
    """Whether text that may be anything is evidently a table, with a text or title column."""
    known = known_names(file)
    opening = re.split(r"[\n\t,;|]", file.preview[:2048].replace('"', ""))
    if known.isdisjoint(map(plain_name, opening)):
        return False
    layout = _layout(file)
    named = all(len(name.split()) <= 3 for name in layout.header)
    return has_text(layout.header, file.fields) and named and layout.regular >= 0.9


def _layout(file: File) -> _Layout:
    """The separator that gives the most known names, and then the most regular rows."""
    lines = io.StringIO(file.preview).readlines()
    layouts = [_split_at(separator, lines, known_names(file)) for separator in SEPARATORS]
    return max(layouts, key=lambda layout: layout[:3])


def _split_at(separator: str, lines: list[str], known: set[str]) -> _Layout:
    top = list(itertools.islice(filled(_records(lines, separator)), TOP_ROWS))
    if not top:
        return _ONE_COLUMN
    start = find_header([cells for _, cells in top], known)
    (line, header), *rows = top[start:]
    hits = sum(plain_name(name) in known for name in header)
    widths = (len(header), width_of(header))
    regular = sum(len(cells) in widths for _, cells in rows) / max(len(rows), 1)
    # In a single column, a sentence with a comma must not pass for a header under a caption.
    sentence = not hits and start > 0 and (regular < 0.5 or f"{separator} " in lines[line - 1])
    if len(header) == 1 or sentence:
        return _ONE_COLUMN
    return _Layout(hits, regular, len(header), separator, header)


def _records(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """Each record and its first line's number. A stray quote is text, and swallows no rows."""
    source = iter(lines)
    taken: list[str] = []  # the lines of the record in hand

    def feed() -> Iterator[str]:
        yield from taken.copy()
        for line in source:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            records = _csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
            for cells in records:
                if len(taken) > 1 and _are_rows(taken, separator, cells):
                    raise _csv.Error
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except _csv.Error:
            # The line on which an earlier stray quote came to grief may start a sound record.
            loose = taken[:-1] or taken.copy()
            yield from enumerate((_loose(line, separator) for line in loose), number)
            number += len(loose)
            del taken[: len(loose)]


def _are_rows(lines: list[str], separator: str, cells: list[str]) -> bool:
    """TSV is often written with no quoting, so two stray quotes may look like one long cell."""
    return separator == "\t" and all(line.count("\t") == len(cells) - 1 for line in lines)


def _loose(line: str, separator: str) -> list[str]:
    """The cells of a line with faulty quoting. Only quotes that wrap a whole cell count."""
    mark = re.escape(separator)
    cells = re.findall(
        rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line.rstrip("\n") + separator
    )
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]

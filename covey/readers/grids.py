"""Cells as people lay them out, turned into rows by column name."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from covey.readers.file import File
from covey.records import USUAL_NAMES, plain_name

Cells = tuple[int, Sequence[Any]]  # a line's number and its cells
Row = tuple[int | None, dict[str, Any]]  # the same, by column name

TOP_ROWS = 50  # among which the header is looked for
CAPTION_ROWS = 8


class Table(NamedTuple):
    rows: Iterator[Row]
    sheet: str = ""


def rows_of(grid: Iterable[Cells], file: File) -> Iterator[Row]:
    """The rows under the header. Empty rows and repeats of the header are skipped."""
    grid = filled(grid)
    top = list(itertools.islice(grid, TOP_ROWS))
    if not top:
        return
    start = find_header([cells for _, cells in top], known_names(file))
    for line, _ in top[:start]:
        file.report("Taken for a caption above the table.", line, harmless=True)
    header = top[start][1]
    names = _column_names(header)
    unnamed = [name for name, cell in zip(names, header, strict=True) if cell == ""]
    for line, cells in itertools.chain(top[start + 1 :], grid):
        if any(cells[len(names) :]):
            file.report(
                f"It has {width_of(cells)} cells, but the header has {len(names)}. "
                "Put quotes around a cell that holds the separator.",
                line,
            )
        elif cells != header:
            row = dict(zip(names, cells, strict=False))
            for name in unnamed:
                if row.get(name) == "":
                    del row[name]
            yield line, row


def filled(grid: Iterable[Cells]) -> Iterator[Cells]:
    """The rows that hold something, without the spaces around their cells."""
    for line, cells in grid:
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
        if cells.count("") < len(cells):
            yield line, cells


def known_names(file: File) -> set[str]:
    """The column names that give a header away."""
    return set(map(plain_name, itertools.chain(*USUAL_NAMES.values(), file.fields.values())))


def find_header(top: Sequence[Sequence[Any]], known: set[str]) -> int:
    """The position of the first row that has a known name or is as wide as the table."""
    widths = [width_of(cells) for cells in top]
    counts = Counter(width for width in widths if width > 1)  # a caption is one cell wide
    usual = max(counts, key=lambda width: (counts[width], width), default=1)
    hits = [len(known.intersection(map(plain_name, cells))) for cells in top]
    likely = (
        position
        for position, width in enumerate(widths)
        if (hits[position] and width >= min(2, usual)) or width >= usual > 1
    )
    first = next(likely, 0)
    if hits[first] > 1 or (hits[first] and widths[first] > 2):
        return first
    # It may yet be a caption of two cells, like "Exported | 5 May", with a plainer header below.
    return next((n for n in range(first, len(top))[:CAPTION_ROWS] if hits[n] > 1), first)


def width_of(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that holds something."""
    return max(n for n, cell in enumerate(cells, 1) if cell != "")


def _column_names(header: Sequence[Any]) -> list[str]:
    """A distinct name for each column, so that none hides another."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(str(cell).split()) or f"column {number}"
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return list(names)

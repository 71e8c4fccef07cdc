"""Excel and OpenDocument workbooks. Each visible sheet is a table."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from covey.errors import InputError, LimitError
from covey.readers.file import File, parsing
from covey.readers.grids import Cells, Table, known_names, rows_of
from covey.readers.problems import ENCRYPTED
from covey.readers.unpacking import check_office
from covey.records import plain_name

KIND = "a workbook"
NOTE_ROWS = 10


def tables(file: File) -> Iterator[Table]:
    grids = dict(_sheets(file))
    has_table = any(
        len(cells) - cells.count("") > 1 for grid in grids.values() for _, cells in grid
    )
    for name, grid in grids.items():
        if has_table and _is_note(grid, file):
            file.report(f'The sheet "{name}" is taken for a note and left out.', harmless=True)
        else:
            yield Table(rows_of(grid, file), name)


def _sheets(file: File) -> Iterator[tuple[str, list[Cells]]]:
    workbook = _open(file.data())
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            file.report(f'The hidden sheet "{sheet.name}" is left out.', harmless=True)
            continue
        with parsing(KIND):
            yield sheet.name, _grid(workbook, sheet.name)


def _grid(workbook: CalamineWorkbook, name: str) -> list[Cells]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        if "Cell limit" not in str(error):
            raise
        raise LimitError(
            f'The sheet "{name}" spans too many cells. Delete any stray ones far from its table.'
        ) from error
    rows = enumerate(sheet.iter_rows() if sheet.height else (), 1)
    return [(line, [*map(_value, row)]) for line, row in rows if row.count("") < len(row)]


def _is_note(grid: list[Cells], file: File) -> bool:
    """Whether a sheet is only a few lines about the others, such as when they were exported."""
    if not 0 < len(grid) <= NOTE_ROWS:
        return False
    cells = [cell for _, row in grid for cell in row if cell != ""]
    return len(cells) == len(grid) and known_names(file).isdisjoint(map(plain_name, cells))


def _open(data: bytes) -> CalamineWorkbook:
    with parsing(KIND):
        check_office(data)
        try:
            return CalamineWorkbook.from_filelike(io.BytesIO(data))
        except PasswordError as error:
            raise InputError(ENCRYPTED) from error


def _value(cell: Any) -> Any:
    """A cell as JSON can hold it. Excel stores every number as a float."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell

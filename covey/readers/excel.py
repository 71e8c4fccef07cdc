"""Excel and OpenDocument workbooks. Each visible sheet is a table."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from covey.errors import InputError
from covey.readers.file import File, parsing
from covey.readers.grids import Table, rows_of
from covey.readers.problems import ENCRYPTED
from covey.readers.unpacking import check_office

KIND = "a workbook"


def tables(file: File) -> Iterator[Table]:
    workbook = _open(file.data())
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            file.report(f'The hidden sheet "{sheet.name}" is left out.', harmless=True)
            continue
        with parsing(KIND):
            cells = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        grid = enumerate(([*map(_value, row)] for row in cells), 1)
        yield Table(rows_of(grid, file), sheet.name)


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

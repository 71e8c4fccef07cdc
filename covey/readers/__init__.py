"""Files, folders and standard input, read as Documents. One module a format."""

from typing import TYPE_CHECKING

from covey._lazy import exports

if TYPE_CHECKING:
    from covey.errors import UnreadableError
    from covey.readers.folders import walk
    from covey.readers.problems import Problem
    from covey.readers.sources import read, read_file
    from covey.readers.tables import read_rows

__all__ = ["Problem", "UnreadableError", "read", "read_file", "read_rows", "walk"]

__getattr__, __dir__ = exports(
    globals(),
    {
        "covey.errors": ["UnreadableError"],
        "covey.readers.folders": ["walk"],
        "covey.readers.problems": ["Problem"],
        "covey.readers.sources": ["read", "read_file"],
        "covey.readers.tables": ["read_rows"],
    },
)

"""What the file system says about the files and folders that an index was made from."""

import json
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from covey.errors import UnreadableError
from covey.readers.file import expanded
from covey.readers.folders import existing
from covey.records import Fields

Source = str | os.PathLike[str]

NO_FILE = "(from Python or a pipe)"  # how the source None is shown


def resolved(source: Source) -> str:
    return os.path.realpath(expanded(os.fspath(source)))  # Path's own method can raise


def check(sources: Iterable[Source], known: Iterable[str]) -> None:
    """Refuse a mistyped path. One that holds known files may be missing for the moment."""
    for source in filterfalse(is_stream, sources):
        try:
            existing(os.fspath(source))
        except UnreadableError:
            if not source or not files_under({resolved(source)}, known):
                raise


def is_stream(source: Source) -> bool:
    """Standard input or a pipe, which has nothing to be compared with next time."""
    try:
        return source == "-" or Path(source).is_fifo()
    except OSError:
        return False


def signature(file: str, fields: Fields | None) -> str:
    """Changes whenever reading the file could give other documents."""
    try:
        status = Path(file).stat()
    except OSError:
        return ""  # reading it will name the cause
    # Copying and unpacking can keep the size and mtime of a changed file, but not its ctime.
    state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, dict(fields or {})]
    return json.dumps(state, sort_keys=True)


def is_gone(path: str) -> bool:
    """Whether there is surely no such file, which a folder that cannot be entered does not show."""
    try:
        return not stat.S_ISREG(os.lstat(path).st_mode)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)


def files_under(roots: Collection[str], files: Iterable[str]) -> set[str]:
    return {file for file in files if any(place in roots for place in places(file))}


def places(path: str) -> Iterator[str]:
    """A path and the folders that it is in, nearest first."""
    yield path
    while path != (path := os.path.dirname(path)):  # noqa: PTH120 - many times as fast
        yield path

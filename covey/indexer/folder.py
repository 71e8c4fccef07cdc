"""An index's folder: whose it is, which format it has, and who is writing to it."""

import json
import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from covey.errors import StoreError
from covey.indexer import terms
from covey.indexer._whoosh import FileLock
from covey.indexer.store import Settings
from covey.readers.folders import INDEX_MARKER

FORMAT = 1
LOCK = "covey.lock"
WAIT_SECONDS = 10.0

_DRAFT = "covey.json.new"
_HOLDER = "covey.writer"
_FIRST_TABLE = "_MAIN_0.toc*"
# All that a folder can hold if making an index in it was cut short. The lock comes first.
_UNFINISHED = (LOCK, _HOLDER, _DRAFT, _FIRST_TABLE)


def read_settings(folder: Path) -> Settings | None:
    """The index's settings, or None if one can be made here."""
    try:
        names = os.listdir(folder)  # noqa: PTH208
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(f"{folder} cannot be an index folder: {error.strerror}.") from error
    if INDEX_MARKER in names:
        return _parsed(folder)
    if names and LOCK not in names:
        raise StoreError(f"{folder} is not a covey index, and not empty. Name another folder.")
    if not all(any(fnmatch(name, pattern) for pattern in _UNFINISHED) for name in names):
        raise damaged(folder, f"{INDEX_MARKER} is missing")
    return None


def clear_unfinished(folder: Path) -> None:
    for table in folder.glob(_FIRST_TABLE):
        table.unlink()


def write_settings(folder: Path, settings: Settings) -> None:
    marker = {"format": FORMAT, "analyser": terms.VERSION, **settings._asdict()}
    with (folder / _DRAFT).open("w", encoding="utf-8") as file:
        print(json.dumps(marker, indent=2), file=file, flush=True)
        os.fsync(file.fileno())
    (folder / _DRAFT).replace(folder / INDEX_MARKER)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the only writer. The system frees the lock of a process that dies."""
    lock, deadline = FileLock(str(folder / LOCK)), time.monotonic() + WAIT_SECONDS
    while not lock.acquire():
        if time.monotonic() > deadline:
            holder = (folder / _HOLDER).read_text(encoding="utf-8", errors="replace")
            raise StoreError(f"{folder} is being written by {holder}. Try again when it is done.")
        time.sleep(0.05)
    try:
        holder = f"process {os.getpid()} on {platform.node()}, since {time.strftime('%X')}"
        (folder / _HOLDER).write_text(holder, encoding="utf-8")
        yield
    finally:
        lock.release()


def damaged(folder: Path, cause: object) -> StoreError:
    return StoreError(
        f"The index {folder} is damaged ({cause}). "
        "Restore it from a backup, or index its sources into a new folder."
    )


def _parsed(folder: Path) -> Settings:
    try:
        marker = json.loads((folder / INDEX_MARKER).read_bytes())
        if marker["format"] > FORMAT or marker["analyser"] > terms.VERSION:
            raise StoreError(
                f"The index {folder} was written by a newer covey (format {marker['format']}). "
                "Upgrade covey."
            )
        if marker["analyser"] < terms.VERSION:
            raise StoreError(
                f"The index {folder} was made by an older covey, which split words differently. "
                "Index its sources into a new folder."
            )
        return Settings(str(marker["language"]), str(marker["encoder"]))
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(folder, f"{INDEX_MARKER} cannot be read") from error

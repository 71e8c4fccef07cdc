"""Whoosh's table of contents, which lists the segments, their deleted documents and the stamps.

Renaming a new table into place is the commit. So a crash loses only the change in hand, and
readers need no lock.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from covey.indexer import _whoosh as whoosh
from covey.indexer import segment
from covey.indexer.segment import INDEX_NAME, Record
from covey.indexer.store import Stamp


@dataclass(frozen=True, slots=True)
class Contents:
    generation: int
    records: list[Record]
    stamps: dict[str, Stamp]


def version(folder: Path) -> tuple[int, ...]:
    """The latest generation, and what tells it from that of an index since made anew."""
    generation = max(0, whoosh.TOC._latest_generation(storage(folder), INDEX_NAME))
    status = (folder / whoosh.TOC._filename(INDEX_NAME, generation)).stat()
    return generation, status.st_ino, status.st_mtime_ns


def read(folder: Path, generation: int | None = None) -> Contents:
    table = whoosh.TOC.read(storage(folder), INDEX_NAME, generation)
    stamps = {file: Stamp(*stamp) for file, stamp in table.schema.stamps.items()}
    return Contents(table.generation, table.segments, stamps)


def write(folder: Path, contents: Contents) -> None:
    schema = segment.schema()
    # Whoosh pickles the schema into the table, so the stamps are committed with their documents.
    schema.stamps = {file: tuple(stamp) for file, stamp in contents.stamps.items()}
    _sync(folder)
    whoosh.TOC(schema, contents.records, contents.generation).write(storage(folder), INDEX_NAME)
    _sync(folder)


def sweep(folder: Path) -> None:
    """Delete what the latest commit does not need: folded segments, and what a crash left."""
    contents = read(folder)
    whoosh.clean_files(storage(folder), INDEX_NAME, contents.generation, contents.records)
    for draft in folder.glob(f"_{INDEX_NAME}_*.toc.*"):
        draft.unlink()


def storage(folder: Path) -> Any:
    """Whoosh's view of a folder, but with files that are on the disk once they are closed."""

    def flush(file: Any) -> None:
        file.flush()
        os.fsync(file.fileno())

    files = whoosh.FileStorage(str(folder))
    files.create_file = lambda name: whoosh.StructFile((folder / name).open("wb"), name, flush)
    return files


def _sync(folder: Path) -> None:
    with suppress(OSError):  # not every system can open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

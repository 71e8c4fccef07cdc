"""What an engine must offer for covey to keep an index in it."""

from collections.abc import Collection, Mapping, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from covey.documents import Document, Key
from covey.errors import InputError
from covey.text.languages import SAMPLE_CHARS, detect


class Settings(NamedTuple):
    """What is fixed when an index is made."""

    language: str = "auto"
    encoder: str = "static"


class Stamp(NamedTuple):
    """What an index remembers of a file."""

    root: str  # the file or folder that the user named; empty if it came through `add`
    signature: str = ""  # of the file as last read in full; empty if it must be read again


class Entry(NamedTuple):
    """A document on its way into a store. Its fields hold only JSON's types."""

    document: Document
    digest: int  # 63 bits that change whenever its content does
    vector: NDArray[np.float32] | None = None


@dataclass(slots=True)
class Change:
    """One commit. No key is both added and removed."""

    added: dict[Key, Entry] = field(default_factory=dict)
    removed: set[Key] = field(default_factory=set)
    stamps: dict[str, Stamp | None] = field(default_factory=dict)  # None forgets the file


@dataclass(frozen=True, slots=True)
class Info:
    """What an index holds."""

    location: str
    documents: int
    sources: Mapping[str | None, int]  # documents by named file or folder; None: from Python
    language: str  # as set: auto or a code
    languages: Mapping[str, int]  # documents by language, commonest first
    encoder: str
    fields: tuple[str, ...]  # the names that `name:value` takes
    format: int  # 0 if covey did not make it


class Store(Protocol):
    def settings(self) -> Settings | None:
        """What the index was made with, or None if it has not been made yet."""

    def writing(self, settings: Settings) -> AbstractContextManager[None]:
        """Keep other writers out, and make the index with these settings if there is none."""

    def stamps(self) -> Mapping[str, Stamp]:
        """Every file that the index knows."""

    def digests(self, sources: Collection[str | None]) -> dict[Key, int]:
        """The documents of these files, each with its digest."""

    def keys(self, ids: Collection[str]) -> list[Key]:
        """The documents that have one of these ids, in any source."""

    def commit(self, change: Change) -> int:
        """Make a change, inside `writing`, and return how many documents it replaced.

        A store that cannot do so atomically must write the stamps that have no signature
        first, and the other stamps last.
        """

    def info(self) -> Info:
        """What the index holds."""

    def close(self) -> None:
        """Let go of files and connections. The next use opens them again."""


def language_of(document: Document, setting: str) -> str:
    """The language that a document is indexed in."""
    if setting != "auto":
        return setting
    return detect(f"{document.title}\n{document.text[:SAMPLE_CHARS]}")


def common_width(widths: Set[int]) -> int | None:
    """The one length of an index's vectors, if it has any."""
    if len(widths) > 1:
        raise InputError(f"The encoder's vectors must have one length, but have {sorted(widths)}.")
    return next(iter(widths), None)

"""Gzip and zip, within the limits on size."""

import gzip
import io
import zipfile
from collections.abc import Callable
from typing import Any

from covey import limits
from covey.errors import InputError
from covey.readers.problems import ENCRYPTED

HEAD_BYTES = 8 * 2**20  # what the encoding is judged by, so that a larger file can stream


def unpacked(raw: Any) -> io.BufferedReader:
    """A stream's content, gunzipped if need be, and buffered so that one peek gives its head."""

    def check_unpacked(total: int) -> None:
        limits.check(total, limits.UNPACKED_BYTES, "bytes once unpacked")
        _check_ratio(total, stored.tell())

    stored: io.BufferedReader = io.BufferedReader(_Metered(raw, check_stored), HEAD_BYTES)
    if not stored.peek().startswith(b"\x1f\x8b"):
        return stored
    return io.BufferedReader(_Metered(gzip.GzipFile(fileobj=stored), check_unpacked), HEAD_BYTES)


def check_stored(size: int) -> None:
    limits.check(size, limits.FILE_BYTES, "bytes in one file")


def check_whole(size: int) -> None:
    limits.check(size, limits.DOCUMENT_BYTES, "bytes to read in one piece")


def check_office(data: bytes) -> None:
    """Refuse an Office file that is locked or unzips to too much, before it is parsed."""
    if data.startswith(b"PK"):
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.check(size, limits.DOCUMENT_BYTES, "bytes once unzipped")
        _check_ratio(size, len(data))
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(ENCRYPTED)


def _check_ratio(size: int, packed: int) -> None:
    if size > limits.RATIO_FREE_BYTES:
        limits.check(size // packed, limits.UNPACKED_RATIO, "unpacked bytes for each packed byte")


class _Metered(io.RawIOBase):
    """A stream whose running total of bytes is checked, since a pipe or gzip has no known size."""

    def __init__(self, stream: Any, check: Callable[[int], None]) -> None:
        self._stream, self._check, self._total = stream, check, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._total

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._total += count
        self._check(self._total)
        return count

"""Posting lists in Whoosh's own format, written and read a whole list at a time.

Whoosh's codec spends several Python calls on each posting. Here a list is one of its blocks: a
tag, a length, a pickled header, and the pickled lists of gaps between documents, of counts, and of
values that hold the positions. The pickles use only opcodes of a fixed width, so numpy can write
and read them as arrays: "(" opens a list, "J" is a number, "B" is bytes, "l" or "t" closes.
"""

import io
import itertools
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.indexer._whoosh import WHOOSH3_HEADER_MAGIC, byte_to_length
from covey.indexer.inversion import Ints, Occurrences

Longs = NDArray[np.int64]

LENGTHS = np.array([byte_to_length(byte) for byte in range(256)])  # Whoosh keeps each in a byte
COMPRESSED_FROM = 8  # documents; a shorter list would hardly shrink

_NUMBER = np.dtype([("opcode", "S1"), ("value", "<i4")])
_WIDTH = _NUMBER.itemsize
_DATA = b"((%bl(%bl(%blt."
# Documents, the last one, highest count, compression, shortest and longest field.
_HEADER, _HEADER_SIZE = b"(%bt.", 6 * _WIDTH + 3
_PREFIX = struct.Struct("!4si")
# A value is "B", its length, its count, "(", each gap between positions, and "l.".
_HEAD, _TAIL = 10, 2
# Flags, count, documents, shortest and longest field, highest count, first and last document,
# and the list's offset and size.
_ENTRY = np.dtype("u1, >f4, >u4, u1, u1, >f4, >u4, >u4, >i8, >i4")


class Postings(NamedTuple):
    documents: Longs
    counts: Longs
    positions: Longs  # if asked for: those in the first document, then the second, and so on


def length_bytes(lengths: Ints) -> bytes:
    return LENGTHS.searchsorted(lengths).clip(max=255).astype(np.uint8).tobytes()


def write(field: Occurrences, file: io.BytesIO) -> Iterator[tuple[str, bytes]]:
    """Write a field's lists, and give each term with its entry for the term dictionary."""
    if not len(field.ranks):
        return iter(())
    starts = _changes(field.ranks, field.documents)  # of each posting, among the occurrences
    counts = np.diff(starts, append=len(field.ranks))
    ranks, documents = field.ranks[starts], field.documents[starts]
    firsts = _changes(ranks)  # of each list, among the postings
    sizes = np.diff(firsts, append=len(ranks))
    first, last = documents[firsts], documents[firsts + sizes - 1]
    total, most = np.add.reduceat(counts, firsts), np.maximum.reduceat(counts, firsts)
    lengths = np.frombuffer(length_bytes(field.lengths), np.uint8)[documents]
    span = np.minimum.reduceat(lengths, firsts), np.maximum.reduceat(lengths, firsts)

    headers = np.column_stack([sizes, last, most, sizes >= COMPRESSED_FROM, *span]).ravel()
    blocks = zip(
        _pieces(_numbers(headers), np.arange(len(firsts)) * 6 * _WIDTH),
        _data(_gaps(documents, firsts), counts, _gaps(field.positions, starts), firsts),
        strict=True,
    )
    offset = file.tell()
    written = np.array([file.write(_block(header, data)) for header, data in blocks])
    offsets = offset + written.cumsum() - written
    columns = [np.zeros_like(sizes), total, sizes, *span, most, first, last, offsets, written]
    entries = np.rec.fromarrays(columns, _ENTRY).view(f"V{_ENTRY.itemsize}").tolist()
    return zip(map(field.terms.__getitem__, ranks[firsts].tolist()), entries, strict=True)


def frequency(entry: bytes) -> int:
    """The number of documents in the list that a dictionary entry describes."""
    return int.from_bytes(entry[5:9])


def read(entry: bytes, file: memoryview, *, positions: bool) -> Postings:
    *_, offset, length = np.frombuffer(entry, _ENTRY).item()
    size = frequency(entry)
    counts_at, values_at = 4 + size * _WIDTH, 6 + 2 * size * _WIDTH
    data: bytes | memoryview = file[offset + _PREFIX.size + _HEADER_SIZE : offset + length]
    if size >= COMPRESSED_FROM:
        data = zlib.decompressobj().decompress(data, 0 if positions else values_at)
    gaps, counts = (
        np.frombuffer(data, _NUMBER, size, at)["value"].astype(np.int64) for at in (2, counts_at)
    )
    if not positions:
        return Postings(gaps.cumsum(), counts, np.empty(0, np.int64))
    values = np.frombuffer(data, np.uint8, offset=values_at)
    steps = _integers(values, "<i4")[_gap_offsets(counts)].astype(np.int64)
    sums, firsts = steps.cumsum(), counts.cumsum() - counts
    return Postings(gaps.cumsum(), counts, sums - np.repeat(sums[firsts] - steps[firsts], counts))


def _block(header: bytes, data: bytes) -> bytes:
    block = _HEADER % header + data
    return _PREFIX.pack(WHOOSH3_HEADER_MAGIC, -len(block)) + block  # negative: the list's last


def _data(gaps: Ints, counts: Longs, steps: Ints, firsts: Longs) -> Iterator[bytes]:
    """Each list's pickle, compressed if it is long."""
    values, starts = _values(steps, counts)
    for parts in zip(
        _pieces(_numbers(gaps), firsts * _WIDTH),
        _pieces(_numbers(counts), firsts * _WIDTH),
        _pieces(values, starts[firsts]),
        strict=True,
    ):
        data = _DATA % parts
        yield zlib.compress(data, 1) if len(parts[0]) >= COMPRESSED_FROM * _WIDTH else data


def _values(steps: Ints, counts: Longs) -> tuple[bytes, Longs]:
    """Every posting's value, end to end, and where each starts."""
    sizes = _HEAD + _WIDTH * counts + _TAIL
    ends = sizes.cumsum()
    starts, data = ends - sizes, np.full(ends[-1], ord("J"), np.uint8)
    data[starts], data[starts + _HEAD - 1], data[ends - 2], data[ends - 1] = b"B(l."
    _integers(data, "<i4")[starts + 1] = sizes - _WIDTH
    _integers(data, ">i4")[starts + _WIDTH] = counts
    _integers(data, "<i4")[_gap_offsets(counts)] = steps
    return data.tobytes(), starts


def _gap_offsets(counts: Longs) -> Longs:
    before = np.repeat(np.arange(len(counts)) * (_HEAD + _TAIL) + _HEAD + 1, counts)
    return before + np.arange(len(before)) * _WIDTH


def _numbers(values: Ints | Longs) -> bytes:
    numbers = np.empty(len(values), _NUMBER)
    numbers["opcode"], numbers["value"] = b"J", values
    return numbers.tobytes()


def _integers(data: NDArray[np.uint8], dtype: str) -> Ints:
    """A view in which item i is the four-byte integer that starts at byte i."""
    return np.ndarray(len(data) - 3, dtype, data, strides=(1,))


def _pieces(data: bytes, starts: Longs) -> Iterator[bytes]:
    return (data[a:b] for a, b in itertools.pairwise([*starts.tolist(), len(data)]))


def _changes(*columns: Ints) -> Longs:
    """The rows that differ from the one before."""
    return np.flatnonzero(np.any([np.diff(column, prepend=-1) != 0 for column in columns], axis=0))


def _gaps(numbers: Ints, starts: Longs) -> Ints:
    """Each number less the one before it, afresh at each start."""
    gaps = np.diff(numbers, prepend=np.int32(0))
    gaps[starts] = numbers[starts]
    return gaps

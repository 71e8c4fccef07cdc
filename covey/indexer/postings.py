"""Posting lists in Whoosh's own format, written and read a whole list at a time.

Whoosh's codec spends several Python calls on each posting. Here a list is one of its blocks:
a tag, a length, a pickled header, and the pickled (gaps between documents, counts, positions).
"""

import io
import itertools
import pickle
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.indexer._whoosh import WHOOSH3_HEADER_MAGIC, byte_to_length
from covey.indexer.inversion import Ints, Occurrences

LENGTHS = np.array([byte_to_length(byte) for byte in range(256)])  # Whoosh keeps each in a byte
PROTOCOL = 4
COMPRESSED_FROM = 8  # documents; a shorter list would hardly shrink

# Flags, count, documents, shortest and longest field, highest count, first and last document,
# and the list's offset and size.
_TERM_INFO = struct.Struct("!BfIBBfIIqi")
_BLOCK = struct.Struct("!4si")
# A posting's value is its count, then a pickled list of gaps: "(", "J" and each gap, "l.".
_HEAD, _GAP, _TAIL = 5, 5, 2


class Postings(NamedTuple):
    documents: NDArray[np.int64]
    counts: NDArray[np.int64]
    values: list[bytes]

    def positions(self) -> NDArray[np.int64]:
        """Those in the first document, then those in the second, and so on."""
        data = np.frombuffer(b"".join(self.values), np.uint8)
        gaps = _integers(data, "<i4")[_gap_offsets(self.counts)].astype(np.int64)
        sums, firsts = gaps.cumsum(), self.counts.cumsum() - self.counts
        return sums - np.repeat(sums[firsts] - gaps[firsts], self.counts)


def length_bytes(lengths: Ints) -> bytes:
    return LENGTHS.searchsorted(lengths).clip(max=255).astype(np.uint8).tobytes()


def write(field: Occurrences, file: io.BytesIO) -> Iterator[tuple[str, bytes]]:
    """Write a field's lists, and yield each term with its entry for the term dictionary."""
    if not len(field.ranks):
        return
    starts = _changes(field.ranks, field.documents)  # of each posting, among the occurrences
    counts = np.diff(starts, append=len(field.ranks))
    ranks, documents = field.ranks[starts], field.documents[starts]
    firsts = _changes(ranks)  # of each list, among the postings
    ends = np.append(firsts[1:], len(ranks))
    values, bounds = _values(_gaps(field.positions, starts), counts)
    gaps = _gaps(documents, firsts)
    lengths = np.frombuffer(length_bytes(field.lengths), np.uint8)[documents]
    columns = (
        *(ranks[firsts], firsts, ends, documents[firsts], documents[ends - 1]),
        *(np.add.reduceat(counts, firsts), np.maximum.reduceat(counts, firsts)),
        *(np.minimum.reduceat(lengths, firsts), np.maximum.reduceat(lengths, firsts)),
    )
    for rank, start, end, first, last, total, most, shortest, longest in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        cuts = bounds[start : end + 1].tolist()
        own = [values[a:b] for a, b in itertools.pairwise(cuts)]
        data = pickle.dumps((gaps[start:end].tolist(), counts[start:end].tolist(), own), PROTOCOL)
        level = int(len(own) >= COMPRESSED_FROM)
        block = pickle.dumps((len(own), last, most, level, shortest, longest), PROTOCOL)
        block += zlib.compress(data, level) if level else data
        offset = file.tell()
        size = file.write(_BLOCK.pack(WHOOSH3_HEADER_MAGIC, -len(block)) + block)  # -: the last
        info = (0, total, len(own), shortest, longest, most, first, last, offset, size)
        yield field.terms[rank], _TERM_INFO.pack(*info)


def frequency(entry: bytes) -> int:
    """The number of documents in the list that a dictionary entry describes."""
    return int(_TERM_INFO.unpack(entry)[2])


def read(entry: bytes, file: memoryview) -> Postings:
    *_, offset, size = _TERM_INFO.unpack(entry)
    block = io.BytesIO(file[offset + _BLOCK.size : offset + size])
    compressed = pickle.load(block)[3]
    data = block.read()
    gaps, counts, values = pickle.loads(zlib.decompress(data) if compressed else data)
    return Postings(np.array(gaps, np.int64).cumsum(), np.array(counts, np.int64), values)


def _changes(*columns: Ints) -> NDArray[np.intp]:
    """The rows that differ from the one before."""
    return np.flatnonzero(np.any([np.diff(column, prepend=-1) != 0 for column in columns], axis=0))


def _gaps(numbers: Ints, starts: NDArray[np.intp]) -> Ints:
    """Each number less the one before it, afresh at each start."""
    gaps = np.diff(numbers, prepend=np.int32(0))
    gaps[starts] = numbers[starts]
    return gaps


def _values(gaps: Ints, counts: NDArray[np.intp]) -> tuple[bytes, NDArray[np.intp]]:
    """Every posting's value, end to end, and the bounds between them."""
    bounds = np.append(0, np.cumsum(_HEAD + _GAP * counts + _TAIL))
    data = np.full(bounds[-1], ord("J"), np.uint8)
    _integers(data, ">i4")[bounds[:-1]] = counts
    data[bounds[:-1] + _HEAD - 1] = ord("(")
    _integers(data, "<i4")[_gap_offsets(counts)] = gaps
    data[bounds[1:] - 2], data[bounds[1:] - 1] = b"l."
    return data.tobytes(), bounds


def _gap_offsets(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    before = np.repeat(np.arange(len(counts)) * (_HEAD + _TAIL) + _HEAD + 1, counts)
    return before + np.arange(len(before)) * _GAP


def _integers(data: NDArray[np.uint8], dtype: str) -> Ints:
    """A view in which item i is the four-byte integer that starts at byte i."""
    return np.ndarray(len(data) - 3, dtype, data, strides=(1,))

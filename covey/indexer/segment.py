"""A Whoosh segment: one file that holds a batch of documents and never changes."""

import functools
import io
import json
import mmap
import secrets
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.documents import Document, Key
from covey.indexer import _whoosh as whoosh
from covey.indexer import postings
from covey.indexer.inversion import Occurrences, invert
from covey.indexer.store import Entry
from covey.indexer.writer import weight

Record = Any  # Whoosh's description of a segment, as the table of contents lists it
Batch = list[tuple[Entry, str]]  # each with its language

INDEX_NAME = "MAIN"  # Whoosh's default
FIELDS = ("content", "fields", "title")  # a term's key starts with its field's number here

_PREFIXES = {name: struct.pack("!H", number) for number, name in enumerate(FIELDS)}
_STORED = ("id", "title", "text", "url", "fields", "source")
# What covey adds to Whoosh's files, one row a document.
_ROW = np.dtype([("digest", "<i8"), ("weight", "<i8"), ("language", "S8")])


def schema() -> Any:
    kinds = dict.fromkeys(_STORED, whoosh.STORED)
    return whoosh.Schema(**kinds | {name: whoosh.TEXT(stored=name in _STORED) for name in FIELDS})


def write(storage: Any, batch: Batch) -> Record:
    entries, languages = zip(*batch, strict=True)
    documents = [entry.document for entry in entries]
    inverted = invert(documents, languages)
    rows = [(entry.digest, weight(entry.document), language) for entry, language in batch]
    files = {
        **_term_files(inverted.fields),
        **{f"._{n}_len.col": postings.length_bytes(f.lengths) for n, f in inverted.fields.items()},
        "._stored.col": _stored_file(documents),
        ".rows": np.array(rows, _ROW).tobytes(),
        ".vectors": np.array([e.vector for e in entries if e.vector is not None], "<f4").tobytes(),
        ".keys": json.dumps([document.key for document in documents]).encode(),
        ".names": json.dumps(inverted.names).encode(),
        ".words": json.dumps(inverted.words).encode(),
    }
    # Whoosh would draw the name from the host's random generator, which may be seeded.
    record = whoosh.W3Segment(whoosh.W3Codec(), INDEX_NAME, len(entries), secrets.token_hex(8))
    record.compound = True
    record._fieldlengths = {name: int(f.lengths.sum()) for name, f in inverted.fields.items()}
    memory = whoosh.RamStorage()
    memory.files = {record.make_filename(name): data for name, data in files.items()}
    whoosh.CompoundStorage.assemble(record.create_file(storage, ".seg"), memory, memory.list())
    record.checksum = _checksum(_path(storage.folder, record))
    return record


class Segment:
    """Reads a segment through a memory map, from any number of threads."""

    def __init__(self, folder: Path, record: Record) -> None:
        path = _path(folder, record)
        if _checksum(path) != record.checksum:
            raise ValueError(f"{path.name} is not as it was written")
        self.size: int = record.doc_count_all()
        with path.open("rb") as file:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            compound = whoosh.CompoundStorage(whoosh.StructFile(file), use_mmap=False)
        prefix = record.segment_id()
        self._ranges = {name.removeprefix(prefix): compound.range(name) for name in compound.list()}
        self._terms = whoosh.OrderedHashReader(*self._opened(".trm"))
        stored, length = self._opened("._stored.col")
        self._stored = whoosh.STORED_COLUMN.reader(stored, 0, length, self.size)
        self._postings = self._view(".pst")
        self.rows = np.frombuffer(self._view(".rows"), _ROW)
        self.vectors = np.frombuffer(self._view(".vectors"), "<f4").reshape(self.size, -1)
        self.names: list[str] = self._json(".names")

    @functools.cached_property
    def numbers(self) -> dict[Key, int]:
        """Each document's place in the segment."""
        return {(source, id_): n for n, (source, id_) in enumerate(self._json(".keys"))}

    def words(self) -> dict[str, int]:
        return dict(self._json(".words"))

    def lengths(self, field: str) -> NDArray[np.int64]:
        return postings.LENGTHS[np.frombuffer(self._view(f"._{field}_len.col"), np.uint8)]

    def entry(self, number: int) -> Entry:
        vector = self.vectors[number].copy() if self.vectors.size else None
        return Entry(Document(**self._stored[number]), int(self.rows["digest"][number]), vector)

    def frequency(self, field: str, term: str) -> int:
        entry = self._terms.get(_key(field, term))
        return postings.frequency(entry) if entry else 0

    def postings(self, field: str, term: str, *, positions: bool) -> postings.Postings | None:
        entry = self._terms.get(_key(field, term))
        return postings.read(entry, self._postings, positions=positions) if entry else None

    def _view(self, name: str) -> memoryview:
        offset, length = self._ranges[name]
        return memoryview(self._map)[offset : offset + length]

    def _json(self, name: str) -> Any:
        return json.loads(bytes(self._view(name)))

    def _opened(self, name: str) -> tuple[Any, int]:
        view = self._view(name)
        file = whoosh.StructFile(whoosh.SubFile(self._map, *self._ranges[name]))
        # Once open, Whoosh reads only through `get`, whose own version moves a shared cursor.
        file.get = lambda position, length: bytes(view[position : position + length])
        return file, len(view)


def _term_files(fields: dict[str, Occurrences]) -> dict[str, bytes]:
    memory, lists = whoosh.RamStorage(), io.BytesIO()
    dictionary = whoosh.OrderedHashWriter(memory.create_file(".trm"))
    dictionary.extras["fieldmap"] = {name: number for number, name in enumerate(FIELDS)}
    for name in FIELDS:
        for term, entry in postings.write(fields[name], lists):
            dictionary.add(_key(name, term), entry)
    dictionary.close()
    return {**memory.files, ".pst": lists.getvalue()}


def _stored_file(documents: list[Document]) -> bytes:
    file = io.BytesIO()
    column = whoosh.STORED_COLUMN.writer(whoosh.StructFile(file))
    for number, document in enumerate(documents):
        column.add(number, {name: getattr(document, name) for name in _STORED})
    column.finish(len(documents))
    return file.getvalue()


def _key(field: str, term: str) -> bytes:
    return _PREFIXES[field] + term.encode(errors="surrogatepass")


def _path(folder: str | Path, record: Record) -> Path:
    return Path(folder, record.make_filename(".seg"))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum

"""Writing to a store in batches, so that memory is bounded and little work can be lost."""

import hashlib
import json
import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from covey import limits
from covey.documents import Document, Key
from covey.encoders.models import Encoder, as_one_text, embed
from covey.indexer.store import Change, Entry, Stamp, Store
from covey.readers.problems import Problem
from covey.records import as_text

BATCH_CHARS = 12_000_000  # a few seconds' work, and a few hundred megabytes while inverted
BATCH_SECONDS = 30  # for files that are slow to parse
DOCUMENT_CHARS = 400  # what even an empty document costs, in characters of text
EMBEDDED_AT_ONCE = 256  # a model is slow, so commit its work every few seconds


@dataclass(slots=True)
class Summary:
    """What a write did. The counts are of documents, but for the two that say files."""

    added: int = 0
    replaced: int = 0  # by a new version, or by a later document with the same id
    unchanged: int = 0  # in the files that were read
    removed: int = 0
    files_read: int = 0
    files_unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        """Whether no document was left out."""
        return all(problem.harmless for problem in self.problems)


class Writer:
    """Gathers changes and commits them whenever there are enough, and on leaving `with`."""

    def __init__(self, store: Store, model: str | Encoder | None = None) -> None:
        self.store = store
        self.replaced = 0
        self._model = model
        self._begin()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.commit()  # after an error too: what was read before it is good

    def add(self, entry: Entry) -> None:
        self.replaced += entry.document.key in self._change.added
        self._change.added[entry.document.key] = entry
        self._chars += weight(entry.document)
        if (
            self._chars >= BATCH_CHARS
            or time.monotonic() >= self._due
            or (self._model is not None and len(self._change.added) >= EMBEDDED_AT_ONCE)
        ):
            self.commit()

    def remove(self, keys: Iterable[Key]) -> None:
        self._change.removed.update(keys)

    def stamp(self, file: str, stamp: Stamp | None) -> None:
        self._change.stamps[file] = stamp

    def commit(self) -> None:
        change = self._change
        self._begin()  # first, so that a change that fails is not tried again on the way out
        if self._model is not None:
            entries = list(change.added.values())
            texts = [as_one_text(each.document.title, each.document.text) for each in entries]
            vectors = embed(texts, self._model)
            for entry, vector in zip(entries, vectors, strict=True):
                change.added[entry.document.key] = entry._replace(vector=vector)
        if change.added or change.removed or change.stamps:
            self.replaced += self.store.commit(change)

    def _begin(self) -> None:
        self._change = Change()
        self._chars = 0
        self._due = time.monotonic() + BATCH_SECONDS


def as_entry(document: Document) -> Entry:
    """A document in the types that every store can hold, with its digest."""
    roles = ("id", "title", "text", "url")
    texts = {role: _as_json(as_text(getattr(document, role))) for role in roles}
    fields, source = _as_json(document.fields or {}), _as_json(document.source)
    content = "\0".join([*texts.values(), json.dumps(fields)]).encode(errors="surrogatepass")
    digest = int.from_bytes(hashlib.blake2b(content, digest_size=8).digest()) >> 1
    return Entry(replace(document, **texts, fields=fields, source=source), digest)


def weight(document: Document) -> int:
    """Roughly what a document costs to index, in characters."""
    return DOCUMENT_CHARS + len(document.title) + len(document.text) + len(str(document.fields))


def _as_json(value: Any, depth: int = 0) -> Any:
    limits.check(depth, limits.JSON_DEPTH, "levels of nesting in a document's fields")
    if hasattr(value, "tolist"):  # numpy's arrays and scalars
        value = value.tolist()
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): _as_json(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_json(each, depth + 1) for each in value]
    return as_text(value) if isinstance(value, bytes) else str(value)

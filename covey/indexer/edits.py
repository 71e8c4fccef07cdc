"""Adding a caller's own documents to a store, and taking documents out."""

import dataclasses
import itertools
import os
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from covey.documents import Document, Key
from covey.errors import InputError
from covey.indexer.store import Stamp
from covey.indexer.update import Source, Summary, files_under, resolved
from covey.indexer.writer import Writer, as_entry
from covey.records import Fields, as_document, as_list, as_text, as_texts

TEXTLESS = 1_000  # records in a row, after which the text's field is surely misnamed


def prepared(items: Iterable[Any], fields: Fields | None) -> Iterator[Document]:
    """The caller's items as Documents with ids. A wrong kind of item is refused at once."""
    streamed = isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping)
    rest = iter(items if streamed and not hasattr(items, "columns") else as_list(items))
    first = []
    for item in itertools.islice(rest, TEXTLESS):
        first.append(item)
        with suppress(InputError):
            as_texts([item], None if isinstance(item, Document) else fields)
            break
    else:
        as_texts(first, fields)  # raises, with the keys that they have
    return (_with_id(as_document(item, fields)) for item in itertools.chain(first, rest))


def add(writer: Writer, documents: Iterable[Document]) -> Summary:
    stamps, count = writer.store.stamps(), 0
    for document in documents:
        if document.source is not None:
            _unsign(writer, stamps, document.source)
        writer.add(as_entry(document))
        count += 1
    writer.commit()
    return Summary(added=count - writer.replaced, replaced=writer.replaced)


def flat_ids(ids: Iterable[object]) -> list[str]:
    """Ids as they are stored, whether they were given one by one or in a list."""
    flat: list[str] = []
    for each in ids:
        many = isinstance(each, Iterable) and not isinstance(each, str | bytes)
        flat += map(as_text, each) if many else [as_text(each)]  # type: ignore[call-overload]
    return flat


def remove(writer: Writer, ids: Collection[str], source: Source | None) -> int:
    """Take out these ids, or with none a whole source, and return the number of documents."""
    stamps = writer.store.stamps()
    files = set() if source is None else set(files_under(resolved(source), stamps))
    if source is not None and not files:
        raise InputError(f"The index has no source {os.fspath(source)}. `covey info` lists them.")
    if ids:
        keys = writer.store.keys(ids)
        keys = _unambiguous(keys) if source is None else [k for k in keys if k[0] in files]
        for file in {file for file, _ in keys if file is not None}:
            _unsign(writer, stamps, file)
    else:
        keys = list(writer.store.digests(files))
        for file in files:
            writer.stamp(file, None)
    writer.remove(keys)
    return len(keys)


def _with_id(document: Document) -> Document:
    return document if as_text(document.id) else dataclasses.replace(document, id=uuid.uuid4().hex)


def _unsign(writer: Writer, stamps: Mapping[str, Stamp], file: str) -> None:
    """The index no longer mirrors this file, so the next update must read it."""
    writer.stamp(file, Stamp(stamps[file].root if file in stamps else ""))


def _unambiguous(keys: list[Key]) -> list[Key]:
    holders = defaultdict(list)
    for source, id_ in keys:
        holders[id_].append(source or "(added from Python)")
    for id_, sources in holders.items():
        if len(sources) > 1:
            raise InputError(
                f"The id {id_!r} is in several sources: {', '.join(sorted(sources))}. "
                "Name the source too."
            )
    return keys

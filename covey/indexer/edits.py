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
from covey.indexer.sources import NO_FILE, Source, files_under, resolved
from covey.indexer.store import Stamp
from covey.indexer.writer import Summary, Writer, as_entry
from covey.records import Fields, as_document, as_list, as_text, as_texts

TEXTLESS = 1_000  # records in a row, after which the text's field is surely misnamed


def prepared(items: Iterable[Any], fields: Fields | None) -> Iterator[Document]:
    """The caller's items as Documents with ids. A wrong kind of item is refused at once."""
    streamed = isinstance(items, Iterable) and not isinstance(items, str | bytes | Mapping)
    rest = iter(items if streamed and not hasattr(items, "columns") else as_list(items))
    first = _up_to_a_text(rest, fields)
    return (_with_id(as_document(item, fields)) for item in itertools.chain(first, rest))


def add(writer: Writer, documents: Iterable[Document]) -> Summary:
    stamps, count = writer.store.stamps(), 0
    for entry in map(as_entry, documents):
        if entry.document.source is not None:
            _unsign(writer, stamps, entry.document.source)
        writer.add(entry)
        count += 1
    writer.commit()
    return Summary(added=count - writer.replaced, replaced=writer.replaced)


def as_ids(given: Iterable[object]) -> list[str]:
    """Ids as they are stored, whether they were given one by one or in a list."""
    ids = []
    for each in given:
        if isinstance(each, Iterable) and not isinstance(each, str | bytes):
            ids += as_ids(each)
        else:
            ids.append(as_text(each))
    return ids


def remove_source(writer: Writer, source: Source) -> int:
    files = _files(source, writer.store.stamps())
    keys = writer.store.digests(files).keys()
    for file in files:
        writer.stamp(file, None)
    writer.remove(keys)
    return len(keys)


def remove_ids(writer: Writer, ids: Collection[str], source: Source | None) -> int:
    """`source` says where they are: "" for documents that came from no file."""
    stamps, keys = writer.store.stamps(), writer.store.keys(ids)
    if source is None:
        _require_unambiguous(keys)
    else:
        files = _files(source, stamps) if source else {None}
        keys = [key for key in keys if key[0] in files]
    for file in {file for file, _ in keys if file is not None}:
        _unsign(writer, stamps, file)
    writer.remove(keys)
    return len(keys)


def _up_to_a_text(items: Iterator[Any], fields: Fields | None) -> list[Any]:
    """The items as far as the first that has a text. If none has, an error lists their keys."""
    taken = []
    for item in itertools.islice(items, TEXTLESS):
        taken.append(item)
        with suppress(InputError):  # a later one may have the field
            as_texts([item], None if isinstance(item, Document) else fields)
            return taken
    as_texts(taken, fields)
    return taken


def _files(source: Source, stamps: Mapping[str, Stamp]) -> set[str]:
    # A caller's own Documents may name any source, not only a path.
    files = files_under({resolved(source), os.fspath(source)}, stamps) if source else None
    if not files:
        raise InputError(f"The index has no source {os.fspath(source)!r}. `covey info` lists them.")
    return files


def _with_id(document: Document) -> Document:
    return document if as_text(document.id) else dataclasses.replace(document, id=uuid.uuid4().hex)


def _unsign(writer: Writer, stamps: Mapping[str, Stamp], file: str) -> None:
    """The index no longer mirrors this file, so the next update must read it."""
    writer.stamp(file, Stamp(stamps[file].root if file in stamps else ""))


def _require_unambiguous(keys: list[Key]) -> None:
    holders = defaultdict(list)
    for source, id_ in keys:
        holders[id_].append(source or NO_FILE)
    for id_, sources in holders.items():
        if len(sources) > 1:
            raise InputError(
                f"The id {id_!r} is in several sources: {', '.join(sorted(sources))}. "
                'Name the source too, or "" for none.'
            )

"""The embedded store: a Whoosh index in a folder.

A commit writes at most one new segment, then a new table of contents that lists the segments and
their deleted documents. Renaming that table into place is the commit, so a crash loses only the
change in hand, and readers need no lock.
"""

import os
import threading
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from covey.documents import Key
from covey.errors import InputError, StoreError
from covey.indexer import _whoosh as whoosh
from covey.indexer import folder, segment
from covey.indexer.segment import INDEX_NAME, Segment
from covey.indexer.snapshot import Snapshot
from covey.indexer.store import Change, Entry, Info, Settings, Stamp
from covey.indexer.writer import BATCH_CHARS, weight
from covey.text.languages import SAMPLE_CHARS, detect

ATTEMPTS = 10  # to open a commit before a writer's next one removes its files


class WhooshStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._storage = whoosh.FileStorage(str(path))
        self._storage.create_file = self._create_file
        self._opening = threading.Lock()
        self.close()

    def close(self) -> None:
        # A search in another thread may still use the maps, which close when it drops them.
        with self._opening:
            self._snapshot, self._version = Snapshot(), tuple[int, ...]()
            self._segments: dict[str, Segment] = {}

    def settings(self) -> Settings | None:
        return folder.read_settings(self.path)

    def snapshot(self) -> Snapshot:
        """The latest commit."""
        with self._opening:
            if self.settings() is None:
                return Snapshot()
            for _ in range(ATTEMPTS):
                try:
                    return self._latest()
                except FileNotFoundError as error:
                    cause = f"{Path(error.filename).name} is missing"
                except PermissionError as error:
                    raise StoreError(f"Cannot read {error.filename}: {error.strerror}.") from error
                except Exception as error:  # unpickling bad bytes can raise nearly anything
                    raise folder.damaged(self.path, f"{error}"[:80] or "unreadable") from error
            raise folder.damaged(self.path, cause)

    def stamps(self) -> Mapping[str, Stamp]:
        return self.snapshot().stamps

    def digests(self, sources: Collection[str | None]) -> dict[Key, int]:
        snapshot, wanted = self.snapshot(), set(sources)
        keys = snapshot.keyed() if wanted else ()
        return {key: int(snapshot.digests[number]) for key, number in keys if key[0] in wanted}

    def keys(self, ids: Collection[str]) -> list[Key]:
        wanted = set(ids)
        return [key for key, _ in self.snapshot().keyed() if key[1] in wanted]

    def info(self) -> Info:
        snapshot, settings = self.snapshot(), self.settings() or Settings()
        roots: dict[str | None, str] = {file: s.root for file, s in snapshot.stamps.items()}
        sources = Counter(roots.get(file) or file for (file, _), _ in snapshot.keyed())
        return Info(
            location=str(self.path),
            documents=snapshot.count,
            sources=dict(sources.most_common()),
            language=settings.language,
            languages=dict(snapshot.language_counts),
            encoder=settings.encoder,
            fields=tuple(sorted(snapshot.names)),
            format=folder.FORMAT,
        )

    @contextmanager
    def writing(self, settings: Settings) -> Iterator[None]:
        self.settings()  # refuses a folder that is someone else's
        with ExitStack() as stack:
            with self._reporting():
                self.path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(folder.locked(self.path))
                if self.settings() is None:
                    whoosh.TOC.create(self._storage, segment.schema(), INDEX_NAME)
                    folder.write_settings(self.path, settings)
            self.snapshot()  # refuses a damaged index, whose files must not be swept away
            self._sweep()
            yield

    def commit(self, change: Change) -> int:
        self.snapshot()
        try:
            with self._reporting():
                return self._commit(change)
        finally:
            self._sweep()

    def _commit(self, change: Change) -> int:
        contents = self._contents()
        stamps = {**getattr(contents.schema, "stamps", {}), **change.stamps}
        contents.schema.stamps = {file: tuple(stamp) for file, stamp in stamps.items() if stamp}
        self._check_vectors(change)
        replaced = sum(self._delete(record, change.added) for record in contents.segments)
        for record in contents.segments:
            self._delete(record, change.removed)

        language = (self.settings() or Settings()).language
        batch = [(entry, _language(entry, language)) for entry in change.added.values()]
        contents.segments = self._rewritten(contents.segments, batch)
        contents.generation += 1
        self._sync_folder()
        contents.write(self._storage, INDEX_NAME)
        self._sync_folder()
        return replaced

    def _delete(self, record: Any, keys: Collection[Key]) -> int:
        before, numbers = record.deleted_count(), self._segments[record.segid].numbers
        for key in keys:
            if key in numbers:
                record.delete_document(numbers[key])
        return int(record.deleted_count() - before)

    def _rewritten(self, records: list[Any], batch: list[tuple[Entry, str]]) -> list[Any]:
        """The segments after adding a batch, into which small and sparse ones are folded.

        Folding only segments that are not much larger than the batch keeps their number
        logarithmic, and so too the number of times that a document is written.
        """
        kept, size = [], sum(weight(entry.document) for entry, _ in batch)
        weights = {record.segid: self._weight(record) for record in records}
        for record in sorted(records, key=lambda record: weights[record.segid]):
            own = weights[record.segid]
            sparse = 2 * own <= self._segments[record.segid].rows["weight"].sum()
            fits = size + own <= BATCH_CHARS
            if sparse and not fits:
                kept += self._written(batch)
                batch, size = [], 0
            if sparse or (fits and own <= 2 * size):
                batch += self._survivors(record)
                size += own
            else:
                kept.append(record)
        return kept + self._written(batch)

    def _written(self, batch: list[tuple[Entry, str]]) -> list[Any]:
        return [segment.write(self._storage, *zip(*batch, strict=True))] if batch else []

    def _weight(self, record: Any) -> int:
        weights = self._segments[record.segid].rows["weight"]
        return int(weights.sum() - weights[list(record.deleted_docs())].sum())

    def _survivors(self, record: Any) -> Iterator[tuple[Entry, str]]:
        old = self._segments[record.segid]
        for number in np.setdiff1d(np.arange(old.size), list(record.deleted_docs())).tolist():
            yield old.entry(number), old.rows["language"][number].decode()

    def _check_vectors(self, change: Change) -> None:
        widths = {old.vectors.shape[1] for old in self._segments.values()}
        widths |= {0 if e.vector is None else len(e.vector) for e in change.added.values()}
        if len(widths) > 1:
            raise InputError(f"The encoder's vectors differ in length: {sorted(widths)}.")

    def _latest(self) -> Snapshot:
        generation = whoosh.TOC._latest_generation(self._storage, INDEX_NAME)
        status = (self.path / whoosh.TOC._filename(INDEX_NAME, max(generation, 0))).stat()
        version = (generation, status.st_ino, status.st_mtime_ns)  # an index may be made anew
        if version != self._version:
            contents = self._contents(generation)
            self._segments = {
                record.segid: self._segments.get(record.segid) or Segment(self.path, record)
                for record in contents.segments
            }
            self._snapshot = Snapshot(
                list(self._segments.values()),
                [list(record.deleted_docs()) for record in contents.segments],
                {file: Stamp(*s) for file, s in getattr(contents.schema, "stamps", {}).items()},
            )
            self._version = version
        return self._snapshot

    def _contents(self, generation: int | None = None) -> Any:
        return whoosh.TOC.read(self._storage, INDEX_NAME, generation)

    def _sweep(self) -> None:
        """Delete what no commit needs: folded segments, and whatever a failed write left."""
        contents = self._contents()
        whoosh.clean_files(self._storage, INDEX_NAME, contents.generation, contents.segments)
        for draft in self.path.glob(f"_{INDEX_NAME}_*.toc.*"):
            draft.unlink()

    def _create_file(self, name: str) -> Any:
        """A file that is on the disk once it is closed, which Whoosh's own are not."""

        def sync(file: Any) -> None:
            file.flush()
            os.fsync(file.fileno())

        return whoosh.StructFile((self.path / name).open("wb"), name, onclose=sync)

    def _sync_folder(self) -> None:
        with suppress(OSError):  # not every system can
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"Cannot write to the index {self.path}: {error.strerror or error}. "
                "What it held is safe: mend that and run this again."
            ) from error


def _language(entry: Entry, language: str) -> str:
    if language != "auto":
        return language
    return detect(f"{entry.document.title}\n{entry.document.text[:SAMPLE_CHARS]}")

"""The embedded store: a Whoosh index in a folder."""

import functools
import threading
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from covey.documents import Key
from covey.errors import StoreError
from covey.indexer import contents, folder, segment
from covey.indexer.contents import Contents
from covey.indexer.folding import folded
from covey.indexer.segment import Record, Segment
from covey.indexer.snapshot import Snapshot
from covey.indexer.store import Change, Info, Settings, Stamp, common_width, language_of

ATTEMPTS = 10  # to open a commit before a writer's next one removes its files


class WhooshStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._opening = threading.Lock()
        self._opened = Snapshot()

    def close(self) -> None:
        self._opened = Snapshot()  # its maps close when the last search that uses them ends

    def settings(self) -> Settings | None:
        return folder.read_settings(self.path)

    def snapshot(self) -> Snapshot:
        """The latest commit."""
        if self.settings() is None:
            return Snapshot()
        for _ in range(ATTEMPTS):
            try:
                return self._latest()
            except FileNotFoundError as error:
                cause = f"{Path(error.filename).name} is missing"
            except OSError as error:
                raise StoreError(f"Cannot read the index {self.path}: {error.strerror}.") from error
            except Exception as error:  # unpickling bad bytes can raise nearly anything
                raise folder.damaged(self.path, "a file is not as it was written") from error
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
        self.snapshot()  # refuses a damaged index, or a folder that is someone else's
        with ExitStack() as stack:
            with self._reporting():
                self.path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(folder.locked(self.path))
                if self.settings() is None:
                    folder.clear_unfinished(self.path)
                    contents.write(self.path, Contents(0, [], {}))
                    folder.write_settings(self.path, settings)
                contents.sweep(self.path)
            yield

    def commit(self, change: Change) -> int:
        segments = self.snapshot().segments
        _check_vectors(change, segments.values())
        language = (self.settings() or Settings()).language
        batch = [(entry, language_of(entry.document, language)) for entry in change.added.values()]
        with self._reporting():
            old = contents.read(self.path)
            replaced = _delete(change.added, old.records, segments)
            _delete(change.removed, old.records, segments)
            stamps = {file: stamp for file, stamp in (old.stamps | change.stamps).items() if stamp}
            write = functools.partial(segment.write, contents.storage(self.path))
            try:
                records = folded(batch, old.records, segments, write)
                contents.write(self.path, Contents(old.generation + 1, records, stamps))
            finally:
                contents.sweep(self.path)
        return replaced

    def _latest(self) -> Snapshot:
        with self._opening:
            opened, version = self._opened, contents.version(self.path)
            if version != opened.version:
                latest = contents.read(self.path, version[0])
                segments = {
                    record.segid: opened.segments.get(record.segid) or Segment(self.path, record)
                    for record in latest.records
                }
                deleted = [list(record.deleted_docs()) for record in latest.records]
                self._opened = opened = Snapshot(version, segments, deleted, latest.stamps)
            return opened

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"Cannot write to the index {self.path}: {error.strerror or error}. "
                "Nothing committed is lost. Mend that, and run this again."
            ) from error


def _delete(keys: Collection[Key], records: list[Record], segments: Mapping[str, Segment]) -> int:
    """Mark these documents as deleted in the records, and return how many were not so before."""
    before = sum(record.deleted_count() for record in records)
    for record in records if keys else ():
        numbers = segments[record.segid].numbers
        for key in numbers.keys() & keys:
            record.delete_document(numbers[key])
    return int(sum(record.deleted_count() for record in records) - before)


def _check_vectors(change: Change, segments: Collection[Segment]) -> None:
    widths = {old.vectors.shape[1] for old in segments}
    widths |= {0 if entry.vector is None else len(entry.vector) for entry in change.added.values()}
    common_width(widths)

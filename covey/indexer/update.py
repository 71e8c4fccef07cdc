"""Bringing a store up to date with files and folders.

A file's stamp loses its signature with its first document, and gets one with its last. So the run
after one that was cut short reads that file again, and writes only the documents still lacking.
"""

import dataclasses
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from covey.documents import Document, Key
from covey.errors import UnreadableError
from covey.indexer.sources import (
    Source,
    files_under,
    is_gone,
    is_stream,
    places,
    resolved,
    signature,
)
from covey.indexer.store import Stamp
from covey.indexer.writer import Summary, Writer, as_entry
from covey.readers.folders import walk
from covey.readers.problems import OnProblem, Problem
from covey.readers.sources import read, read_file
from covey.records import Fields

OnProgress = Callable[[int], object]  # called with the number of documents just read
_Digests = dict[Key, int]


@dataclass
class Update:
    """One run over some sources."""

    writer: Writer
    fields: Fields | None = None
    prune: bool = False
    on_problem: OnProblem | None = None
    on_progress: OnProgress | None = None

    def __post_init__(self) -> None:
        self._summary = Summary()
        self._stamps = self.writer.store.stamps()

    def run(self, sources: Sequence[Source]) -> Summary:
        self._update_files([resolved(source) for source in sources if not is_stream(source)])
        for stream in filter(is_stream, sources):
            documents = read(os.fspath(stream), fields=self.fields, on_problem=self._report)
            unfiled = (dataclasses.replace(document, source=None) for document in documents)
            self._put(unfiled, self.writer.store.digests([None]))
            self.writer.commit()
        return self._summary

    def _update_files(self, roots: list[str]) -> None:
        found = {file: root for root in dict.fromkeys(roots) for file in self._walk(root)}
        signatures = {file: signature(file, self.fields) for file in found}
        changed = [file for file in found if not self._is_current(file, signatures[file])]
        gone = set(filter(is_gone, files_under(set(roots), self._stamps.keys() - found.keys())))
        old = self._digests([*changed, *gone])

        fruitful = found.keys() - changed
        self._summary.files_unchanged = len(fruitful)
        for file in changed:
            root = self._stamps.get(file, Stamp("")).root or found[file]
            count = self._read(file, Stamp(root, signatures[file]), old[file])
            if count:
                fruitful.add(file)
            elif count == 0 and file in self._stamps:
                gone.add(file)
        alive = {place for file in fruitful for place in places(file)}
        self._forget({file: old[file] for file in gone}, set(roots), alive)
        if not self.prune:
            self._report_barren(set(roots) - alive)
        self.writer.commit()

    def _walk(self, root: str) -> list[str]:
        try:
            return [str(file) for file in walk(root, on_problem=self._report)]
        except UnreadableError:
            return []  # `_forget` says what became of its documents

    def _is_current(self, file: str, now: str) -> bool:
        return bool(now) and self._stamps.get(file, Stamp("")).signature == now

    def _digests(self, files: list[str]) -> dict[str | None, _Digests]:
        by_file: dict[str | None, _Digests] = defaultdict(dict)
        for key, digest in self.writer.store.digests(self._stamps.keys() & files).items():
            by_file[key[0]][key] = digest
        return by_file

    def _read(self, file: str, stamp: Stamp, old: _Digests) -> int | None:
        """Index a file, and return how many documents it has, or None if it is unreadable."""
        reported = len(self._summary.problems)
        try:
            documents = read_file(file, fields=self.fields, on_problem=self._report)
            seen = self._put(documents, old, lambda: self.writer.stamp(file, Stamp(stamp.root)))
        except UnreadableError as error:
            self._report(Problem(error.source, error.reason))
            return None
        whole = all(problem.harmless for problem in self._summary.problems[reported:])
        if seen:
            self._summary.files_read += 1
            self._remove(old.keys() - seen)
            # A file with bad lines is read each time, so that they are never left out in silence.
            self.writer.stamp(file, stamp if whole else Stamp(stamp.root))
        return len(seen) if seen or whole else None

    def _put(
        self,
        documents: Iterable[Document],
        held: _Digests,
        on_first: Callable[[], None] | None = None,
    ) -> set[Key]:
        """Write those that the store does not hold as they are, and return the keys of all."""
        seen: set[Key] = set()
        for document in documents:
            if on_first and not seen:
                on_first()
            entry, key = as_entry(document), document.key
            same = held.get(key) == entry.digest
            if key not in held:
                self._summary.added += 1
            elif same and key not in seen:
                self._summary.unchanged += 1
            else:
                self._summary.replaced += 1
            seen.add(key)
            if not same:
                held[key] = entry.digest
                self.writer.add(entry)
            if self.on_progress:
                self.on_progress(1)
        return seen

    def _forget(self, gone: dict[str, _Digests], roots: set[str], alive: set[str]) -> None:
        """Remove deleted and emptied files, unless their whole source may be unmounted."""
        kept: Counter[str] = Counter()
        for file, keys in gone.items():
            own = self._stamps[file].root
            source = next(place for place in places(file) if place in roots or place == own)
            if source in alive or self.prune or not keys:
                self._remove(keys)
                self.writer.stamp(file, None)
            else:
                kept[source] += len(keys)
        for source, count in sorted(kept.items()):
            reason = f"It is missing or yields nothing, so its documents ({count:,}) were kept."
            self._report(Problem(source, f"{reason} To remove them, use --prune."))

    def _report_barren(self, roots: set[str]) -> None:
        faults = (problem for problem in self._summary.problems if not problem.harmless)
        explained = {place for problem in faults for place in places(problem.source)}
        for root in sorted(roots - explained):
            self._report(Problem(root, "No documents were read from it."))

    def _remove(self, keys: Collection[Key]) -> None:
        self._summary.removed += len(keys)
        self.writer.remove(keys)

    def _report(self, problem: Problem) -> None:
        self._summary.problems.append(problem)
        if self.on_problem:
            self.on_problem(problem)

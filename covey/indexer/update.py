"""Bringing a store up to date with files and folders, and taking them out again."""

import json
import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from covey.documents import Document, Key
from covey.errors import InputError, UnreadableError
from covey.indexer.store import Stamp, Store
from covey.indexer.writer import OnProgress, Writer, as_entry
from covey.readers import Problem, read_file, walk
from covey.readers.problems import OnProblem
from covey.records import Fields

Source = str | os.PathLike[str]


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


def resolved(source: Source) -> str:
    return os.path.realpath(os.path.expanduser(source))  # noqa: PTH111 (Path's can raise)


def check_sources(store: Store, sources: Iterable[Source]) -> None:
    """Refuse a mistyped path before anything is written. One that was indexed may be missing."""
    for source in sources:
        root = resolved(source)
        if not Path(root).exists() and not files_under(root, store.stamps()):
            raise InputError(f"{os.fspath(source)}: There is no such file or folder.")


@dataclass
class Update:
    """One run over some sources.

    A file's stamp loses its signature before its first document is written, and gets one with
    its last. So a run that is cut short reads that file again, and skips what it had committed.
    """

    writer: Writer
    fields: Fields | None = None
    prune: bool = False
    exclude: Collection[str] = ()
    on_problem: OnProblem | None = None
    on_progress: OnProgress | None = None

    def __post_init__(self) -> None:
        self._summary = Summary()
        self._stamps = dict(self.writer.store.stamps())

    def run(self, sources: Iterable[Source]) -> Summary:
        roots = list(dict.fromkeys(map(resolved, sources)))
        found = {file: root for root in roots for file in self._walk(root)}
        signatures = {file: self._signature(file) for file in found}
        changed = [file for file in found if not self._is_current(file, signatures[file])]
        absent = {file for root in roots for file in files_under(root, self._stamps)} - {*found}
        old = self._digests([*changed, *absent])

        self._summary.files_unchanged = len(found) - len(changed)
        fruitful = set(found) - set(changed)
        gone = {file for file in absent if _is_gone(file)}
        for file in changed:
            root = self._stamps.get(file, Stamp("")).root or found[file]
            count = self._read(file, root, signatures[file], old[file])
            if count:
                fruitful.add(file)
            elif count == 0 and file in self._stamps:
                gone.add(file)
        self._forget({file: old[file] for file in gone}, fruitful, roots)
        self.writer.commit()
        return self._summary

    def _walk(self, root: str) -> list[str]:
        if not Path(root).exists():
            return []
        try:
            return [str(file) for file in walk(root, on_problem=self._report, exclude=self.exclude)]
        except UnreadableError as error:
            self._report(Problem(error.source, error.reason))
            return []

    def _signature(self, file: str) -> str:
        try:
            status = Path(file).stat()
        except OSError:
            return ""  # reading it will name the cause
        # Copying and unpacking can keep the size and mtime of a changed file, but not its ctime.
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, dict(self.fields or {})]
        return json.dumps(state, sort_keys=True)

    def _is_current(self, file: str, signature: str) -> bool:
        return (
            bool(signature) and file in self._stamps and self._stamps[file].signature == signature
        )

    def _digests(self, files: list[str]) -> dict[str | None, dict[Key, int]]:
        by_file: dict[str | None, dict[Key, int]] = defaultdict(dict)
        for key, digest in self.writer.store.digests(self._stamps.keys() & files).items():
            by_file[key[0]][key] = digest
        return by_file

    def _read(self, file: str, root: str, signature: str, old: dict[Key, int]) -> int | None:
        """Index a file, and return how many documents it has, or None if it is unreadable."""
        summary, seen, reported = self._summary, set(), len(self._summary.problems)
        try:
            for document in read_file(file, fields=self.fields, on_problem=self._report):
                if not seen:
                    self.writer.stamp(file, Stamp(root))
                self._put(document, old, repeated=document.key in seen)
                seen.add(document.key)
        except UnreadableError as error:
            self._report(Problem(error.source, error.reason))
            return None
        whole = all(problem.harmless for problem in summary.problems[reported:])
        if seen:
            summary.files_read += 1
            summary.removed += len(old.keys() - seen)
            self.writer.remove(old.keys() - seen)
            # A file with bad lines is read each time, so that they are never left out in silence.
            self.writer.stamp(file, Stamp(root, signature if whole else ""))
        return len(seen) if seen or whole else None

    def _put(self, document: Document, known: dict[Key, int], *, repeated: bool) -> None:
        entry, key = as_entry(document), document.key
        same = known.get(key) == entry.digest
        if key not in known:
            self._summary.added += 1
        elif same and not repeated:
            self._summary.unchanged += 1
        else:
            self._summary.replaced += 1
        if not same:
            known[key] = entry.digest
            self.writer.add(entry)
        if self.on_progress:
            self.on_progress(1)

    def _forget(
        self, gone: dict[str, dict[Key, int]], fruitful: set[str], roots: list[str]
    ) -> None:
        """Remove deleted and emptied files, unless their whole source seems to be unmounted."""
        alive = {place for file in fruitful for place in _places(file)}
        kept: dict[str, int] = defaultdict(int)
        for file, keys in gone.items():
            named = {*roots, self._stamps[file].root}
            source = next((place for place in _places(file) if place in named), file)
            if not keys or self.prune or source in alive:
                self._summary.removed += len(keys)
                self.writer.remove(keys)
                self.writer.stamp(file, None)
            else:
                kept[source] += len(keys)
        for source, count in sorted(kept.items()):
            reason = f"It is missing or yields nothing, so its documents ({count:,}) were kept."
            self._report(Problem(source, f"{reason} To remove them, use --prune."))
        for root in roots:
            if root not in alive and root not in kept and not self.prune:
                self._report(Problem(root, "No documents were read from it."))

    def _report(self, problem: Problem) -> None:
        self._summary.problems.append(problem)
        if self.on_problem:
            self.on_problem(problem)


def files_under(root: str, files: Iterable[str]) -> list[str]:
    folder = root.rstrip(os.sep) + os.sep
    return [file for file in files if file == root or file.startswith(folder)]


def _places(file: str) -> list[str]:
    """A file and the folders that it is in, nearest first."""
    return [file, *map(str, Path(file).parents)]


def _is_gone(file: str) -> bool:
    """Not merely hidden from the walk, or in a folder that cannot be entered."""
    try:
        return not stat.S_ISREG(os.lstat(file).st_mode)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)

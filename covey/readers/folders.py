"""The files under a folder that are worth reading."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from covey.errors import UnreadableError
from covey.readers.file import expanded
from covey.readers.formats import has_known_name, suffix_of
from covey.readers.problems import OnProblem, Problem

INDEX_MARKER = "covey.json"
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__")  # ~$ starts the lock of an open Office file


def walk(
    path: str | Path, *, on_problem: OnProblem, exclude: Iterable[str | Path] = ()
) -> Iterator[Path]:
    """The resolved files under a file or folder, in sorted order.

    Hidden files, indexes and the folders in `exclude` are passed over. All else that is left out
    is reported. A path that does not exist is an UnreadableError.
    """
    root = _resolved(existing(path))
    if not root.is_dir():
        yield root
        return
    if os.path.isfile(root / INDEX_MARKER):  # noqa: PTH113 - Path's raises on a locked folder
        on_problem(
            Problem(str(root), "It is a covey index, not files to read. Pass it as --index.")
        )
    excluded = {_resolved(expanded(folder)) for folder in exclude}
    pending = [root]
    while pending:
        entry = pending.pop()
        try:
            if entry.is_symlink() or not entry.is_dir():
                if reason := _reason_to_skip(entry, root):
                    on_problem(Problem(str(entry), reason, harmless=True))
                elif not entry.is_symlink():  # its target is reached under its own name
                    yield entry
            elif entry not in excluded and not (entry / INDEX_MARKER).is_file():
                children = (child for child in entry.iterdir() if not _is_hidden(child.name))
                pending += sorted(children, reverse=True)
        except OSError as error:
            on_problem(Problem(str(entry), f"{error.strerror}."))


def existing(path: str | Path) -> Path:
    """A path that a user named, with ~ expanded."""
    found = expanded(path)
    try:
        os.stat(found if str(path) else "")  # noqa: PTH116 - an empty Path is the current folder
    except OSError as error:
        raise UnreadableError(str(path), f"{error.strerror}.") from error
    return found


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path's own method raises on a loop of links


def _is_hidden(name: str) -> bool:
    return name.startswith(_HIDDEN)


def _reason_to_skip(path: Path, root: Path) -> str:
    if path.is_symlink():
        target = _resolved(path)
        if not target.is_relative_to(root):
            return "It is a link that leads outside the folder. Name its target to read it."
        if not target.exists() or any(map(_is_hidden, target.relative_to(root).parts)):
            return "It is a link to something missing or hidden."
        return ""
    if not path.is_file():
        return "It is not an ordinary file."
    if has_known_name(path.name) or (not suffix_of(path.name) and _is_text(path)):
        return ""
    return "It is not a type of file that covey reads."


def _is_text(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" not in file.read(1024)

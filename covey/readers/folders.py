"""The files under a folder that are worth reading."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from covey.errors import UnreadableError
from covey.readers.problems import OnProblem


def walk(
    path: str | Path, *, on_problem: OnProblem, exclude: Iterable[str | Path] = ()
) -> Iterator[Path]:
    """The resolved files under a file or folder, in sorted order."""
    root = Path(path).expanduser().resolve()
    if not root.exists():
        raise UnreadableError(str(path), "There is no such file or folder.")
    if not root.is_dir():
        yield root
    elif root not in {Path(p).resolve() for p in exclude} and not (root / "covey.json").exists():
        for child in sorted(root.iterdir()):
            if not child.name.startswith(".") and not child.is_symlink():
                yield from walk(child, on_problem=on_problem, exclude=exclude)

"""Writing to a terminal: results on standard output, messages and progress on standard error."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

# Control characters, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return _UNSAFE.sub(" ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(problem: object) -> None:
    say(f"covey: {problem}")


def write(text: str) -> None:
    """A file's content on standard output, as UTF-8 and with its own line ends."""
    sys.stdout.buffer.write(text.encode())


def write_csv(text: str) -> None:
    if sys.stdout.isatty():
        text = "".join(f"{printable(line)}\n" for line in text.splitlines())
    write(text)


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup in what it prints."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress(task: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar, shown only on a terminal. Call what it yields with the number of steps just done."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (task, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        running = bar.add_task(task, total=total)
        yield lambda steps: bar.advance(running, steps)

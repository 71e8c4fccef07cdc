"""An open file as every reader gets it: its bytes, its text, and a way to report on it."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from covey import limits
from covey.errors import CoveyError, InputError, OptionError, UnreadableError
from covey.readers.decoding import NOT_TEXT, encoding_of, tidy
from covey.readers.problems import OnProblem, Problem
from covey.readers.unpacking import HEAD_BYTES, check_stored, check_whole, unpacked
from covey.records import Fields

STANDARD_INPUT = "standard input"
PREVIEW_BYTES = 2**18


@dataclass(frozen=True)
class File:
    """Its content can be read once: as `data`, `text`, `lines` or from `stream`."""

    source: str
    name: str
    size: int  # as stored; 0 for a pipe
    head: bytes
    stream: io.BufferedReader
    fields: Fields
    on_problem: OnProblem

    @property
    def stem(self) -> str:
        """The title of a document that has no other."""
        return "" if self.source == STANDARD_INPUT else without_gz(self.name).stem

    @cached_property
    def encoding(self) -> str:
        if len(self.head) < HEAD_BYTES:
            return encoding_of(self.head)
        end = max(self.head.rfind(b"\n"), self.head.rfind(b" "), 0)
        return encoding_of(self.head[: end + end % 2])  # whole characters, in UTF-16 too

    @cached_property
    def preview(self) -> str:
        """The start of its text, which stays unread."""
        return tidy(self.head[:PREVIEW_BYTES].decode(self.encoding, "ignore"))

    def data(self) -> bytes:
        check_whole(self.size)
        whole = io.BytesIO()
        while block := self.stream.read1():
            check_whole(whole.tell() + len(block))
            whole.write(block)
        return whole.getvalue()

    def text(self) -> str:
        return tidy(self.data().decode(self.encoding))

    def lines(self) -> Iterator[str]:
        """Each line, ending in a plain newline whatever the file has."""
        with io.TextIOWrapper(self.stream, self.encoding) as text:
            while line := text.readline(limits.DOCUMENT_BYTES + 1):
                limits.check(len(line), limits.DOCUMENT_BYTES, "characters in one line")
                yield tidy(line) or "\n"

    def report(self, reason: str, line: int | None = None, *, harmless: bool = False) -> None:
        self.on_problem(Problem(self.source, reason, line, harmless))


@contextmanager
def opened(path: Path | None, fields: Fields | None, on_problem: OnProblem) -> Iterator[File]:
    """A file, or standard input for None. What fails in the block is an UnreadableError."""
    source = os.path.realpath(path) if path else STANDARD_INPUT
    with _failures_of(source), ExitStack() as stack:
        size = path.stat().st_size if path else 0
        check_stored(size)
        stream = unpacked(stack.enter_context(path.open("rb")) if path else sys.stdin.buffer)
        name = path.name if path else source
        yield File(source, name, size, stream.peek(), stream, fields or {}, on_problem)


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """For calls to a format's library, which a damaged file can make raise nearly anything."""
    try:
        yield
    except CoveyError:
        raise
    except Exception as error:
        raise InputError(f"It is damaged, or is not {kind}. Open it and save it again.") from error


def expanded(path: str | Path) -> Path:
    """A path as a user typed it. Unlike Path's own method, this lets "~draft.txt" be a file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def without_gz(name: str) -> PurePath:
    path = PurePath(name)
    return PurePath(path.stem) if path.suffix.lower() == ".gz" else path


@contextmanager
def _failures_of(source: str) -> Iterator[None]:
    try:
        yield
    except (OptionError, UnreadableError):
        raise
    except InputError as error:
        raise UnreadableError(source, str(error)) from error
    except UnicodeError as error:
        raise UnreadableError(source, NOT_TEXT) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableError(source, "It is damaged or cut short. Copy it again.") from error
    except OSError as error:
        raise UnreadableError(source, f"{error.strerror or error}.") from error

"""An open file as every reader gets it: its bytes, its text and a way to report on it."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from covey import limits
from covey.errors import InputError, OptionError, UnreadableError
from covey.readers.problems import OnProblem, Problem
from covey.records import Fields

SAMPLE_BYTES = 8 * 2**20


@dataclass(frozen=True, slots=True)
class File:
    source: str
    name: str
    stream: BinaryIO
    fields: Fields | None
    on_problem: OnProblem

    def report(self, reason: str, line: int | None = None, *, harmless: bool = False) -> None:
        self.on_problem(Problem(self.source, reason, line, harmless))

    def text(self) -> str:
        return "".join(self.lines())

    def lines(self) -> Iterator[str]:
        from charset_normalizer import from_bytes

        data = self.stream.read()
        match = from_bytes(data).best()
        if match is None:
            raise InputError("It is not text.")
        yield from io.StringIO(str(match), newline=None)


@contextmanager
def opened(path: Path, fields: Fields | None, on_problem: OnProblem) -> Iterator[File]:
    source = str(path.resolve())
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            yield File(source, path.name, cast(BinaryIO, stream), fields, on_problem)
    except OptionError:
        raise
    except (InputError, OSError) as error:
        raise UnreadableError(source, str(error)) from error

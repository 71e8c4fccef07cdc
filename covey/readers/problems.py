"""What a reader left out, and why."""

from collections.abc import Callable
from dataclasses import dataclass

ENCRYPTED = "It is encrypted. Save a copy without the password."


@dataclass(frozen=True, slots=True)
class Problem:
    """A file or line that was left out."""

    source: str
    reason: str
    line: int | None = None
    harmless: bool = False  # no document was lost: a picture, an empty file, a table's caption

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        # File names and cells may hold line breaks and terminal escapes.
        return "".join(c if c.isprintable() else " " for c in f"{place}: {self.reason}")


OnProblem = Callable[[Problem], object]

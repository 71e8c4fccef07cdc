"""Every error that covey raises on purpose. A message names the cause and the way out."""

from collections.abc import Iterator
from contextlib import contextmanager


class CoveyError(Exception):
    """The base of covey's errors. Its message is one line, fit to show a user."""


class InputError(CoveyError, ValueError):
    """Results, a query or a file cannot be used as given."""


class OptionError(InputError):
    """An option is unknown, has a bad value or contradicts another."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class LimitError(InputError):
    """The input is past one of the limits in `covey.limits`."""


class UnreadableError(InputError):
    """A file cannot be read, or cannot be read to its end."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(source, reason)
        self.source = source
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


class StoreError(CoveyError):
    """An index cannot be opened, searched or written."""


class MissingExtraError(CoveyError, ImportError):
    """A feature needs an optional dependency that is not installed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs it."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f"{feature} needs the '{extra}' extra. "
            f"Install it from covey's folder with: pip install '.[{extra}]'"
        ) from error

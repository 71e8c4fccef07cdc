"""Array types and the few operations that every stage uses."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

OTHER = -1  # the group number of a result that fits nowhere
TINY = 1e-9


def unit(vectors: Floats) -> Floats:
    """Rows of length one. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...j,...j->...", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, TINY)[..., None]
    return scaled


def share(mask: Mask) -> float:
    return np.count_nonzero(mask) / max(1, len(mask))


def cosines(products: Floats) -> Floats:
    """The cosines of vectors, from their inner products. A zero vector has cosine 0 with all."""
    squares = products.diagonal()
    scale = (squares > TINY) / np.sqrt(np.maximum(squares, TINY))
    scaled: Floats = products * scale
    scaled *= scale[:, None]
    return scaled


def members(groups: Ints) -> Floats:
    """A 0/1 matrix with a row for each result and a column for each group but Other."""
    matrix: Floats = (groups[:, None] == np.arange(groups.max(initial=OTHER) + 1)).astype("f4")
    return matrix


def renumbered(groups: Ints, kept: Mask) -> Ints:
    """The `kept` groups numbered without gaps, and the rest sent to Other."""
    numbers: Ints = np.append(np.where(kept, kept.cumsum() - 1, OTHER), OTHER)[groups]
    return numbers


class _SingleThreaded:
    """BLAS threads make small products several times slower when another core is busy.

    The limit is process-wide, so the first caller sets it and the last one lifts it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self._callers += 1
        try:
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._limit.close()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


single_threaded = _SingleThreaded()

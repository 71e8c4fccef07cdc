"""Keeping BLAS to one thread while covey computes.

Its threads make small products several times slower when another core is busy.
"""

import threading
from functools import cache

from threadpoolctl import LibController, ThreadpoolController


class _SingleThreaded:
    """The limit is process-wide, so the first caller sets it and the last one lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._before = [library.get_num_threads() for library in _libraries()]
                for library in _libraries():
                    library.set_num_threads(1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                for library, threads in zip(_libraries(), self._before, strict=True):
                    library.set_num_threads(threads)


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


single_threaded = _SingleThreaded()

"""One writer at a time, by a record that its holder keeps rewriting.

A lease that stays unchanged for a while was left by a dead writer, and is taken over. That needs
no agreement between the machines' clocks.
"""

import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from covey.errors import StoreError
from covey.indexer.opensearch.connection import Connection, Json

RENEW_SECONDS = 2.0
STALE_SECONDS = 15.0
WAIT_SECONDS = 30.0  # for a live writer

_RECORD = "/_doc/lease"


class Lease:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        holder = f"process {os.getpid()} on {socket.gethostname()}"
        self._record = {"kind": "lease", "holder": holder, "token": uuid.uuid4().hex}
        self._renewing = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        self._acquire()
        done = threading.Event()
        keeper = threading.Thread(target=self._keep, args=[done], daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()
            with suppress(StoreError):  # it will go stale
                if self._is_mine(current := self._current()):
                    self._change("DELETE", current)

    def renew(self) -> None:
        """Make sure that it is still held, as it may not be after a laptop's sleep."""
        with self._renewing:
            for _ in range(2):  # a repeated request conflicts with its own first copy
                if self._is_mine(current := self._current()) and self._change("PUT", current):
                    return
        raise self._connection.error("Another writer took over, or it was deleted. Run this again.")

    def _acquire(self) -> None:
        start = since = time.monotonic()
        seen: Json | None = None
        while not self._is_mine(current := self._current()):
            now = time.monotonic()
            if current != seen:
                seen, since = current, now
            if not current or now - since >= STALE_SECONDS:
                self._change("PUT", current)
            elif since - start >= WAIT_SECONDS:
                holder = current["_source"]["holder"]
                raise self._connection.error(f"It is being written by {holder}. Try again later.")
            else:
                time.sleep(RENEW_SECONDS / 10)

    def _keep(self, done: threading.Event) -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(StoreError):  # the next commit will report it
                self.renew()

    def _current(self) -> Json:
        reply = self._connection.request("GET", _RECORD, patient=False, expected=[404])
        return {} if "status" in reply else reply

    def _is_mine(self, current: Json) -> bool:
        return current.get("_source") == self._record

    def _change(self, method: str, current: Json) -> bool:
        """Write or delete the record, unless it has changed since it was `current`."""
        unchanged = (
            {"if_seq_no": current["_seq_no"], "if_primary_term": current["_primary_term"]}
            if current
            else {"op_type": "create"}
        )
        body = self._record if method == "PUT" else None
        reply = self._connection.request(
            method, _RECORD, body, unchanged, patient=False, expected=[409]
        )
        return "status" not in reply

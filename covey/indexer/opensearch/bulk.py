"""Writing many records through the bulk API, with an outcome for each."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from covey.indexer.opensearch.connection import BUSY, WRITE_TRIES, Connection, Json, cause, tries

REQUEST_BYTES = 2 * 2**20  # well under the 10 MB that some hosted servers allow
SENDERS = 2  # the server indexes one request while the next is prepared

REFUSED = (400, 413, 500)  # by the mapping, for its size, or by an ingest pipeline

_FILTER = {"filter_path": "items.*.status,items.*.error"}

Action = tuple[str, Json | None]  # an id and its record, or None to delete it
_Lines = dict[str, bytes]  # by id


class Outcome(NamedTuple):
    status: int  # 201 for a new record, 200 for one that existed
    refusal: str = ""  # what is wrong with this very record


def send(connection: Connection, actions: Iterable[Action]) -> dict[str, Outcome]:
    """Carry out actions on distinct ids, in any order. A fault of the server's is an error."""
    outcomes: dict[str, Outcome] = {}
    running: list[Future[dict[str, Outcome]]] = []
    with ThreadPoolExecutor(SENDERS) as senders:
        for lines in _requests(actions):
            if len(running) == SENDERS:
                outcomes |= running.pop(0).result()
            running.append(senders.submit(_delivered, connection, lines))
        for request in running:
            outcomes |= request.result()
    return outcomes


def _requests(actions: Iterable[Action]) -> Iterator[_Lines]:
    lines: _Lines = {}
    size = 0
    for id_, record in actions:
        parts = [{"delete": {"_id": id_}}] if record is None else [{"index": {"_id": id_}}, record]
        line = "".join(f"{json.dumps(part)}\n" for part in parts).encode()
        if lines and size + len(line) > REQUEST_BYTES:
            yield lines
            lines, size = {}, 0
        lines[id_] = line
        size += len(line)
    if lines:
        yield lines


def _delivered(connection: Connection, lines: _Lines) -> dict[str, Outcome]:
    """The outcomes, after sending again those records that the server was too busy for."""
    outcomes = {}
    for left in tries(WRITE_TRIES):
        for id_, item in zip(lines, _items(connection, list(lines.values())), strict=True):
            status = item["status"]
            if "error" not in item:
                outcomes[id_] = Outcome(status)
            elif status in REFUSED:
                outcomes[id_] = Outcome(status, cause(item["error"]))
            elif status not in BUSY or not left:
                raise connection.error(
                    f"The server takes no writes ({cause(item['error'])}). "
                    "What it held is safe: mend that and run this again."
                )
        if not (lines := {id_: line for id_, line in lines.items() if id_ not in outcomes}):
            break
    return outcomes


def _items(connection: Connection, lines: list[bytes]) -> list[Json]:
    reply = connection.request("POST", "/_bulk", b"".join(lines), _FILTER, expected=[413])
    if "items" in reply:
        return [outcome for item in reply["items"] for outcome in item.values()]
    if len(lines) == 1:
        return [{"status": 413, "error": "it is larger than the server's http.max_content_length"}]
    half = len(lines) // 2
    return _items(connection, lines[:half]) + _items(connection, lines[half:])

"""Requests to one index: retries with back-off, and one clear line for each way they fail."""

import json
import math
import os
import time
import warnings
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from covey.errors import LimitError, StoreError, needs_extra
from covey.indexer.opensearch.address import PASSWORD, USER, basic_token, parse_address

# The client and its own dependencies add to the warnings filters when they are imported.
with needs_extra("opensearch", "An index at an http or https address"), warnings.catch_warnings():
    import opensearchpy

Json = dict[str, Any]

TIMEOUT = "COVEY_OPENSEARCH_TIMEOUT"
TIMEOUT_SECONDS = 30
FIRST_PAUSE = 0.25  # seconds, doubled after each try
READ_TRIES = 3  # someone is waiting
WRITE_TRIES = 8  # half a minute of pauses, which rides out a busy spell or a node's restart
BUSY = (429, 502, 503, 504)
THREADS = 16  # connections that are kept open

_SHARDS = "Some shards did not answer, so the results would be incomplete"


def tries(count: int) -> Iterator[int]:
    """Counts the tries that are left after this one, with growing pauses between them."""
    for done in range(count):
        if done:
            time.sleep(FIRST_PAUSE * 2 ** (done - 1))
        yield count - done - 1


def cause(error: Any) -> str:
    """The innermost reason in one of the server's errors."""
    if not isinstance(error, dict):
        return " ".join(str(error).split())[:300]
    inner = error.get("caused_by") or next(iter(error.get("root_cause", ())), None)
    return cause(inner or error.get("reason") or error.get("type", "no reason given")).rstrip(".")


class Connection:
    def __init__(self, url: str) -> None:
        self.address = address = parse_address(url)
        self._timeout = _timeout()
        token = basic_token(address)
        self._secrets = (token, os.environ[PASSWORD]) if token else ()
        self._http = opensearchpy.Urllib3HttpConnection(
            address.host,
            address.port,
            use_ssl=address.secure,
            url_prefix=address.prefix,
            timeout=self._timeout,
            pool_maxsize=THREADS,
            headers={"authorization": f"Basic {token}"} if token else {},
        )

    def close(self) -> None:
        self._http.close()

    def read(self, path: str, body: Json | None = None, **params: Any) -> Json:
        return self.request("POST" if body else "GET", path, body, params, patient=False)

    def search(self, body: Json, **params: Any) -> Json:
        """A search's whole answer: by default the server passes off part of one as a success."""
        reply = self.read("/_search", {"track_total_hits": False, **body}, **params)
        shards = reply["_shards"]
        if shards["successful"] < shards["total"]:
            why = next((f" ({cause(each['reason'])})" for each in shards.get("failures", ())), "")
            raise _past_limit(why) or self.error(f"{_SHARDS}{why}. Check the cluster's health.")
        if reply["timed_out"] or reply.get("terminated_early"):
            raise self.error("The server cut the search short. Try again, or ask for less.")
        return reply

    def count(self, query: Json) -> int:
        reply = self.search({"size": 0, "query": query, "track_total_hits": True})
        return int(reply["hits"]["total"]["value"])

    def request(
        self,
        method: str,
        path: str,
        body: Json | bytes | None = None,
        params: Mapping[str, Any] | None = None,
        *,
        patient: bool = True,
        expected: Collection[int] = (),
    ) -> Json:
        """The reply to a request that is safe to repeat. An expected failure gives its `status`."""
        url = f"/{quote(self.address.name, safe='*,', errors='replace')}{path}"
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        for left in tries(WRITE_TRIES if patient else READ_TRIES):
            try:
                status, _, text = self._http.perform_request(
                    method, url, params, data, ignore=expected
                )
                break
            except opensearchpy.TransportError as error:
                if not left or not _may_pass(error, patient):
                    raise self._failure(error) from None
        reply = _parsed(text)
        if status in expected:
            return {"status": status, "error": _reason(reply)}
        if reply is None:
            raise self.not_opensearch()
        return reply

    def error(self, message: str) -> StoreError:
        for secret in self._secrets:  # a proxy may quote the request
            message = message.replace(secret, "…")
        return StoreError(f"{self.address.url}: {message}")

    def not_opensearch(self) -> StoreError:
        return self.error("What answers is not OpenSearch. Check the port and the path.")

    def _failure(self, error: opensearchpy.TransportError) -> Exception:
        match error, error.status_code:
            case opensearchpy.SSLError(), _ if "CERTIFICATE_VERIFY_FAILED" in str(error):
                return self.error(
                    "The server's TLS certificate cannot be verified. Check the host's name, "
                    "and set SSL_CERT_FILE to the certificate of the authority that signed it."
                )
            case opensearchpy.SSLError(), _:
                return self.error("No TLS connection can be made. Does the server use plain http?")
            case opensearchpy.ConnectionTimeout(), _:
                return self.error(
                    f"The server did not answer in {self._timeout:g} s. "
                    f"Try again, or set {TIMEOUT} to more seconds."
                )
            case opensearchpy.ConnectionError(), _:
                return self.error(
                    "Cannot reach the server. Check that it is running, "
                    "its host and port, and whether it uses http or https."
                )
            case _, 401:
                return self.error(f"The server refused to sign in. Check {USER} and {PASSWORD}.")
            case _, 403 if error.error != "cluster_block_exception":
                return self.error(f"Access is denied. Check the permissions of {USER}.")
            case _, 400 if error.error == "index_closed_exception":
                return self.error("The index is closed. Open it with the server's _open request.")
            case _, 404:
                return self.error("The index is gone. Check its name, or make it again.")
        status, reason = error.status_code, _reason(error.info)
        if "all shards failed" in reason or "No shard available" in reason:
            return self.error(f"{_SHARDS}. Check the cluster's health.")
        advice = " It is busy or starting, so try again later." if status in BUSY else ""
        return _past_limit(reason) or self.error(
            f"The server answered {status} ({reason}).{advice}"
        )


def _past_limit(reason: str) -> LimitError | None:
    if "Result window is too large" in reason:
        return LimitError(
            "OpenSearch gives at most 10,000 results a search, or what the index's setting "
            "index.max_result_window says. Ask for fewer, or raise that."
        )
    if "maxClauseCount" in reason:
        return LimitError("The query has more words than OpenSearch takes. Shorten it.")
    return None


def _parsed(text: str) -> Json | None:
    try:
        reply = json.loads(text)
    except ValueError:
        return None
    return reply if isinstance(reply, dict) else None


def _reason(reply: object) -> str:
    return cause((isinstance(reply, dict) and reply.get("error")) or "no reason given")


def _may_pass(error: opensearchpy.TransportError, patient: bool) -> bool:
    if isinstance(error, opensearchpy.ConnectionTimeout):
        return patient
    lost = type(error) is opensearchpy.ConnectionError  # a bad certificate will not mend itself
    return lost or error.status_code in BUSY


def _timeout() -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT) or TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise StoreError(f"{TIMEOUT} must be a number of seconds, above 0 and up to a day.")
    return seconds

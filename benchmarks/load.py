"""Many clients at once, while the index is being updated.

    python benchmarks/load.py CORPUS [--clients 16] [--seconds 60]

Starts `covey serve` on 127.0.0.1, over a scratch index of CORPUS. It fails unless every answer is
the one that a lone client gets from the index as it then stood, and the server's memory stays flat.
"""

import argparse
import dataclasses
import hashlib
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil

import covey
from covey.webui import create_app

QUERIES = 4
BATCH = 20  # documents in each update
GROWTH = 1.15  # the allocator's noise; a leak of one answer a request is far above it


class Answer(NamedTuple):
    path: str
    status: int
    digest: bytes
    versions: range  # of the index, while the request ran
    seconds: float


@dataclasses.dataclass
class Run:
    port: int
    paths: Sequence[str]
    end: float
    version: int = 0  # the latest that is known to be committed

    def ask(self, client: int) -> list[Answer]:
        answers = []
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            for path in itertools.islice(itertools.cycle(self.paths), client, None):
                first, start = self.version, time.monotonic()
                connection.request("GET", path)
                reply = connection.getresponse()
                digest, now = _digest(reply.read()), time.monotonic()
                versions = range(first, self.version + 2)  # the next may be committed already
                answers.append(Answer(path, reply.status, digest, versions, now - start))
                if now > self.end:
                    break
        return answers


@dataclasses.dataclass(frozen=True)
class Report:
    requests: int
    updates: int
    errors: int
    wrong_answers: int
    median_seconds: float
    early_megabytes: float
    late_megabytes: float

    @property
    def passed(self) -> bool:
        flat = self.late_megabytes <= GROWTH * self.early_megabytes
        return flat and not self.errors and not self.wrong_answers


@contextmanager
def serving(*arguments: object, **settings: Any) -> Iterator[tuple[str, int]]:
    """Runs `covey serve` or `covey demo` on a free port. Gives its address and process id."""
    command = [sys.executable, "-m", "covey", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **settings) as server:
        try:
            if not (line := server.stdout and server.stdout.readline()):
                raise RuntimeError("The server did not start.")
            yield line.split()[-1], server.pid
        finally:
            server.terminate()


def measure(corpus: str, clients: int, seconds: float) -> Report:
    with tempfile.TemporaryDirectory() as folder, covey.Index(folder) as index:
        index.update(corpus)
        paths, alone = _paths(index), create_app(index).test_client()
        documents = [hit.document for hit in index.retrieve("", 5 * BATCH)]
        with serving("serve", "--index", folder) as (url, pid), ThreadPoolExecutor(clients) as pool:
            right = [{path: _digest(alone.get(path).data) for path in paths}]
            run, memory = Run(urlsplit(url).port or 0, paths, time.monotonic() + seconds), []
            asking = [pool.submit(run.ask, client) for client in range(clients)]
            while time.monotonic() < run.end:
                index.add(_batch(documents, run.version))
                run.version += 1
                right.append({path: _digest(alone.get(path).data) for path in paths})
                memory.append(psutil.Process(pid).memory_info().rss / 2**20)
            answers = [answer for client in asking for answer in client.result()]
    third = max(1, len(memory) // 3)  # the first is spent warming up
    return Report(
        requests=len(answers),
        updates=run.version,
        errors=sum(answer.status != 200 for answer in answers),
        wrong_answers=sum(not _is_right(answer, right) for answer in answers),
        median_seconds=median(answer.seconds for answer in answers),
        early_megabytes=median(memory[third : 2 * third] or memory),
        late_megabytes=median(memory[-third:]),
    )


def _paths(index: covey.Index) -> list[str]:
    """The API and the page, for the main terms of the corpus's own topics."""
    queries = [urlencode({"q": each.terms[0]}) for each in index.search("").clusters[:QUERIES]]
    return [f"{path}{query}" for query in queries for path in ("/api/search?", "/?")]


def _batch(documents: Sequence[covey.Document], version: int) -> list[covey.Document]:
    """The same few ids with other texts each time, so that answers change but the size does not."""
    texts = itertools.islice(itertools.cycle(documents), version * BATCH, (version + 1) * BATCH)
    return [covey.Document(f"load-{n}", each.title, each.text) for n, each in enumerate(texts)]


def _is_right(answer: Answer, right: Sequence[dict[str, bytes]]) -> bool:
    possible = right[answer.versions.start : answer.versions.stop]
    return any(answers[answer.path] == answer.digest for answers in possible)


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def main() -> int:
    parser = argparse.ArgumentParser(description="Many clients, while the index is being updated.")
    parser.add_argument("corpus", help="a file or folder to index")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    report = measure(**vars(parser.parse_args()))
    for name, value in dataclasses.asdict(report).items():
        print(f"{name.replace('_', ' '):16} {round(value, 2):,}")
    return int(not report.passed)


if __name__ == "__main__":
    sys.exit(main())

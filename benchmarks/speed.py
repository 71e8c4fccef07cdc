"""covey's time beside a baseline's in the same run: python -m benchmarks.speed DATA

Each measurement has a process of its own, which has seen one other input and so has loaded
everything. docs/figures.md says what DATA holds.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import covey
from benchmarks import baselines
from covey.evaluation import Topic, read_topics
from covey.records import as_document
from covey.webui import create_app

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_MESSAGES = 2_000  # embedding them all would take longer than the rest of the benchmark
QUESTION_WORDS = 15


class Row(NamedTuple):
    work: str
    ours: float  # seconds
    baseline: str
    theirs: float

    def __str__(self) -> str:
        ratio = self.theirs / self.ours
        verdict = f"{ratio:.1f}× as fast" if ratio >= 1 else f"{1 / ratio:.1f}× the time"
        ours, theirs = (f"{s:.1f} s" if s >= 1 else f"{s * 1e3:.1f} ms" for s in self[1::2])
        return f"| {self.work} | {ours} | {self.baseline} | {theirs} | {verdict} |"


def seconds(work: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    """The median time over the inputs but the first, which warms up unless it is the only one."""
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return median(times[1:] or times)


def clustering(data: Path, name: str, **options: str) -> list[Row]:
    topics = _topics(data, name)
    ours = seconds(lambda topic: covey.cluster(topic.results, topic.query, **options), topics)
    work = ", ".join([f"100 results of {name}", *options.values()])
    return [Row(work, ours, "textbook", _textbook(topics))]


def pooled(data: Path) -> list[Row]:
    topics = _topics(data, "ambient")
    results = [result for topic in topics for result in topic.results]
    pools = [results[-100:], *(results[at : at + 1_000] for at in range(0, 4_000, 1_000))]
    ours = seconds(covey.cluster, pools)
    return [Row("1,000 snippets", ours, "textbook on 100", _textbook(topics))]


def sentences(data: Path, size: int) -> list[Row]:
    split = (re.split(r"(?<=[.!?])\s+", message.text) for message in _messages(data))
    texts = list(islice((s for each in split for s in each if len(s) > 30), size + 100))
    ours = seconds(covey.cluster, [texts[:100], texts[100:]])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    work = f"{size:,} sentences, in {peak:.1f} GB"
    return [Row(work, ours, "textbook on 100", _textbook(_topics(data, "ambient")))]


def index_and_search(data: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch, covey.Index(f"{scratch}/covey") as index:
        ours = seconds(index.update, [data / "corpora" / "newsgroups.jsonl.gz"])
        start = time.perf_counter()
        plain = baselines.whoosh_index(_messages(data), Path(scratch, "whoosh"))
        rows = [Row("indexing newsgroups", ours, "plain Whoosh", time.perf_counter() - start)]
        with plain.searcher() as searcher:
            for kind, queries in _queries(data).items():
                ours = _api_search(index, queries)
                theirs = seconds(partial(baselines.whoosh_search, searcher), queries)
                rows.append(Row(f"`/api/search`, {kind}", ours, "Whoosh, no clusters", theirs))
    return rows


def stored_vectors(data: Path, encoder: str) -> float:
    with tempfile.TemporaryDirectory() as scratch, covey.Index(scratch, encoder=encoder) as index:
        index.add(islice(_messages(data), MODEL_MESSAGES))
        return _api_search(index, _queries(data)["a question"])


def commands(data: Path) -> list[Row]:
    def whole(*arguments: str) -> float:
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
        return seconds(run, [[sys.executable, *arguments]] * 6)

    results = map(as_document, _topics(data, "ambient")[0].results)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "results.json")
        file.write_text(json.dumps([{"title": each.title, "text": each.text} for each in results]))
        baseline = "`import sklearn.cluster`", whole("-c", "import sklearn.cluster")
        return [
            Row("`covey --help`", whole("-m", "covey", "--help"), *baseline),
            Row(
                "`covey cluster`, 100 results",
                whole("-m", "covey", "cluster", str(file)),
                *baseline,
            ),
        ]


def _topics(data: Path, name: str) -> list[Topic]:
    return list(read_topics(data / "query-sets" / name))


def _messages(data: Path) -> Iterator[covey.Document]:
    return covey.read(data / "corpora" / "newsgroups.jsonl.gz")


def _textbook(topics: Sequence[Topic]) -> float:
    return seconds(baselines.textbook, [list(map(as_document, t.results)) for t in topics[:25]])


def _queries(data: Path) -> dict[str, list[str]]:
    asked = (q for m in _messages(data) for q in re.findall(r"(?<=\. )[A-Z][a-z ,]+(?=\?)", m.text))
    questions = (each for each in asked if len(each.split()) >= QUESTION_WORDS - 3)
    words = [topic.query for topic in _topics(data, "newsgroups")]
    return {"one word": words, "a question": list(islice(questions, len(words)))}


def _api_search(index: covey.Index, queries: Sequence[str]) -> float:
    client = create_app(index).test_client()
    return seconds(
        lambda q: client.get("/api/search", query_string={"q": q}).json["clusters"], queries
    )


def _apart(work: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments, **options).result()


def rows(data: Path) -> Iterator[Row]:
    for name in ("ambient", "moresque", "stackoverflow", "newsgroups"):
        yield from _apart(clustering, data, name)
    for select in ("silhouette", "ch"):
        yield from _apart(clustering, data, "ambient", method="kmeans", select=select)
    yield from _apart(pooled, data)
    for size in (10_000, 100_000):
        yield from _apart(sentences, data, size)
    yield from _apart(index_and_search, data)
    if find_spec("sentence_transformers"):
        ours, usual = (_apart(stored_vectors, data, encoder) for encoder in (MODEL, "static"))
        yield Row("`/api/search`, stored MiniLM vectors", ours, "the default encoder", usual)
    else:
        print("The row for stored vectors needs the transformers extra.", file=sys.stderr)
    yield from _apart(commands, data)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "query-sets").is_dir():
        sys.exit(__doc__)
    print("| Work | covey | Baseline | Its time | Ratio |\n| --- | --- | --- | --- | --- |")
    for row in rows(Path(sys.argv[1])):
        print(row, flush=True)

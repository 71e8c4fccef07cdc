"""Query sets in the layout of AMBIENT and MORESQUE: four tab-separated files, with no quoting."""

from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from covey.documents import Document
from covey.errors import UnreadableError
from covey.evaluation.files import read_lines
from covey.evaluation.topics import Topic
from covey.text.markup import unmarked

FILES = ("topics.txt", "subTopics.txt", "results.txt", "STRel.txt")


def read_ambient(folder: Path) -> list[Topic]:
    """The folder's topics. A result's id is its topic's, a dot and a number."""
    topics, subtopics, results, judgements = (_file(folder, name) for name in FILES)
    queries = {key: unmarked(query).replace("_", " ") for key, query in _rows(topics, 2)}
    descriptions = {key: unmarked(text) for key, text in _rows(subtopics, 2)}

    found = defaultdict(list)
    for key, url, title, snippet in _rows(results, 4):
        topic = _listed(key.rpartition(".")[0], queries, results, topics)
        found[topic].append(Document(key, unmarked(title), unmarked(snippet), url))

    gold: dict[str, list[str]] = {result.id: [] for each in found.values() for result in each}
    for subtopic, key in _rows(judgements, 2):
        gold[_listed(key, gold, judgements, results)].append(subtopic)

    return [
        Topic(key, query, found[key], [gold[result.id] for result in found[key]], descriptions)
        for key, query in queries.items()
    ]


def _file(folder: Path, name: str) -> Path:
    for path in sorted(folder.iterdir()):
        if path.name.lower() == name.lower():
            return path
    raise UnreadableError(
        str(folder),
        f"It has no {name}. A query set is a folder with {', '.join(FILES)}, "
        "or one table of query, text and label.",
    )


def _rows(path: Path, width: int) -> list[list[str]]:
    """The rows under the header, if there is one. Empty cells at a row's end may be missing."""
    rows = [[cell.strip() for cell in line.split("\t", width - 1)] for _, line in read_lines(path)]
    if rows and len(rows[0]) == 1:
        raise UnreadableError(str(path), "Its first line has no tab. Separate its columns by tabs.")
    headed = bool(rows) and not any(map(str.isdigit, rows[0][0]))
    return [row + [""] * (width - len(row)) for row in rows[headed:]]


def _listed(key: str, keys: Container[str], path: Path, home: Path) -> str:
    if key not in keys:
        raise UnreadableError(str(path), f'It refers to "{key:.40}", which {home.name} lacks.')
    return key

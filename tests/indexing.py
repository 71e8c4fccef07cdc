"""What the tests of indexing and searching share."""

import json


def ids(index, query, top=1000):
    """The ids of a query's results, best first."""
    return [hit.id for hit in index.retrieve(query, top)]


def texts(index):
    """Every text that an index holds, sorted."""
    return sorted(hit.text for hit in index.retrieve("", 100_000))


def records(**texts):
    return [{"id": id_, "text": text} for id_, text in texts.items()]


def write_jsonl(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path

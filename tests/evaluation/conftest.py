import csv
import json
import random

import pytest

import covey

SENSES = {
    "cars": "sedan engine dealer coupe luxury horsepower gearbox wheels",
    "cats": "rainforest predator prey spotted feline jungle habitat cubs",
    "games": "atari console cartridge controller arcade joystick emulator pixels",
    "music": "guitar fender pickups fretboard amplifier strings tremolo chords",
}
QUERIES = ("jaguar", "puma", "lynx", "cougar", "panther", "ocelot")


@pytest.fixture(scope="session")
def rows():
    """For each query, 32 results that take turns among four senses."""
    pick = random.Random(0).sample
    return [
        {"query": query, "text": " ".join([query, *pick(words.split(), 5)]), "label": sense}
        for query in QUERIES
        for _ in range(8)
        for sense, words in SENSES.items()
    ]


@pytest.fixture
def table(tmp_path, rows):
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return tmp_path / "mine.csv"


@pytest.fixture(scope="session")
def index(tmp_path_factory, rows):
    with covey.Index(tmp_path_factory.mktemp("evaluation") / "index") as index:
        index.add({"id": n, "text": r["text"], "Sense": r["label"]} for n, r in enumerate(rows))
        yield index


@pytest.fixture(scope="session")
def queries():
    return {f"q{number}": query for number, query in enumerate(QUERIES)}


@pytest.fixture(scope="session")
def judgements(rows, queries):
    """Each query is after its animal."""
    return {
        key: {str(n) for n, r in enumerate(rows) if (r["query"], r["label"]) == (query, "cats")}
        for key, query in queries.items()
    }


@pytest.fixture
def collection(tmp_path, rows, queries, judgements):
    """A folder as BEIR lays it out."""

    def lines(texts):
        return "".join(json.dumps({"_id": str(key), "text": text}) + "\n" for key, text in texts)

    folder = tmp_path / "collection"
    (folder / "qrels").mkdir(parents=True)
    (folder / "corpus.jsonl").write_text(lines(enumerate(row["text"] for row in rows)))
    (folder / "queries.jsonl").write_text(lines(queries.items()))
    graded = "".join(f"{q}\t{d}\t1\n" for q, relevant in judgements.items() for d in relevant)
    (folder / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{graded}")
    (folder / "qrels/train.tsv").write_text("query-id\tcorpus-id\tscore\nq0\t0\t1\n")
    return folder

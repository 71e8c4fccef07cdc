import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covey import Document, Index
from covey.errors import StoreError
from covey.indexer import folder, folding, writer
from tests.indexing import ids, records, texts


@pytest.fixture
def index(tmp_path):
    index = Index(tmp_path)
    index.add(records(a="hard disk drives", b="drive hard", c="Die Häuser"))
    return index


def test_the_first_format_still_opens(tmp_path):
    """Never remake that folder: if this fails, raise FORMAT or the analyser's VERSION."""
    index = Index(shutil.copytree(Path(__file__).parent / "format-1", tmp_path / "index"))
    found = {
        '"hard drive" C++': "disk",
        "group:rec.autos": "car",
        "Haus AND strasse": "house",
        "大学": "university",
    }
    assert {query: " ".join(ids(index, query)) for query in found} == found
    assert index.retriever.suggest("bargian") == "bargain"
    assert index.retriever.fetch(("/notes/cars.csv", "car")) == Document(
        "car", "Sunday", "We drive a bargain.", "", {"group": "rec.autos"}, "/notes/cars.csv"
    )
    assert index.info().sources == {"/notes/cars.csv": 1, None: 3}
    assert index.add(records(disk="new")).replaced == 1


def test_whoosh_itself_can_search_it(index, tmp_path):
    from whoosh.index import open_dir
    from whoosh.query import Phrase, Term

    index.add({"id": i, "text": "drive"} for i in range(200))
    index.delete("b")
    with open_dir(str(tmp_path)).searcher() as searcher:
        assert len(searcher.search(Term("content", "drive"), limit=None)) == 201
        assert searcher.doc_frequency("content", "disk") == 1
        [hit] = searcher.search(Phrase("content", ["disk", "drive"]))
        assert hit["text"] == "hard disk drives"


def test_importing_whoosh_afresh_warns_of_nothing(tmp_path):
    script = """
import warnings, numpy, covey.indexer.store, covey.text.languages
before = list(warnings.filters)
import covey.indexer._whoosh
assert warnings.filters == before
"""
    shutil.copytree(
        Path(sys.modules["whoosh"].__file__).parent,
        tmp_path / "whoosh",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    done = subprocess.run(
        [sys.executable, "-Walways", "-c", script], cwd=tmp_path, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_writing_leaves_the_random_state_alone(index):
    before = random.getstate()
    index.add(["more"])
    assert random.getstate() == before


operations = st.lists(
    st.dictionaries(st.sampled_from("abcdef"), st.sampled_from([None, "x", "y"])), max_size=5
)


@settings(max_examples=20)
@given(operations)
def test_it_holds_what_a_dict_would(tmp_path_factory, operations):
    index, model = Index(tmp_path_factory.mktemp("model")), {}
    for changes in operations:
        added = {id_: text for id_, text in changes.items() if text}
        assert index.add(records(**added)).replaced == len(added.keys() & model)
        assert index.delete(changes.keys() - added) == len((changes.keys() - added) & model.keys())
        model = {id_: text for id_, text in (model | changes).items() if text}
    assert sorted(ids(index, "x")) == sorted(id_ for id_ in model if model[id_] == "x")
    assert len(index) == len(model)


def test_segments_stay_few_bounded_and_full(tmp_path, monkeypatch):
    for module in (writer, folding):
        monkeypatch.setattr(module, "BATCH_CHARS", 20 * writer.DOCUMENT_CHARS)
    index = Index(tmp_path)
    for number in range(60):
        index.add([{"id": number, "text": "x"}])
    assert 3 <= len(list(tmp_path.glob("*.seg"))) <= 7
    index.delete([number for number in range(60) if number % 3])
    assert sorted(map(int, ids(index, "x"))) == list(range(0, 60, 3))
    assert len(list(tmp_path.glob("*.seg"))) <= 3
    index.delete(range(60))
    assert not list(tmp_path.glob("*.seg"))


def test_searches_go_on_during_writes_and_see_each_commit(index, tmp_path):
    def write(name):
        for number in range(15):
            Index(tmp_path).add([{"id": f"{name}{number}", "text": "drive"}])

    def search(_):
        counts = []
        while not all(each.done() for each in writers):
            counts.append(len(ids(index, "drive")))
        return counts == sorted(counts)

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, name) for name in "xy"]
        assert all(pool.map(search, range(2)))
    assert len(ids(index, "drive")) == 32


def test_an_index_made_anew_is_seen(index, tmp_path):
    assert len(index) == 3
    shutil.rmtree(tmp_path)
    Index(tmp_path).add(["anew"])
    assert texts(index) == ["anew"]


def test_a_second_writer_is_told_who_holds_the_index(index, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "WAIT_SECONDS", 0.1)
    with folder.locked(tmp_path), pytest.raises(StoreError, match=f"by process {os.getpid()}"):
        index.add(["more"])
    assert index.add(["more"]).added == 1


def test_a_folder_or_file_that_is_someone_elses_is_left_alone(tmp_path):
    late = Index(tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a covey index"):
        late.add(["text"])
    with pytest.raises(StoreError, match="cannot be an index folder"):
        Index(tmp_path / "mine.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "newer covey"), ({"analyser": 2}, "newer"), ({"analyser": 0}, "older covey")],
)
def test_another_version_is_refused(index, tmp_path, change, message):
    marker = tmp_path / "covey.json"
    marker.write_text(json.dumps(json.loads(marker.read_text()) | change))
    with pytest.raises(StoreError, match=message):
        Index(tmp_path)


@pytest.mark.parametrize("pattern", ["covey.json", "*.toc", "*.seg"])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "overwritten"])
def test_damage_is_named_and_nothing_more_is_lost(index, tmp_path, pattern, damage):
    index.close()
    [file] = tmp_path.glob(pattern)
    data, half = file.read_bytes(), file.stat().st_size // 2
    spoilt = {"cut short": data[:half], "overwritten": data[:half] + bytes(20) + data[half + 20 :]}
    file.write_bytes(spoilt.get(damage, b""))
    if damage == "missing":
        file.unlink()
    before = sorted(tmp_path.iterdir())
    for use in (lambda: Index(tmp_path).search("drive"), lambda: Index(tmp_path).add(["more"])):
        with pytest.raises(StoreError, match="is damaged"):
            use()
    assert sorted(tmp_path.iterdir()) == before

import datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import Document, Index
from covey.errors import CoveyError, InputError, OptionError, StoreError
from tests.indexing import ids, records, texts

JAGUARS = records(
    **{f"car{i}": f"jaguar car engine dealer model {i}" for i in range(5)},
    **{f"cat{i}": f"jaguar cat jungle prey hunts {i}" for i in range(5)},
)


class Letters:
    """A real, if poor, encoder that notes what it is asked."""

    def __init__(self, letters="aeiou"):
        self.letters, self.asked = letters, []

    def encode(self, texts):
        self.asked += texts
        return [[text.count(letter) + 0.1 for letter in self.letters] for text in texts]


@pytest.fixture
def index(tmp_path):
    with Index(tmp_path / "index") as index:
        yield index


def test_a_search_gives_clusters_of_hits(index):
    index.add(JAGUARS)
    found = index.search("jaguar NOT atari", k=2)
    assert found.query == "jaguar NOT atari"
    groups = [{hit.id[:3] for hit in group.documents} for group in found.clusters]
    assert sorted(groups, key=sorted) == [{"car"}, {"cat"}]
    assert len(index.search("", top=4).results) == 4


def test_every_kind_of_item_is_added(index):
    index.add([Document(text="a"), "b", {"Body": "c"}, SimpleNamespace(content="d")])
    index.add(pd.DataFrame({"abstract": ["e"], "note": ["f"]}), fields={"text": "note"})
    assert texts(index) == ["a", "b", "c", "d", "f"]


def test_an_id_replaces_and_no_id_never_does(index):
    summary = index.add([*records(a="first"), *records(a="second"), "same", "same"])
    assert (summary.added, summary.replaced) == (3, 1)
    summary = index.add([*records(a="third"), "same"])
    assert (summary.added, summary.replaced) == (1, 1)
    assert texts(index) == ["same", "same", "same", "third"]


def test_what_came_before_an_error_is_committed(index):
    def documents():
        yield "kept"
        raise OSError("the caller's own")

    with pytest.raises(OSError, match="the caller's own"):
        index.add(documents())
    assert texts(index) == ["kept"]


@pytest.mark.parametrize(
    ("documents", "message"),
    [("one string", "list"), ({"text": "one"}, "list"), ([{"prose": "x"}], "prose")],
)
def test_a_wrong_kind_of_input_makes_nothing(index, tmp_path, documents, message):
    with pytest.raises(InputError, match=message):
        index.add(documents)
    assert not list(tmp_path.iterdir())


def test_fields_come_back_in_the_types_of_json(index):
    fields = {"n": np.int64(3), "on": datetime.date(2020, 1, 2), "more": {"tags": ("a", np.nan)}}
    index.add([{"text": "x", **fields}])
    [hit] = index.retrieve("x on:2020")
    assert hit.fields == {"n": 3, "on": "2020-01-02", "more": {"tags": ["a", None]}}


def test_a_callers_own_types_are_not_stored(index, tmp_path):
    class Markup(str):
        pass

    index.add([Document(7, text=Markup("x"), source=tmp_path)])
    assert index.retriever.fetch((str(tmp_path), "7")).text == "x"
    endless = {}
    endless["again"] = endless
    with pytest.raises(InputError, match="nesting"):
        index.add([{"text": "x", "more": endless}])


anything = st.text(st.characters() | st.sampled_from("\ud800\0 _é北학"), max_size=30)


@given(anything.filter(bool), anything, anything, st.dictionaries(anything, anything, max_size=2))
def test_any_document_comes_back_as_it_went_in(tmp_path_factory, id_, title, text, fields):
    index, document = Index(tmp_path_factory.mktemp("any")), Document(id_, title, text, "", fields)
    index.add([document])
    assert index.retriever.fetch(document.key) == document
    assert index.delete(id_) == 1


def test_reading_a_mistyped_path_makes_nothing(index, tmp_path):
    assert (index.search("x").results, len(index), index.delete("a")) == ([], 0, 0)
    assert index.info().documents == 0
    with pytest.raises(StoreError, match="no index at"):
        Index(tmp_path / "index", create=False)
    assert not list(tmp_path.iterdir())


def test_settings_hold_when_it_is_opened_without_them(tmp_path):
    Index(tmp_path, language="DE", encoder="tfidf").add(records(a="Häuser"))
    index = Index(tmp_path)
    index.add(records(b="Häusern"))
    assert sorted(ids(index, "Haus")) == ["a", "b"]
    assert index.options == {"language": "de", "encoder": "tfidf"}
    for other in ({"language": "fr"}, {"encoder": Letters()}):
        with pytest.raises(OptionError, match="was made with"):
            Index(tmp_path, **other).add(["more"])


def test_stored_vectors_mean_that_only_the_query_is_embedded(tmp_path):
    Index(tmp_path, encoder=Letters()).add(JAGUARS[:5])
    index = Index(tmp_path, encoder=(encoder := Letters()))
    index.add(JAGUARS[5:])
    encoder.asked.clear()
    found = index.search("jaguar")
    assert encoder.asked == ["jaguar"]
    for hit in found.results:
        assert hit.vector == pytest.approx(encoder.encode([hit.text])[0])


def test_stored_vectors_do_not_stand_for_another_encoder(tmp_path):
    index = Index(tmp_path, encoder=Letters())
    index.add(JAGUARS)
    other = Letters("rstln")
    for found in (
        index.search("jaguar", encoder="tfidf"),
        index.search("jaguar", encoder=other),
        Index(tmp_path, encoder=other).search("jaguar"),
    ):
        assert [hit.vector for hit in found.results] == [None] * 10
    for encoder in (None, other):
        with pytest.raises(OptionError, match="Pass that object"):
            Index(tmp_path, encoder=encoder).add(["more"])


def test_a_model_is_remembered_by_its_name(tmp_path, model):
    Index(tmp_path, encoder=model).add(JAGUARS)
    found = Index(tmp_path).search("jaguar", k=2)
    assert found.options.encoder == model
    assert {hit.vector.shape for hit in found.results} == {(384,)}


def test_a_model_that_cannot_be_loaded_makes_nothing(tmp_path):
    (tmp_path / "model").mkdir()
    with pytest.raises(CoveyError, match="encoder"):
        Index(tmp_path / "index", encoder=str(tmp_path / "model")).add(["text"])
    assert not (tmp_path / "index").exists()

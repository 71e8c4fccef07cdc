"""What only the embedded index does. The rest is in test_contract.py."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import Index
from covey.text.languages import term
from tests.indexing import ids, records


@pytest.fixture
def made(tmp_path):
    def made(language=None, **texts):
        index = Index(tmp_path, language=language)
        index.add(records(**texts))
        return index

    return made


def test_scores_are_bm25f(tmp_path):
    index = Index(tmp_path)
    index.add([{"title": "cat", "text": "cat dog dog dog"}, {"title": "x y z", "text": "dog dog"}])
    weight = 2 / (0.25 + 0.75 * 1 / 2) + 1 / (0.25 + 0.75 * 4 / 3)
    [hit] = index.retrieve("cat")
    assert hit.score == pytest.approx(math.log(2) * weight * 2.2 / (weight + 1.2))


def test_a_name_that_the_segmenter_shreds_is_one_word(made):
    index = made("zh", name="乔布斯去世", cloth="布", cat="猫", dog="狗")
    assert ids(index, "乔布斯") == ["name"]
    assert sorted(ids(index, "猫和狗")) == ["cat", "dog"]


def test_frequencies_count_a_document_once(made):
    index = made(a="engines engine", b="北京大学", c="engine", d="oil")
    wanted = [term("Engines", "en"), term("北京", "zh"), "absent"]
    assert index.retriever.frequencies(wanted) == [0.5, 0.25, 0]


sentences = st.lists(st.sampled_from(["ant", "bee", "cow"]), min_size=1, max_size=6).map(" ".join)


@given(st.lists(sentences, min_size=1, max_size=8), sentences)
def test_a_phrase_matches_as_a_scan_would(tmp_path_factory, texts, phrase):
    index = Index(tmp_path_factory.mktemp("phrases"))
    index.add({"id": number, "text": text} for number, text in enumerate(texts))
    expected = [str(number) for number, text in enumerate(texts) if phrase in text]
    assert sorted(ids(index, f'"{phrase}"')) == expected

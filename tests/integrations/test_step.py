import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey.integrations.step import LABEL, NUMBER, Step, hit

words = st.sampled_from(["car", "engine", "cat", "jungle", "game", "atari", "the", ""])


@given(st.lists(st.lists(words).map(" ".join), max_size=20), st.booleans(), st.integers(1, 25))
def test_each_result_is_passed_on_at_most_once(texts, diversify, top_n):
    placed = Step(diversify=diversify, top_n=top_n).place([hit(t, {}, None) for t in texts], None)
    positions = [each.position for each in placed]
    assert len(set(positions)) == len(positions) == min(top_n, len(texts))
    assert diversify or positions == list(range(len(positions)))
    assert all((added[NUMBER] == -1) == (added[LABEL] == "Other") for _, added in placed)


@pytest.mark.parametrize(("options", "missing"), [({}, 3), ({"encoder": "tfidf"}, None)])
def test_embeddings_give_way_if_one_is_missing_or_an_encoder_is_named(
    texts, vectors, options, missing
):
    hits = [hit(text, {}, None if n == missing else vectors[n]) for n, text in enumerate(texts)]
    placed = Step(options={"k": 2, **options}).place(hits, "jaguar", [1.0, 1.0, 0.0])
    assert [added[NUMBER] for _, added in placed] == [0] * 6 + [1] * 4


def test_only_a_title_is_taken_from_the_metadata():
    found = hit(None, {"Title": "Cars", "description": "ignored"}, None)
    assert (found.title, found.text) == ("Cars", "")


def test_a_bad_option_fails_at_once():
    with pytest.raises(ValueError, match="Unknown option 'colour'"):
        Step(options={"colour": "red"})


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [
        ("integrations.langchain", "langchain_core", "langchain"),
        ("integrations.llama_index", "llama_index", "llama-index"),
        ("integrations.haystack", "haystack", "haystack"),
        ("integrations.pyterrier", "pyterrier", "pyterrier"),
        ("indexer.opensearch.store", "opensearchpy", "opensearch"),
    ],
)
def test_a_missing_extra_gives_its_install_command(module, library, extra):
    code = f"import sys; sys.modules[{library!r}] = None; import covey.{module}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f"pip install '.[{extra}]'" in done.stderr.splitlines()[-1]

import pytest
from hypothesis import given
from hypothesis import strategies as st

layout = pytest.importorskip(
    "covey.indexer.opensearch.layout", reason="needs the opensearch extra", exc_type=ImportError
)


@given(st.integers(1, 500), st.text().map(layout.token) | st.sampled_from(["0" * 32, "f" * 32]))
def test_every_token_is_in_one_range(count, token):
    assert sum(span["gte"] <= token < span["lt"] for span in layout.token_ranges(count)) == 1

import pandas as pd
import pytest

from covey.errors import OptionError

pt = pytest.importorskip("pyterrier", reason="needs the pyterrier extra")

from covey.integrations.pyterrier import CoveyTransformer  # noqa: E402


def results(texts, qid="1", **columns):
    numbers = range(len(texts))
    frame = {"qid": qid, "query": "jaguar", "docno": [f"d{n}" for n in numbers], "text": texts}
    return pd.DataFrame(frame | columns).assign(score=[-1.0 * n for n in numbers], rank=numbers)


def test_in_a_pipeline_with_many_queries(texts):
    source = pt.Transformer.from_df(pd.concat([results(texts), results(texts[::-1], "2")]))
    pipeline = (source >> CoveyTransformer(diversify=True)) % 2
    found = pipeline(pd.DataFrame({"qid": ["1", "2"], "query": "jaguar"}))
    assert found[["qid", "docno", "rank", "cluster"]].to_numpy().tolist() == [
        ["1", "d0", 0, 0],
        ["1", "d6", 1, 1],
        ["2", "d0", 0, 1],
        ["2", "d4", 1, 0],
    ]
    assert found["score"].tolist() == [10, 9, 10, 9]
    assert not pt.java.started()


def test_the_input_is_left_as_it_was_and_its_rows_may_be_in_any_order(texts):
    frame = results(texts).sample(frac=1, random_state=0)
    before = frame.copy()
    found = CoveyTransformer()(frame)
    assert frame.equals(before)
    assert found[frame.columns].equals(results(texts))
    assert found["cluster"].tolist() == [0] * 6 + [1] * 4


def test_embeddings_are_reused(alike, vectors):
    frame = results(alike, doc_vec=vectors, query_vec=[[0.0, 0.0, 1.0]] * 10)
    assert CoveyTransformer()(frame)["cluster"].tolist() == [0, 1] * 5


def test_an_empty_frame_gets_the_columns(texts):
    frame = results(texts)
    assert list(CoveyTransformer()(frame[:0])) == [*frame, "cluster", "cluster_label"]
    assert CoveyTransformer()([]) == []


def test_a_missing_text_column_is_named(texts):
    with pytest.raises(pt.validate.InputValidationError, match="abstract"):
        CoveyTransformer(text_field="abstract")(results(texts))


def test_settings_can_be_tuned_and_are_checked(texts):
    transformer = CoveyTransformer()
    transformer.set_parameter("top_n", 3)
    assert len(transformer(results(texts))) == 3
    assert repr(transformer) == "CoveyTransformer(diversify=False, top_n=3, options={})"
    with pytest.raises(OptionError, match="top_n"):
        CoveyTransformer(top_n=0)

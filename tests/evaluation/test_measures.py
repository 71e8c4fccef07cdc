import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from covey import CoveyError
from covey.evaluation import agreement, purities, resampling, subtopic_recall

labellings = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6)), min_size=1, max_size=40)


def test_the_worked_example():
    classes, clusters = "xxxxxo" + "xooood" + "xxddd", [1] * 6 + [2] * 6 + [3] * 5
    scores = agreement(classes, clusters)
    assert purities(classes, clusters) == {1: 5 / 6, 2: 4 / 6, 3: 3 / 5}
    assert scores["purity"] == 12 / 17
    assert [scores[name] for name in ("tp", "fp", "fn", "tn")] == [20, 20, 24, 72]
    expected = {"rand": 0.676, "precision": 0.5, "recall": 0.455, "f": 0.476, "ari": 0.243}
    assert {name: round(scores[name], 3) for name in expected} == expected
    assert round(agreement(classes, clusters, beta=5)["f"], 3) == 0.456


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@given(labellings)
def test_measures_equal_independent_ones(pairs):
    classes, clusters = zip(*pairs, strict=True)
    scores = agreement(classes, clusters)
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(classes, clusters))
    assert scores["rand"] == pytest.approx(metrics.rand_score(classes, clusters))
    nmi = metrics.normalized_mutual_info_score(classes, clusters)
    assert scores["nmi"] == pytest.approx(nmi, abs=1e-9)
    precision = np.mean([pairs.count(pair) / clusters.count(pair[1]) for pair in pairs])
    recall = np.mean([pairs.count(pair) / classes.count(pair[0]) for pair in pairs])
    assert scores["bcubed"] == pytest.approx(stats.hmean([precision, recall]))


@given(labellings)
def test_the_classes_under_other_names_score_full_marks(pairs):
    classes = [gold for gold, _ in pairs]
    scores = agreement(classes, [f"cluster {gold}" for gold in classes])
    for name in scores.keys() - {"tp", "fp", "fn", "tn"}:
        assert scores[name] == pytest.approx(1)


def test_subtopic_recall_counts_every_subtopic_of_a_result():
    ranked = [["a"], [], ["a", "b"], ["c"], ["d"]]
    assert [subtopic_recall(ranked, k) for k in (1, 2, 3, 99)] == [0.25, 0.25, 0.5, 1]


@pytest.mark.parametrize("arguments", [([], []), ([1], [1, 2]), ([1], [1], 0), ([1], [1], np.nan)])
def test_bad_input_is_refused(arguments):
    with pytest.raises(CoveyError):
        agreement(*arguments)


def test_the_interval_and_the_test_agree_with_scipy_and_repeat():
    sample = np.random.default_rng(1).normal(0.4, 1, (14, 1))
    theirs = stats.bootstrap((sample[:, 0],), np.mean, method="percentile", random_state=0)
    assert resampling.interval([sample])[0] == pytest.approx(theirs.confidence_interval, abs=0.04)
    exact = stats.permutation_test(
        (sample[:, 0],), np.mean, permutation_type="samples", n_resamples=np.inf
    )
    assert resampling.paired_p([sample])[0] == pytest.approx(exact.pvalue, abs=0.01)
    assert resampling.paired_p([sample]) == resampling.paired_p([sample])
    assert (resampling.interval([sample]) == resampling.interval([sample])).all()


def test_each_set_counts_alike_whatever_its_size():
    assert resampling.interval([np.zeros((2, 1)), np.ones((900, 1))]).tolist() == [[0.5, 0.5]]

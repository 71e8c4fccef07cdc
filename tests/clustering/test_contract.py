"""What holds for every method and encoder."""

import functools
import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import covey
from tests.clustering.samples import (
    FOREIGN,
    GOLD,
    JAGUAR,
    SENSES,
    UNRELATED,
    groups,
    label_words,
    placed,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

METHODS = ["hac", "kmeans", "divisive", "gmm"]
ENCODERS = ["static", "tfidf", "tf", "model"]


@pytest.fixture(params=[(m, e) for m in METHODS for e in ENCODERS], ids="-".join)
def cluster(request):
    method, encoder = request.param
    encoder = request.getfixturevalue("model") if encoder == "model" else encoder
    return functools.partial(covey.cluster, method=method, encoder=encoder)


def test_it_finds_the_senses(cluster):
    assert adjusted_rand_score(GOLD, cluster(JAGUAR, "jaguar").assignments) > 0.8


@pytest.mark.parametrize("plain", [False, True])
def test_a_few_results_are_each_placed_once(cluster, plain):
    for size in range(4):
        assert placed(cluster(JAGUAR[:size], "jaguar", plain=plain)) == list(range(size))


def test_results_that_say_nothing_go_to_other(cluster):
    blank = ["", "   ", "the of and", "?!… ---", "🐆🐆", "Jaguar", "jaguars", None]
    found = cluster(JAGUAR + blank, "jaguar")
    assert set(blank) <= set(found.other.documents)
    assert all(group.label for group in found.clusters)
    assert np.isfinite(found.memberships).all()
    assert not cluster(blank, "jaguar").clusters


def test_identical_texts_are_one_cluster(cluster):
    found = cluster([JAGUAR[0]] * 100, "jaguar")
    assert [len(group) for group in found.clusters] == [100]


def test_copies_do_not_move_the_rest(cluster):
    assert groups(cluster(JAGUAR + JAGUAR[:1] * 60, "jaguar")) == groups(cluster(JAGUAR, "jaguar"))


def test_unrelated_texts_are_mostly_other(cluster):
    assert len(cluster(UNRELATED).other) > 20


@pytest.mark.parametrize("plain", [False, True])
def test_order_never_matters(cluster, plain):
    results = JAGUAR + UNRELATED[:6]
    shuffled = random.Random(1).sample(results, len(results))
    first, second = (cluster(each, "jaguar", plain=plain) for each in (results, shuffled))
    assert groups(first) == groups(second)


def test_threads_agree(cluster):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: groups(cluster(JAGUAR, "jaguar")), range(4)))
    assert runs == [groups(cluster(JAGUAR, "jaguar"))] * 4


def test_k_is_the_number_of_clusters(cluster):
    for k in (1, 2, 4, 7):
        assert len(cluster(JAGUAR, "jaguar", k=k).clusters) == k


def test_k_above_the_distinct_texts_gives_one_cluster_each(cluster):
    found = cluster(JAGUAR[:5] * 2, "jaguar", k=20)
    assert [len(group) for group in found.clusters] == [2] * 5
    assert len({group.label for group in found.clusters}) == 5


def test_k_stays_within_its_bounds(cluster):
    assert len(cluster(JAGUAR, "jaguar", max_k=3).clusters) <= 3
    assert len(cluster(JAGUAR, "jaguar", min_k=6).clusters) >= 6


def test_marks_and_entities_reach_no_label(cluster):
    marked = [t.replace("Jaguar", "<b>Jaguar</b> &amp;amp; &quot;<em>") for t in JAGUAR]
    assert not label_words(cluster(marked, "jaguar")) & {"b", "em", "amp", "quot", "<b>", "&amp;"}


def test_no_stop_word_of_either_language_is_in_a_label(cluster):
    mixed = [*FOREIGN["de"][0], *FOREIGN["de"][1], *SENSES["cars"]]
    stops = {"der", "die", "und", "aus", "im", "für", "von", "mit", "the", "and", "for", "a"}
    assert not label_words(cluster(mixed)) & stops


def test_a_banned_word_is_in_no_label(cluster):
    found = cluster(JAGUAR, "jaguar", banned=["atari", "Cars", "big cat"])
    assert not label_words(found) & {"atari", "car", "cars"}
    assert not any("big cat" in group.label for group in found.clusters)


def test_each_cluster_explains_itself(cluster):
    found = cluster(JAGUAR, "jaguar")
    for group in found.clusters:
        assert group.typical in group.indices
        assert 0 < group.cohesion <= 1
        assert group.weights == sorted(group.weights, reverse=True)
        assert len(group.weights) == len(group.terms) > 0
        assert (
            (found.memberships[group.indices] > 0) & (found.memberships[group.indices] <= 1)
        ).all()


def test_a_cluster_opens_into_labelled_parts(cluster):
    parent = cluster(JAGUAR, "jaguar", k=2).clusters[0]
    parts = parent.split()
    assert placed(parts) == parent.indices
    assert parent.label not in [group.label for group in parts.clusters]


def test_a_zero_vector_goes_to_other_and_the_rest_follow_their_vectors():
    vectors = np.eye(2)[np.arange(len(JAGUAR)) % 2]
    vectors[0] = 0
    for method in METHODS:
        found = covey.cluster(JAGUAR, "jaguar", vectors=vectors, method=method, k=2)
        assert 0 in found.other.indices
        assert all(len({i % 2 for i in group.indices}) == 1 for group in found.clusters)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 0}, "Bad k 0"),
        ({"method": "dbscan"}, "'hac', 'kmeans', 'divisive' or 'gmm'"),
        ({"language": "xx"}, "de, el, en"),
        ({"colour": 1}, "Unknown option 'colour'.*linkage"),
        ({"k": 3, "select": "ch"}, "only one of k, height and select"),
        ({"height": 0.5, "method": "kmeans"}, "height cuts a tree"),
        ({"min_k": 9, "max_k": 3}, "above max_k"),
        ({"encoder": 3}, "static, tfidf, tf"),
        ({"vectors": np.ones((3, 2))}, "3 rows, but there are 26"),
        ({"vectors": [[1, math.nan]] * 26}, "NaN or infinity in row 0"),
        ({"vectors": [[1], [1, 2]]}, "all of one length"),
        ({"vectors": np.ones((26, 2)), "query_vector": [1, 2, 3]}, "length 3"),
        ({"query": "x" * 20_000}, "Too many characters"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.cluster(JAGUAR, **arguments)


_WORDS = st.sampled_from(
    [
        "cat",
        "cats",
        "dog",
        "the",
        "of",
        "C++",
        "12",
        ",",
        "-",
        "é",
        "猫",
        "der",
        "Jaguar",
        "<b>",
        "car�",
    ]
)
_TEXTS = st.one_of(st.lists(_WORDS, max_size=8).map(" ".join), st.text(max_size=20))


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=120)
@given(
    texts=st.lists(_TEXTS, max_size=14),
    query=_TEXTS,
    cut=st.sampled_from([{}, {"k": 1}, {"k": 3}, {"select": "ch"}, {"select": "silhouette"}]),
    options=st.fixed_dictionaries(
        {},
        optional={
            "plain": st.booleans(),
            "encoder": st.sampled_from(ENCODERS[:3]),
            "metric": st.just("euclidean"),
            "linkage": st.sampled_from(["single", "centroid", "ward"]),
            "init": st.sampled_from(["random", "farthest", "hac"]),
            "dimensions": st.integers(1, 3),
            "min_size": st.integers(1, 4),
            "min_df": st.integers(1, 3),
            "branches": st.integers(2, 4),
        },
    ),
)
def test_any_results_give_a_partition_with_distinct_short_labels(
    method, texts, query, cut, options
):
    found = covey.cluster(texts, query, method=method, **cut, **options)
    labels = [group.label for group in found.clusters]
    assert placed(found) == list(range(len(texts)))
    assert all(group.indices for group in found.clusters)
    assert len(set(labels)) == len(labels)
    assert all(0 < len(label) <= 50 and len(label.split()) <= 5 for label in labels)
    assert np.isfinite([*found.memberships, *found.scores.values(), *found.rss.values()]).all()
    assert sorted(found.diversified_indices()) == placed(
        found.gather([*found.clusters, found.other])
    )
    backwards = covey.cluster(texts[::-1], query, method=method, **cut, **options)
    assert groups(backwards) == groups(found)

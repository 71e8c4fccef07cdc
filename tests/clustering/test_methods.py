"""The bare algorithms are true to their definitions, as scipy and scikit-learn have them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

import covey
from covey.clustering import measures
from covey.clustering.methods import kmeans
from covey.clustering.methods.hac import agglomerate
from tests.clustering.samples import JAGUAR

seeds = st.integers(0, 1000)
BLOBS, TRUTH = make_blobs(60, 8, centers=4, cluster_std=1.5, random_state=3)


def bare(vectors, **options):
    return covey.cluster([""] * len(vectors), vectors=vectors, plain=True, **options)


def same(first, second):
    return metrics.adjusted_rand_score(first, second) == 1


@pytest.mark.parametrize(
    ("linkage", "heights"),
    [("single", [17, 21, 21, 28]), ("complete", [17, 23, 28, 43]), ("average", [17, 22, 28, 33])],
)
def test_the_worked_example_merges_at_its_heights(linkage, heights):
    distances = squareform([17.0, 21, 31, 23, 30, 34, 21, 28, 39, 43])
    assert agglomerate(distances, linkage).heights.tolist() == heights


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
def test_hac_equals_scipy(linkage, metric):
    points = np.random.default_rng(0).normal(size=(40, 5))
    if metric == "cosine" and linkage in ("centroid", "ward"):
        expected = hierarchy.linkage(normalize(points), linkage)
    else:
        expected = hierarchy.linkage(points, linkage, metric)
    found = bare(points, linkage=linkage, metric=metric, k=5)
    assert found.tree.heights == pytest.approx(expected[:, 2])
    assert len(found.clusters) == 5
    if linkage != "centroid":  # whose heights can fall, so that scipy's cuts skip some k
        assert same(found.assignments, hierarchy.fcluster(expected, 5, "maxclust"))
    height = float(expected[-6:-4, 2].mean())
    cut = bare(points, linkage=linkage, metric=metric, height=height)
    assert same(cut.assignments, hierarchy.fcluster(expected, height, "distance"))


@given(seeds)
def test_lloyd_equals_scikit_learn_from_the_same_start(seed):
    points = normalize(np.random.default_rng(seed).normal(size=(50, 4)))
    runs = metrics.pairwise_distances_argmin(points, points[:4])[None]
    (cost,) = kmeans.lloyd(points @ points.T, runs, covey.Options(tolerance=0))
    expected = KMeans(4, init=points[:4], n_init=1, tol=0).fit(points)
    assert same(runs[0], expected.labels_)
    assert cost == pytest.approx(expected.inertia_)


@pytest.mark.parametrize("init", ["k-means++", "random", "farthest", "hac"])
def test_every_seeding_finds_the_best_partition(init):
    expected = KMeans(4, n_init=10, random_state=0).fit(normalize(BLOBS)).labels_
    assert same(bare(BLOBS, method="kmeans", k=4, init=init, restarts=10).assignments, expected)


def test_restarts_seed_and_stopping_take_effect():
    points = np.random.default_rng(0).normal(size=(200, 6))

    def rss(**options):
        found = bare(points, method="kmeans", k=8, **options)
        return measures.rss(normalize(points) @ normalize(points).T, found.assignments)

    assert rss(restarts=30) < rss(restarts=1) < rss(restarts=1, max_iterations=1)
    assert rss(tolerance=0) < rss(tolerance=0.5)
    assert rss(seed=1) != rss(seed=2) == rss(seed=2)


@pytest.mark.parametrize("branches", [2, 3])
def test_divisive_gives_a_valid_tree_of_nested_splits(branches):
    coarse, fine = (bare(BLOBS, method="divisive", k=k, branches=branches) for k in (3, 7))
    assert hierarchy.is_valid_linkage(fine.tree.linkage)
    assert hierarchy.is_monotonic(fine.tree.linkage)
    assert all(len(set(coarse.assignments[group.indices])) == 1 for group in fine.clusters)
    assert same(bare(BLOBS, method="divisive", k=4).assignments, TRUTH)


@pytest.mark.parametrize("covariance", ["spherical", "diagonal", "full"])
def test_the_mixture_equals_scikit_learn(covariance):
    found = bare(BLOBS, method="gmm", k=4, covariance=covariance, dimensions=3, metric="euclidean")
    points = PCA(3).fit_transform(BLOBS)
    expected = GaussianMixture(4, covariance_type=covariance.removesuffix("onal"), random_state=0)
    assert same(found.assignments, expected.fit_predict(points))
    assert found.memberships == pytest.approx(expected.predict_proba(points).max(1), abs=0.02)


def test_a_result_between_two_components_is_also_listed_under_the_second():
    line = np.random.default_rng(0).normal(size=(120, 1)) + np.repeat([[0], [3]], 60, axis=0)
    found = bare(line, method="gmm", k=2, metric="euclidean")
    first, second = found.clusters
    assert first.also
    assert set(first.also) <= set(second.indices)
    assert (found.memberships[first.also] <= 0.9).all()


@given(seeds, st.integers(2, 8))
def test_the_measures_equal_scikit_learn(seed, k):
    random = np.random.default_rng(seed)
    points, groups = random.normal(size=(30, 4)), random.permutation(np.arange(30) % 9 % k)
    widths = measures.silhouettes(metrics.pairwise_distances(points), groups)
    assert widths == pytest.approx(metrics.silhouette_samples(points, groups), abs=1e-6)
    assert measures.calinski_harabasz(points @ points.T, groups) == pytest.approx(
        metrics.calinski_harabasz_score(points, groups)
    )


@pytest.mark.parametrize("method", ["hac", "kmeans"])
@pytest.mark.parametrize("select", ["auto", "silhouette", "ch"])
def test_each_criterion_keeps_its_scores_and_takes_the_best(method, select):
    found = bare(BLOBS, method=method, select=select, max_k=8)
    together = found.assignments[:, None] == found.assignments
    pairs = np.triu_indices(len(BLOBS), 1)
    expected = {
        "silhouette": metrics.silhouette_score(BLOBS, found.assignments, metric="cosine"),
        "ch": metrics.calinski_harabasz_score(normalize(BLOBS), found.assignments),
        "auto": np.corrcoef(together[pairs], metrics.pairwise.cosine_similarity(BLOBS)[pairs])[
            0, 1
        ],
    }
    assert list(found.scores) == list(found.rss) == list(range(2, 9))
    assert len(found.clusters) == max(found.scores, key=found.scores.get) == 4
    assert found.scores[4] == pytest.approx(expected[select])


def test_the_smallest_size_keeps_trivial_clusters_out():
    assert min(map(len, covey.cluster(JAGUAR, "jaguar", min_size=7).clusters)) >= 7


TEXTS = ["apple apple pear", "apple plum", "pear plum plum fig", "apple fig kiwi"]


def products(**options):
    found = covey.cluster(TEXTS, plain=True, k=2, metric="euclidean", language="en", **options)
    return found.space.products[np.ix_(found.rows, found.rows)]


@pytest.mark.parametrize("bounds", [{}, {"min_df": 2}, {"max_df": 0.5}])
def test_tfidf_equals_scikit_learn(bounds):
    vectors = TfidfVectorizer(sublinear_tf=True, **bounds).fit_transform(TEXTS).toarray()
    assert products(encoder="tfidf", **bounds) == pytest.approx(vectors @ vectors.T)


def test_tf_gives_probability_vectors():
    vectors = TfidfVectorizer(use_idf=False, norm="l1").fit_transform(TEXTS).toarray()
    assert products(encoder="tf") == pytest.approx(vectors @ vectors.T)

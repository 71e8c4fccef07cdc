from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from werkzeug.datastructures import MultiDict

import covey
from covey.clustering.tsne import tsne
from covey.webui import pictures
from covey.webui.browsing import Browsing
from covey.webui.facets import Facets, Tag, tags
from covey.webui.service import Service
from covey.webui.state import State
from tests.webui import corpus
from tests.webui.test_pages import Engine


def browse(results):
    service = Service(covey.Searcher(Engine(results)), {}, ())
    return Browsing.start(service, State.parse(MultiDict({"q": "jaguar", "top": "1000"})))


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=30))
def test_tiles_share_the_space_in_proportion(sizes):
    tiles = list(pictures.squarified(sizes, pictures.Box(0, 0, 100, 100)))
    shares = [tile.width * tile.height / 100**2 for tile in tiles]
    assert shares == pytest.approx([size / sum(sizes) for size in sizes])
    assert all(max(x + width, y + height) < 100.001 for x, y, width, height in tiles)
    for a, b in combinations(tiles, 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) < 1e-6


@pytest.mark.parametrize("copies", [0, 160, 900])
def test_no_dot_hides_another(copies):
    results = [*corpus.rows(), *["jaguar wild cat"] * copies]
    dots = pictures.scatter(browse(results)).dots
    assert len(set(dots.values())) == len(results)
    assert all(0 < dot.x < 100 and 0 < dot.y < 100 for dot in dots.values())


def test_the_dendrogram_names_every_cluster_beside_its_own_leaves():
    browsing = browse(list(corpus.rows()))
    drawn = pictures.dendrogram(browsing)
    assert sum(box.height for _, box in drawn.leaves) == pytest.approx(100)
    assert len(drawn.labels) == len(browsing.found.clusters)
    for group, label in drawn.labels:
        assert any(g is group and b.y <= label.y <= b.y + b.height for g, b in drawn.leaves)


def test_tsne_unrolls_what_a_projection_folds():
    turn = np.linspace(0, 6 * np.pi, 90)
    helix = np.column_stack([np.cos(turn), np.sin(turn), turn / 4])

    def neighbours_kept(points):
        nearest = np.argsort(cdist(points, points))[:, 1]
        return np.mean(abs(nearest - np.arange(len(points))) == 1)

    assert neighbours_kept(helix[:, :2]) < 0.1
    assert neighbours_kept(tsne(cdist(helix, helix, "sqeuclidean"), helix[:, :2])) > 0.9


def test_only_short_fields_that_repeat_and_differ_are_filters():
    fields = [
        {"kind": ["a", "b"][: n % 2 + 1], "serial": n, "same": "x", "long": "word " * (20 + n % 2)}
        for n in range(10)
    ]
    facets = Facets(dict(enumerate(map(tags, fields))))
    assert facets.counts(range(4)) == {"kind": [(Tag("kind", "a"), 4), (Tag("kind", "b"), 2)]}

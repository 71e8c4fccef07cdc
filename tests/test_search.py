import pytest

from covey import Searcher
from covey.errors import InputError, OptionError

PAPERS = [
    {"gist": f"jaguar {topic} {i}"} for topic in ("car engine", "cat jungle") for i in range(4)
]


class Shelf:
    def retrieve(self, query, top):
        return (paper for paper in PAPERS if query.split()[0] in paper["gist"])


@pytest.fixture
def searcher():
    return Searcher(Shelf(), fields={"text": "gist"}, k=2)


def test_any_retriever_gets_clusters_of_its_own_results(searcher):
    found = searcher.search("jaguar")
    assert sorted(group.indices for group in found.clusters) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert found.results[0] is PAPERS[0]
    assert len(searcher.search("jaguar", top=3).results) == 3


def test_results_can_be_filtered_between_the_halves(searcher):
    hits = searcher.retrieve("jaguar")[2:]
    assert searcher.cluster(hits, "jaguar").results == PAPERS[2:]


def test_a_search_overrides_the_defaults(searcher):
    options = searcher.search("jaguar", select="ch").options
    assert (options.k, options.select) == (None, "ch")


def test_mistakes_are_refused_at_once():
    with pytest.raises(InputError, match="retrieve"):
        Searcher(PAPERS)
    with pytest.raises(OptionError, match="Unknown option"):
        Searcher(Shelf(), clusters=3)

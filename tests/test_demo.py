import re

import pytest

from covey import demo

DOCSTRING = """Fit a :class:`~sklearn.tree.Tree` to ``X`` with *care* [1]_.

Read more in the :ref:`User Guide <tree>`. It is
fast (see Notes). The loss is:

.. math:: x^2

    An indented formula.

.. versionadded:: 1.0

Parameters
----------
depth : int
    How deep.

Notes
-----
Trees overfit.

Examples
--------
>>> fit()
"""


@pytest.fixture(scope="module")
def corpus():
    return list(demo.docstrings())


def test_only_prose_is_kept():
    assert demo.prose(DOCSTRING) == (
        "Fit a sklearn.tree.Tree to X with care.\n\nIt is fast.\n\nTrees overfit."
    )


def test_documents_have_the_names_that_users_know(corpus):
    packages = {document.id: document.fields["package"] for document in corpus}
    assert len(packages) == len(corpus) > 3000
    assert packages["sklearn.cluster.KMeans"] == "sklearn"
    assert packages["textwrap.wrap"] == "stdlib"
    assert set(packages.values()) == {"stdlib", *demo.LIBRARIES}
    assert not [name for name in packages if re.search(r"\.(tests|externals)\.|^pip\.", name)]


def test_no_markup_is_left(corpus):
    markup = re.compile(r"`|^>>> |:(ref|func|class|math):|User Guide|^\.\. |\]_\s", re.M)
    assert not [document.id for document in corpus if markup.search(document.text)]


@pytest.mark.parametrize("query", demo.QUERIES)
def test_each_suggested_query_finds_enough_to_cluster(corpus, query):
    assert sum(query in document.text.lower() for document in corpus) >= 25

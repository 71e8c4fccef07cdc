"""The three tests of the cluster hypothesis, on one query's results.

Each takes `marks`, which has a column for each result and holds 1 where it is relevant. Its first
row is the true judgements and the other rows are shuffles, so a test gives its own null.
"""

import numpy as np

from covey.clustering.arrays import TINY, Floats, Ints, Mask, members

SHUFFLES = 1_999
NEIGHBOURS = 5  # as Voorhees chose
BINS = np.linspace(-1, 1, 101)


def with_shuffles(relevant: Mask, random: np.random.Generator) -> Floats:
    marks: Floats = np.tile(relevant.astype("f4"), (1 + SHUFFLES, 1))
    random.permuted(marks[1:], axis=1, out=marks[1:])
    return marks


def similarity_gap(similarity: Floats, marks: Floats) -> Floats:
    """The mean similarity of two relevant results, less that of a relevant and another one."""
    size, count = marks.shape[1], marks[0].sum()
    apart = similarity - np.diag(similarity.diagonal())
    within = _among_marked(apart, marks)
    across = marks @ apart.sum(1) - within
    gap: Floats = within / (count * (count - 1)) - across / (count * (size - count))
    return gap


def distributions(similarity: Floats, relevant: Mask) -> Floats:
    """The shares of those two kinds of pair in each of BINS (Jardine and van Rijsbergen)."""
    rows = similarity[relevant].clip(-1, 1)
    within = rows[:, relevant][np.triu_indices(len(rows), 1)]
    return np.array([np.histogram(s, BINS)[0] / s.size for s in (within, rows[:, ~relevant])])


def nearest(similarity: Floats) -> Floats:
    """A 0/1 matrix that marks, in each result's row, its nearest neighbours (Voorhees)."""
    distances = -similarity
    np.fill_diagonal(distances, np.inf)
    order = np.argsort(distances, kind="stable")[:, : min(NEIGHBOURS, len(similarity) - 1)]
    links = np.zeros_like(similarity)
    np.put_along_axis(links, order, 1, axis=1)
    return links


def relevant_neighbours(links: Floats, marks: Floats) -> Floats:
    """The mean number of relevant results among a relevant result's nearest neighbours."""
    mean: Floats = _among_marked(links, marks) / marks[0].sum()
    return mean


def best_cluster(assignments: Ints, marks: Floats) -> tuple[Floats, Floats]:
    """The relevant results in the cluster with the best F1, and its size. Other is no cluster."""
    inside = np.pad(members(assignments), ((0, 0), (0, 1)))  # an empty one, in case there is none
    hits, sizes = marks @ inside, inside.sum(0)
    best = (hits / (sizes + marks[0].sum())).argmax(1)
    return hits[np.arange(len(marks)), best], sizes[best]


def effectiveness(hits: Floats, sizes: Floats, relevant: int) -> Floats:
    """Columns of precision, recall and F1, for sets of these sizes with so many relevant."""
    return np.stack(
        [hits / np.maximum(sizes, TINY), hits / relevant, 2 * hits / (sizes + relevant)], axis=-1
    )


def _among_marked(matrix: Floats, marks: Floats) -> Floats:
    """For each row of marks, the sum of the matrix over the pairs that are both marked."""
    sums: Floats = np.einsum("ij,ij->i", marks @ matrix, marks)
    return sums

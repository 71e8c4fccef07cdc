"""Array types and the few operations that every stage uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

OTHER = -1  # the group number of a result that fits nowhere
NO_ROW = -1  # the row of a result that a space, or its sample, does not hold
TINY = 1e-9


def unit(vectors: Floats) -> Floats:
    """Rows of length one. A zero row stays zero."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, TINY)[..., None]
    return scaled


def share(mask: Mask) -> float:
    return np.count_nonzero(mask) / max(1, len(mask))


def changes(values: Ints) -> Mask:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of up to 2**24 keys, by all but their lowest 24 bits.

    With each key's place in those bits, a plain sort does it, several times as quickly.
    """
    order: Ints = np.sort((keys & -(2**24)) + np.arange(len(keys))) & (2**24 - 1)
    return order


def best_of_each(groups: Ints, scores: Floats, count: int) -> Ints:
    """The places of each group's highest scores: by group, best first, earliest first.

    Groups are below 2**11 and scores are positive, so both fit one key: read as integers,
    positive floats keep their order. That is several times quicker than `np.lexsort`.
    """
    descending = 2**31 - 1 - scores.astype(np.float32).view(np.int32).astype(np.int64)
    order = stable_order(groups << 52 | descending << 21)
    ranked = groups[order]
    return order[np.arange(len(order)) - np.searchsorted(ranked, ranked) < count]


def centroid_cosines(products: Floats, inside: Floats) -> Floats:
    """Each vector's cosine with each group's centroid, from the vectors' inner products."""
    sums = products @ inside
    lengths = np.sqrt(np.abs(products.diagonal()[:, None] * np.vecdot(sums.T, inside.T)))
    return np.asarray(sums / np.maximum(lengths, TINY))


def cosines(products: Floats) -> Floats:
    """The cosines of vectors, from their inner products. A zero vector has cosine 0 with all."""
    squares = products.diagonal()
    scale = (squares > TINY) / np.sqrt(np.maximum(squares, TINY))
    scaled: Floats = products * scale
    scaled *= scale[:, None]
    return scaled


def members(groups: Ints) -> Floats:
    """A 0/1 matrix with a row for each result and a column for each group but Other."""
    matrix: Floats = (groups[:, None] == np.arange(groups.max(initial=OTHER) + 1)).astype("f4")
    return matrix


def renumbered(groups: Ints, kept: Mask) -> Ints:
    """The `kept` groups numbered without gaps, and the rest sent to Other."""
    numbers: Ints = np.append(np.where(kept, kept.cumsum() - 1, OTHER), OTHER)[groups]
    return numbers

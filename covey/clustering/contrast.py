"""Taking out of dense vectors, in place, what cannot tell them apart."""

import numpy as np
from numpy.typing import NDArray

from covey.clustering.arrays import Floats, unit
from covey.encoders import static

# Of the query's direction. All results share it, but those with more of it have more in common.
QUERY_REMOVED = 0.7
FEWEST_CENTRED = 4  # the mean of fewer vectors is mostly their own meaning
BLOCK = 2_000  # rows that are worked on together, to stay in the cache


def project(vectors: Floats, query: Floats | None, generic: Floats | None = None) -> None:
    """Leave unit vectors, without these orthonormal directions or most of the query's."""
    removed = np.zeros((0, vectors.shape[1]), vectors.dtype) if generic is None else generic
    if query is not None:
        query = QUERY_REMOVED**0.5 * unit(query - query @ removed.T @ removed)
        removed = np.vstack([removed, query])
    for start in range(0, len(vectors), BLOCK):
        block = vectors[start : start + BLOCK]
        block[:] = unit(block - block @ removed.T @ removed)


def centre(vectors: Floats, spoken: NDArray[np.str_], english: float, foreign: float) -> None:
    """Bring the mean cosine within each language down to the one that is given for it."""
    for language in set(spoken.tolist()):
        own = spoken == language
        rows = np.flatnonzero(own)
        if len(rows) < FEWEST_CENTRED:
            continue
        wanted = english if language == static.LANGUAGE else foreign
        mean = own.astype(vectors.dtype) @ vectors / len(rows)
        now = float(len(rows) * (mean @ mean) - 1) / (len(rows) - 1)
        if now > wanted:
            kept = (wanted * max(0, 1 - now) / (now * (1 - wanted))) ** 0.5
            for start in range(0, len(rows), BLOCK):
                block = rows[start : start + BLOCK]
                vectors[block] = unit(vectors[block] - (1 - kept) * mean)

"""Counts -> vectors: which words each result uses, and what it means."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from covey.clustering.arrays import TINY, Floats, Ints, share, unit
from covey.clustering.cells import Cells
from covey.clustering.representation import Representation
from covey.encoders import static
from covey.options import BUILT_IN_ENCODERS, Options

# Each block's share of a similarity: words, static vectors, and a model's or the caller's.
SHARES = (0.46, 0.54, 0.0)
SHARES_WITH_MODEL = (0.36, 0.3, 0.34)
SHARES_WITH_VECTORS = (0.27, 0.18, 0.55)  # a caller who passes vectors expects them to decide
FOREIGN_STATIC = 0.2  # of its share: to the table, other languages are little more than spelling

LONE = 0.6  # the weight of an English term that no other result has
IDF_POWER = 0.3  # beside static vectors: among one query's results, a frequent word is a topic
BROAD_IDF_POWER = 0.5  # on both blocks, as the results grow into a corpus, where it is noise
# Of the query's direction. All results share it, but those with more of it have more in common.
QUERY_REMOVED = 0.7
# The mean cosine that dense vectors may keep. All that they share beyond it is taken out, so that
# a narrow corpus, or a language that the encoder does not know, cannot look like one topic.
SHARED, SHARED_IF_FOREIGN, SHARED_BY_MODEL = 0.3, 0.0, 0.08
BLOCK = 2_000  # rows that are worked on together, to stay in the cache


@dataclass(frozen=True)
class Features:
    """Vectors in two blocks, which are never joined into one matrix."""

    dense: Floats
    sparse: Cells

    def products(self, size: int) -> tuple[Floats, Floats]:
        """The inner products among the first `size` rows, within each block."""
        dense = self.dense[:size]
        return dense @ dense.T, self.sparse.take(np.arange(size)).products()

    def towards(self, inside: Floats) -> Floats:
        """Each row's cosine with the sum of each group of the first rows."""
        matrix = self.sparse.csr()
        dense, sparse = self.dense[: len(inside)].T @ inside, matrix[: len(inside)].T @ inside
        sums = np.sqrt((dense * dense).sum(0) + (sparse * sparse).sum(0))
        rows = np.sqrt(np.einsum("ij,ij->i", self.dense, self.dense) + self.sparse.row_sums(2))
        cosines: Floats = self.dense @ dense + matrix @ sparse
        cosines /= np.maximum(sums, TINY)
        cosines /= np.maximum(rows, TINY)[:, None]
        return cosines


def features(known: Representation, rows: Ints, options: Options) -> Features:
    """The vectors of some results, weighted and centred among themselves."""
    counts = known.counts.take(rows)
    spread = counts.spread()
    kept = (spread >= options.min_df) & (spread <= options.max_df * len(rows))
    counts = counts if kept[spread > 0].all() else counts.where(kept[counts.columns])
    if options.encoder != "tf":
        counts = counts.holding(np.minimum(counts.values, 1 + np.log(np.maximum(counts.values, 1))))
    if options.plain:
        return _plain(known, rows, counts)

    lone = 1 if known.foreign[rows].any() else LONE  # a foreign word still shares its parts
    rarity = idf(counts) ** (BROAD_IDF_POWER * breadth(len(rows)))
    counts = counts.weighted(known.specificity * rarity * np.where(spread > 1, 1, lone))
    lexical, meant, modelled = _shares(known, rows)
    spoken = np.array(known.analysis.languages)[rows]
    blocks: list[Floats] = [np.zeros((len(rows), 0), np.float32)]
    if meant:
        vectors = _without(_static(known, counts), known.query_vector, static.generic_directions())
        blocks.append(meant**0.5 * _contrasted(vectors, spoken, SHARED, SHARED_IF_FOREIGN))
    if known.embedding is not None:
        vectors = _without(known.embedding.vectors[rows], known.embedding.query)
        blocks.append(modelled**0.5 * _contrasted(vectors, spoken, *[SHARED_BY_MODEL] * 2))
    dense = blocks[1] if len(blocks) == 2 else np.hstack(blocks)
    return Features(dense, _lexical(known, rows, counts).normalised(lexical**0.5))


def _plain(known: Representation, rows: Ints, counts: Cells) -> Features:
    nothing = np.zeros((len(rows), 0))
    if known.embedding is not None:
        return Features(known.embedding.vectors[rows], counts.where(counts.rows < 0))
    if known.options.encoder == "tf":
        return Features(nothing, counts.normalised(power=1))
    if known.options.encoder == "tfidf":
        return Features(nothing, counts.weighted(idf(counts)).normalised())
    return Features(unit(_static(known, counts).astype(float)), counts.where(counts.rows < 0))


def breadth(size: int) -> float:
    """0 for a page of search results, rising to 1 for a set that is more like a corpus."""
    return min(1, max(0, math.log10(max(1, size) / 100)))


def idf(counts: Cells) -> Floats:
    return 1 + np.log((1 + counts.shape[0]) / (1 + counts.spread()))


def _shares(known: Representation, rows: Ints) -> list[float]:
    given = SHARES_WITH_VECTORS if known.options.encoder in BUILT_IN_ENCODERS else SHARES_WITH_MODEL
    lexical, meant, modelled = SHARES if known.embedding is None else given
    meant *= 1 - share(known.foreign[rows]) * (1 - FOREIGN_STATIC)
    meant *= known.options.encoder not in ("tfidf", "tf")
    return [part / (lexical + meant + modelled) for part in (lexical, meant, modelled)]


def _lexical(known: Representation, rows: Ints, counts: Cells) -> Cells:
    counts = counts.where(~known.in_query[counts.columns])
    if known.options.encoder == "tf":
        return counts
    if known.foreign[rows].any():
        parts = counts.expanded(known.fragments, known.fragments.max(initial=0) + 1)
        counts = Cells.summed(parts.rows, parts.columns, parts.values, parts.shape)
    elif known.options.encoder != "tfidf":
        return counts.weighted(idf(counts) ** IDF_POWER)
    return counts.weighted(idf(counts))


def _static(known: Representation, counts: Cells) -> Floats:
    pieces = counts.expanded(known.analysis.entries["pieces"], len(static.table())).csr()
    vectors: Floats = pieces.astype(np.float32, copy=False) @ static.table()
    return vectors


def _without(vectors: Floats, query: Floats | None, generic: Floats | None = None) -> Floats:
    """Unit vectors, made in place, without these orthonormal directions or most of the query's."""
    removed = np.zeros((0, vectors.shape[1]), vectors.dtype) if generic is None else generic
    if query is not None:
        query = QUERY_REMOVED**0.5 * unit(query - query @ removed.T @ removed)
        removed = np.vstack([removed, query])
    for start in range(0, len(vectors), BLOCK):
        block = vectors[start : start + BLOCK]
        block[:] = unit(block - block @ removed.T @ removed)
    return vectors


def _contrasted(vectors: Floats, spoken: NDArray[np.str_], shared: float, foreign: float) -> Floats:
    """Each language centred apart, because a language is itself something that vectors share."""
    for language in set(spoken.tolist()):
        own = spoken == language
        own = slice(None) if own.all() else own  # which saves a copy
        vectors[own] = _centred(vectors[own], shared if language == static.LANGUAGE else foreign)
    return vectors


def _centred(vectors: Floats, shared: float) -> Floats:
    """Unit vectors with just enough of their mean taken out that their mean cosine is `shared`."""
    size = len(vectors)
    if size < 4:
        return vectors
    mean = vectors.sum(0) / size
    now = float(size * (mean @ mean) - 1) / (size - 1)
    if now <= shared:
        return vectors
    kept = (shared * max(0, 1 - now) / (now * (1 - shared))) ** 0.5
    return unit(vectors - (1 - kept) * mean)

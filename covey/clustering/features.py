"""Counts -> vectors: which words each result uses, and what it means."""

from dataclasses import dataclass

import numpy as np

from covey.clustering.arrays import TINY, Floats, Ints, unit
from covey.clustering.cells import Cells
from covey.clustering.representation import Representation
from covey.encoders import static
from covey.options import Options

# Each block's share of a similarity: words, static vectors, and a model's or the caller's.
SHARES = (0.48, 0.52, 0.0)
SHARES_WITH_MODEL = (0.3, 0.2, 0.5)
FOREIGN_STATIC = 0.2  # of its share: to the table, other languages are little more than spelling

LONE = 0.6  # the weight of a term that no other result has
IDF_POWER = 0.3  # beside static vectors: among one query's results, a frequent word is a topic
STRENGTH_POWER = 0.25
# Of the query's direction. Results share it, but those that hold more of it have more in common.
QUERY_REMOVED = 0.7
# The mean cosine that dense vectors may keep. All that they share beyond it is taken out, so that
# a narrow corpus, or a language that the encoder does not know, cannot look like one topic.
SHARED = 0.3
SHARED_IF_FOREIGN = 0.0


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

    counts = counts.weighted(known.specificity * np.where(spread > 1, 1, LONE))
    lexical, meant, modelled = _shares(known, rows)
    blocks = [np.zeros((len(rows), 0), np.float32)]
    if meant:
        generic = static.generic_directions()
        both = _static(known, counts), known.query_vector
        vectors, query = (each - each @ generic.T @ generic for each in both)
        blocks.append(meant**0.5 * _contrasted(known, rows, vectors, query))
    if known.embedding is not None:
        vectors = known.embedding.vectors[rows]
        blocks.append(modelled**0.5 * _contrasted(known, rows, vectors, known.embedding.query))
    return Features(np.hstack(blocks), _lexical(known, rows, counts).normalised(lexical**0.5))


def _plain(known: Representation, rows: Ints, counts: Cells) -> Features:
    nothing = np.zeros((len(rows), 0))
    if known.embedding is not None:
        return Features(known.embedding.vectors[rows], counts.where(counts.rows < 0))
    if known.options.encoder == "tf":
        return Features(nothing, counts.normalised(power=1))
    if known.options.encoder == "tfidf":
        return Features(nothing, counts.weighted(idf(counts)).normalised())
    return Features(unit(_static(known, counts).astype(float)), counts.where(counts.rows < 0))


def idf(counts: Cells) -> Floats:
    return 1 + np.log((1 + counts.shape[0]) / (1 + counts.spread()))


def _shares(known: Representation, rows: Ints) -> list[float]:
    lexical, meant, modelled = SHARES if known.embedding is None else SHARES_WITH_MODEL
    meant *= 1 - known.foreign_share(rows) * (1 - FOREIGN_STATIC)
    meant *= known.options.encoder not in ("tfidf", "tf")
    return [share / (lexical + meant + modelled) for share in (lexical, meant, modelled)]


def _lexical(known: Representation, rows: Ints, counts: Cells) -> Cells:
    counts = counts.where(~known.in_query[counts.columns])
    if known.options.encoder == "tf":
        return counts
    if not known.foreign[rows].any():
        if known.options.encoder == "tfidf":
            return counts.weighted(idf(counts))
        return counts.weighted(idf(counts) ** IDF_POWER * known.strengths**STRENGTH_POWER)
    parts = counts.expanded(known.fragments, known.fragments.max(initial=0) + 1)
    parts = Cells.summed(parts.rows, parts.columns, parts.values, parts.shape)
    return parts.weighted(idf(parts) ** FOREIGN_IDF)


FOREIGN_IDF = 1


def _static(known: Representation, counts: Cells) -> Floats:
    pieces = counts.expanded(known.pieces, len(static.table())).csr()
    vectors: Floats = pieces.astype(np.float32, copy=False) @ static.table()
    return vectors


def _contrasted(known: Representation, rows: Ints, vectors: Floats, query: Floats | None) -> Floats:
    """Unit vectors, less what cannot tell them apart."""
    if query is not None:
        query = unit(query)
        vectors = vectors - (QUERY_REMOVED * (vectors @ query))[:, None] * query
    vectors = unit(vectors)
    spoken = known.analysis.languages
    if not known.foreign.any():
        return _centred(vectors, SHARED)
    for language in set(spoken):
        own = np.array(spoken)[rows] == language
        shared = SHARED if language == static.LANGUAGE else SHARED_IF_FOREIGN
        vectors[own] = _centred(vectors[own], shared)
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

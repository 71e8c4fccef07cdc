"""Counts -> vectors: which words each result uses, and what it means."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.clustering import contrast
from covey.clustering.arrays import TINY, Floats, Ints, share, unit
from covey.clustering.cells import Cells
from covey.clustering.representation import Representation
from covey.encoders import static
from covey.options import BUILT_IN_ENCODERS, Options


class Shares(NamedTuple):
    """Each block's share of a similarity."""

    words: float
    static: float
    model: float  # or the caller's vectors


SHARES = Shares(words=0.46, static=0.54, model=0)
SHARES_WITH_MODEL = Shares(words=0.36, static=0.3, model=0.34)
SHARES_WITH_VECTORS = Shares(
    words=0.27, static=0.18, model=0.55
)  # the caller expects them to decide
FOREIGN_STATIC = 0.2  # of its share: to the table, other languages are little more than spelling

# These two hold beside static vectors that know the language, and rise to 1 without them.
LONE = 0.6  # the weight of a term that no other result has
IDF_POWER = 0.3  # among one query's results, a frequent word is a topic
BROAD_IDF_POWER = 0.5  # on both blocks, as the results grow into a corpus, where it is noise
# The mean cosine that dense vectors may keep, in English and in other languages. All that they
# share beyond it is taken out, so that neither a narrow corpus nor a language is one topic.
SHARED = (0.3, 0.0)
SHARED_IN_A_CORPUS = (0.1, 0.0)  # there, what results share is mostly the corpus's own subject
SHARED_BY_MODEL = (0.08, 0.08)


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
    if options.min_df > 1 or options.max_df < 1:
        kept = (spread >= options.min_df) & (spread <= options.max_df * len(rows))
        counts = counts.where(kept[counts.columns])
    if options.encoder != "tf":
        counts = counts.holding(np.minimum(counts.values, 1 + np.log(np.maximum(counts.values, 1))))
    if options.plain:
        return _plain(known, rows, counts)

    foreign = share(known.foreign[rows])
    lone = np.where(spread > 1, 1, LONE + (1 - LONE) * foreign)
    rarity = idf(counts) ** (BROAD_IDF_POWER * breadth(len(rows)))
    counts = counts.weighted(known.specificity * rarity * lone)
    shares = _shares(known, foreign)
    dense = _dense(known, rows, counts, shares)
    return Features(dense, _lexical(known, counts, foreign).normalised(shares.words**0.5))


def breadth(size: int) -> float:
    """0 for a page of search results, rising to 1 for a set that is more like a corpus."""
    return min(1, max(0, math.log10(max(1, size) / 100)))


def idf(counts: Cells) -> Floats:
    return 1 + np.log((1 + counts.shape[0]) / (1 + counts.spread()))


def _plain(known: Representation, rows: Ints, counts: Cells) -> Features:
    no_dense, no_sparse = np.zeros((len(rows), 0)), counts.emptied()
    if known.embedding is not None:
        return Features(known.embedding.vectors[rows], no_sparse)
    if known.options.encoder == "tf":
        return Features(no_dense, counts.normalised(power=1))
    if known.options.encoder == "tfidf":
        return Features(no_dense, counts.weighted(idf(counts)).normalised())
    return Features(unit(_static(known, counts).astype(float)), no_sparse)


def _shares(known: Representation, foreign: float) -> Shares:
    encoder = known.options.encoder
    given = SHARES_WITH_VECTORS if encoder in BUILT_IN_ENCODERS else SHARES_WITH_MODEL
    shares = SHARES if known.embedding is None else given
    trust = 0 if encoder in ("tfidf", "tf") else 1 - foreign * (1 - FOREIGN_STATIC)
    shares = shares._replace(static=shares.static * trust)
    return Shares(*(each / sum(shares) for each in shares))


def _dense(known: Representation, rows: Ints, counts: Cells, shares: Shares) -> Floats:
    """The static vectors beside the model's, each with the length that gives it its share."""
    spoken = np.array(known.analysis.languages)[rows]
    blocks = []
    if shares.static:
        blocks.append(_static(known, counts))
        contrast.project(blocks[-1], known.query_vector, static.generic_directions())
        contrast.centre(blocks[-1], spoken, *(SHARED_IN_A_CORPUS if known.frequencies else SHARED))
        blocks[-1] *= shares.static**0.5
    if known.embedding is not None:
        blocks.append(known.embedding.vectors[rows])
        contrast.project(blocks[-1], known.embedding.query)
        contrast.centre(blocks[-1], spoken, *SHARED_BY_MODEL)
        blocks[-1] *= shares.model**0.5
    return blocks[0] if len(blocks) == 1 else np.hstack([np.zeros((len(rows), 0), "f4"), *blocks])


def _static(known: Representation, counts: Cells) -> Floats:
    pieces = counts.expanded(known.analysis.pieces, len(static.table())).csr()
    vectors: Floats = pieces.astype(np.float32, copy=False) @ static.table()
    return vectors


def _lexical(known: Representation, counts: Cells, foreign: float) -> Cells:
    counts = counts.where(~known.in_query[counts.columns])
    if known.options.encoder == "tf":
        return counts
    if foreign:
        parts = counts.expanded(known.fragments, known.fragments.max(initial=0) + 1)
        counts = Cells.summed(parts.rows, parts.columns, parts.values, parts.shape)
    power = 1 if known.options.encoder == "tfidf" else IDF_POWER + (1 - IDF_POWER) * foreign
    return counts.weighted(idf(counts) ** power)

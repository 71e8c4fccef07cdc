"""Tokens -> vectors: what each result says in words, and what it means."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from covey.clustering.analysis import CONTENT, Analysis
from covey.clustering.arrays import TINY, Floats, Ints, unit
from covey.encoders import static
from covey.options import Options


@dataclass(frozen=True)
class Embedding:
    """Dense vectors of the results, and of the query if there is one."""

    vectors: Floats
    query: Floats | None


@dataclass(frozen=True)
class Features:
    """Vectors in two blocks, so that a result's inner product with another is the blocks' sum."""

    dense: Floats
    sparse: csr_array

    def __getitem__(self, rows: slice) -> "Features":
        return Features(self.dense[rows], self.sparse[rows])

    def products(self) -> Floats:
        products: Floats = self.dense @ self.dense.T + (self.sparse @ self.sparse.T).toarray()
        return products


@dataclass(frozen=True)
class Representation:
    """All that is known of the results before any subset of them is chosen."""

    analysis: Analysis
    embedding: Embedding | None
    options: Options

    @cached_property
    def counts(self) -> csr_array:
        a = self.analysis
        kept = ((a.form_kinds == CONTENT) if self.options.plain else a.topical)[a.token_forms]
        at = (a.token_rows[kept], a.form_terms[a.token_forms[kept]])
        return csr_array((np.ones(kept.sum(), "f4"), at), shape=(a.size, len(a.terms)))

    @cached_property
    def meanings(self) -> Floats:
        a = self.analysis
        pieces = [form.pieces for form in a.forms]
        ends = np.cumsum([0, *map(len, pieces)])
        columns = np.fromiter(chain.from_iterable(pieces), np.intp)
        shape = (len(pieces), len(static.table()))
        spelling = csr_array((np.ones(len(columns), "f4"), columns, ends), shape=shape)
        at = (a.token_rows, a.token_forms)
        counts = csr_array((np.ones(len(a.token_rows), "f4"), at), shape=(a.size, len(pieces)))
        vectors = unit(counts @ spelling @ static.table())
        query = unit(static.table()[[p for f in a.query_forms for p in f.pieces]].sum(0))
        return unit(vectors - np.outer(vectors @ query, query))

    def usable(self) -> Ints:
        if self.options.plain:
            return np.arange(self.analysis.size)
        return np.flatnonzero(np.diff(self.counts.indptr))

    def features(self, rows: Ints) -> Features:
        weights = self.counts[rows]
        df = np.bincount(weights.indices, minlength=weights.shape[1])
        weights.data = (1 + np.log(weights.data)) * (1 + np.log((1 + len(rows)) / (1 + df)))[
            weights.indices
        ].astype("f4")
        of = np.repeat(np.arange(len(rows)), np.diff(weights.indptr))
        weights.data /= np.sqrt(np.bincount(of, weights.data**2) + TINY)[of].astype("f4")
        dense = self.meanings if self.embedding is None else unit(self.embedding.vectors)
        return Features(dense[rows] * 0.5**0.5, weights * 0.5**0.5)

"""Tokens -> counts of terms, and what is known of each term."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.clustering.analysis import Analysis
from covey.clustering.arrays import Floats, Ints, Mask, share
from covey.clustering.cells import Cells
from covey.clustering.lexicon import NUMBER, STOP
from covey.encoders import static
from covey.errors import OptionError
from covey.options import BUILT_IN_ENCODERS, Options
from covey.text import languages, words

Frequencies = Callable[[Sequence[str]], Sequence[float]]

PART_WEIGHTS = np.array([1.5, 0.3, 1.0], np.float32)  # title, site, text
KIND_WEIGHTS = np.array([0, 0, 0.25, 0.7, 1], np.float32)  # noise, stop, weak, number, content
# Chinese and Japanese stop words are kept, because their characters are parts of other words.
LOGOGRAPHIC = ("zh", "ja")
LOGOGRAPHIC_WEIGHTS = np.array([0, 1, 1, 0.2, 1], np.float32)
# With no query, the terms that this share of at least so many results hold are taken for it.
QUERY_SPREAD, FEWEST_FOR_A_QUERY = 0.8, 10
STRONGEST = 22  # a static vector is longer than this only because its word has many pieces
LOOKED_UP = 100  # the most widespread terms, whose frequency in the corpus is worth asking for
LEAST_SPECIFICITY = 0.05
PREFIXES = (3, 5)  # letters; these link what a stemmer leaves apart in agglutinating languages


@dataclass(frozen=True)
class Embedding:
    """A model's or the caller's vectors of the results, and perhaps of the query."""

    vectors: Floats
    query: Floats | None


@dataclass(frozen=True)
class Representation:
    """All that is known of the results before any subset of them is chosen."""

    analysis: Analysis
    query: str
    embedding: Embedding | None
    frequencies: Frequencies | None
    options: Options

    @property
    def size(self) -> int:
        return len(self.analysis.languages)

    @cached_property
    def foreign(self) -> Mask:
        """For each result, whether its language is unknown to the static table."""
        return np.array([each != static.LANGUAGE for each in self.analysis.languages], bool)

    @cached_property
    def logographic(self) -> Mask:
        return np.array([each in LOGOGRAPHIC for each in self.analysis.languages], bool)

    @cached_property
    def counts(self) -> Cells:
        """Results by terms, with a word counting for more in a title and less if it is weak."""
        tokens = self.analysis.tokens
        by_kind = KIND_WEIGHTS[tokens.kinds]
        if self.logographic.any():
            own = self.logographic[tokens.rows]
            by_kind[own] = LOGOGRAPHIC_WEIGHTS[tokens.kinds[own]]
        at = np.flatnonzero(by_kind > 0)
        weights = PART_WEIGHTS[tokens.parts[at]] * by_kind[at]
        weights = np.ones(len(at)) if self.options.plain else weights
        shape = self.size, len(self.analysis.usual)
        return Cells.summed(tokens.rows[at], tokens.terms[at], weights, shape)

    @cached_property
    def in_query(self) -> Mask:
        """For each term, whether it is the query's or, for want of one, in nearly every result."""
        if self.query.strip() or self.size < FEWEST_FOR_A_QUERY:
            return self.analysis.holds([self.query])
        shared: Mask = (self.counts.spread() >= QUERY_SPREAD * self.size) & self.analysis.content
        # If they are most of what is said, the results are near-copies, and they are the topic.
        return shared & (share(shared[self.counts.columns]) < 0.5)

    @cached_property
    def strengths(self) -> Floats:
        """For each term, how much such a word tends to matter."""
        return np.minimum(static.strengths(self.analysis.pieces), STRONGEST)

    @cached_property
    def query_vector(self) -> Floats:
        written = words.split(self.query) or self.analysis.spellings(np.flatnonzero(self.in_query))
        asked = [words.lower(word, static.LANGUAGE) for word in written]
        vector: Floats = static.table()[static.pieces(asked).ravel()].sum(0)
        return vector

    @cached_property
    def specificity(self) -> Floats:
        """For each term, the part of its use here that the whole corpus does not explain."""
        specificity = np.ones(self.counts.shape[1])
        if self.frequencies is None or self.options.plain or not len(self.counts.values):
            return specificity
        here = self.counts.spread() / self.size
        widespread = np.argsort(-here, kind="stable")[: min(LOOKED_UP, np.count_nonzero(here))]
        language = statistics.mode(self.analysis.languages)
        terms = [languages.term(word, language) for word in self.analysis.spellings(widespread)]
        everywhere = np.array(self.frequencies(terms), float)
        if everywhere.shape != widespread.shape or not np.isfinite(everywhere).all():
            raise OptionError("frequencies must give one number for each term.", "frequencies")
        explained = everywhere / here[widespread]
        # The results are part of the corpus, and may be all of it, which explains this much of any.
        explained -= np.sort(explained)[len(explained) // 10]
        specificity[widespread] = np.clip(1 - explained, LEAST_SPECIFICITY, 1)
        return specificity

    @cached_property
    def fragments(self) -> Ints:
        """For each term, numbers from 1 for itself and, if it is foreign, for its parts."""
        counts = self.counts
        table = np.zeros((counts.shape[1], 5), np.intp)
        table[:, 0] = 1 + np.arange(len(table))
        numbers: dict[str, int] = {}
        foreign = np.unique(counts.columns[self.foreign[counts.rows]])
        for term, word in zip(foreign.tolist(), self.analysis.spellings(foreign), strict=True):
            parts = _parts(words.unaccent(word))
            found = [numbers.setdefault(part, len(table) + 1 + len(numbers)) for part in parts]
            table[term, 1 : 1 + len(found)] = found
        return table

    def usable(self) -> Ints:
        """The results that say something beyond the query."""
        if self.options.plain:
            return np.arange(self.size)
        tokens = self.analysis.tokens
        telling = (tokens.kinds > STOP) & (tokens.kinds != NUMBER)
        if self.query.strip():
            telling &= ~self.in_query[tokens.terms]
        usable = np.zeros(self.size, bool)
        usable[tokens.rows[telling]] = True
        if self.embedding is not None:
            # If hardly any has words, the caller means the vectors to speak for themselves.
            wordless = 2 * usable.sum() < self.size and self.options.encoder in BUILT_IN_ENCODERS
            usable = (usable | wordless) & self.embedding.vectors.any(1)
        return np.flatnonzero(usable)


def _parts(word: str) -> list[str]:
    if word[:1] >= "\u3400":  # a Han character or a Korean syllable has a meaning of its own
        return list(word[:4])
    return [word[:length] for length in PREFIXES]

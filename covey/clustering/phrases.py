"""Finding the phrases that could name each cluster."""

from collections.abc import Iterator
from statistics import mode
from typing import NamedTuple

import numpy as np

from covey.clustering.analysis import SITE, TEXT, Tokens
from covey.clustering.arrays import Floats, Ints, Mask
from covey.clustering.lexicon import CONTENT, MARK, STOP, TOKEN
from covey.clustering.representation import Representation

MAX_WORDS = 5
CONSIDERED = 25  # phrases a cluster
REACH_POWER = 0.6  # below 1, so that a full name can beat a word of it that is in more results
QUERY_WEIGHT = 0.1  # of the best term's: "Atari Jaguar" reads better than "Atari"
SEED_WEIGHT = 0.1  # of the best term's; a phrase holds at least one such term
LONE_WEIGHT = 0.5  # of the best term's; then even a word that only one result has is a candidate
# What a phrase keeps of its score for each further word, stop word, and for a dangling end.
WORD_COST, STOP_COST, DANGLING_COST = 0.8, 0.85, 0.6
CONTINUED = 0.55  # a phrase that goes on with the same word this often is a fragment
LOWER = 3
EXAMINED = 30  # occurrences, for its spelling and its neighbours

_OFFSETS = np.arange(MAX_WORDS)
_HASH = np.random.default_rng(0).integers(2**62, size=MAX_WORDS + 1) | 1


class Phrase(NamedTuple):
    terms: list[int]
    score: float
    reach: float  # the number of its cluster's results that hold it
    starts: list[int]  # its places among the tokens


class Phrases:
    """The runs of words that recur in a cluster, scored by their terms' weights and their reach."""

    def __init__(
        self, known: Representation, tokens: Tokens, groups: Ints, weights: Floats, spread: Ints
    ) -> None:
        """`groups` is each token's cluster. `weights` and `spread` are clusters by terms."""
        self._known, self._tokens = known, tokens
        alone = spread.max(1, initial=0) == 1  # nothing recurs in these clusters
        cells = groups * weights.shape[1] + tokens.terms
        weight = (weights / np.maximum(weights.max(1, initial=0), 1e-30)[:, None]).ravel()[cells]
        recurs = (spread.ravel()[cells] > 1) | (weight >= LONE_WEIGHT)
        starts, lengths, keys, gains = _occurrences(tokens, weight, recurs, known.in_query)

        # Sorted by key, the occurrences fall into runs: one for each phrase of each cluster.
        keys += groups[starts] * _HASH[-1]
        order = np.argsort(keys, kind="stable")
        starts, keys = starts[order], keys[order]
        fresh = _changes(keys)
        firsts = np.flatnonzero(fresh)
        reach = np.bincount(fresh.cumsum() - 1, fresh | _changes(tokens.rows[starts]))
        owners, lengths = groups[starts[firsts]], lengths[order[firsts]]
        scores = gains[order[firsts]] * reach**REACH_POWER
        kept = np.flatnonzero((reach > 1) | (lengths == 1) | alone[owners])
        ranked = kept[np.lexsort((starts[firsts[kept]], -scores[kept], owners[kept]))]

        self._starts = starts
        self._runs = np.stack([firsts, np.append(firsts, len(keys))[1:], lengths], 1)[ranked]
        self._worth = np.stack([scores, reach], 1)[ranked]
        self._shelves = np.searchsorted(owners[ranked], np.arange(len(weights) + 1)).tolist()

    def of(self, group: int) -> Iterator[Phrase]:
        """A cluster's phrases, best first."""
        first, end = self._shelves[group : group + 2]
        shelf = slice(first, min(end, first + CONSIDERED))
        for (a, b, length), worth in zip(
            self._runs[shelf].tolist(), self._worth[shelf].tolist(), strict=True
        ):
            starts = self._starts[a:b].tolist()
            yield Phrase(
                self._tokens.terms[starts[0] : starts[0] + length].tolist(), *worth, starts
            )

    def rows(self, phrase: Phrase) -> set[int]:
        """The results of its cluster that hold it."""
        return set(map(self._tokens.rows.item, phrase.starts))

    def is_fragment(self, phrase: Phrase) -> bool:
        """Whether it is nearly always part of something longer: "Hot Chili" or "Francisco"."""
        tokens, in_query, starts = self._tokens, self._known.in_query, self._examined(phrase)
        for offset, edge in ((-1, phrase.terms[0]), (len(phrase.terms), phrase.terms[-1])):
            places = [
                start + offset for start in starts if tokens.kinds.item(start + offset) > STOP
            ]
            if len(places) > CONTINUED * len(starts):
                beside = list(map(tokens.terms.item, places))
                term = max(beside, key=beside.count)
                # The query goes without saying, but it must not be cut in two.
                needed = in_query[edge] or not in_query[term]
                if needed and beside.count(term) > CONTINUED * len(starts):
                    return True
        return False

    def spelling(self, phrase: Phrase) -> str:
        """As it is most often written."""
        records, length = self._tokens.records, len(phrase.terms)
        ways = [records[start : start + length].tobytes() for start in self._examined(phrase)]
        # A capital may only begin a sentence or a heading, whereas lower case is always meant.
        choices = {way: np.frombuffer(way, TOKEN).tolist() for way in ways}
        usual = max(choices, key=lambda way: ways.count(way) * (1 if choices[way][0][3] else LOWER))
        usual = [token[0] for token in choices[usual]]
        (_, first), *rest = [self._known.analysis.lexicon.forms[form] for form in usual]
        text = first + "".join([joiner + word for joiner, word in rest])
        return text.removesuffix("'s").removesuffix("’s")

    def _examined(self, phrase: Phrase) -> list[int]:
        """Its places in running text, if it has a few: titles repeat, and capitalise every word."""
        starts = phrase.starts[:EXAMINED]
        running = [start for start in starts if self._tokens.parts.item(start) == TEXT]
        return running if len(running) > 1 else starts


def _occurrences(
    tokens: Tokens, weight: Floats, recurs: Mask, in_query: Mask
) -> tuple[Ints, Ints, Ints, Floats]:
    """Where each candidate starts, its length, a hash of its terms, and its worth."""
    kinds, records = tokens.kinds, tokens.records
    stop = kinds == STOP
    word = (kinds != MARK) & (tokens.parts != SITE) & (recurs | stop)
    # A phrase neither starts nor ends on a stop word, or inside "breath-hold" or "os.path".
    edge = word & ~stop
    opens = np.flatnonzero(edge & ~records["bound"])
    closes = edge & ~np.append(records["bound"], False)[1:]
    window = np.minimum(opens[:, None] + _OFFSETS, len(kinds) - 1)
    at, last = np.divmod(np.flatnonzero(closes[window]), MAX_WORDS)

    def total(values: Floats | Mask) -> Floats:
        sums: Floats = np.append(0, values.cumsum())
        return sums[opens[at] + last + 1] - sums[opens[at]]

    seeded = total((kinds == CONTENT) & (weight >= SEED_WEIGHT)) > 0
    kept = np.flatnonzero(seeded & (total(~word) == 0))
    at, last = at[kept], last[kept]
    starts = opens[at]
    keys = ((1 + tokens.terms[window[at]]) * (last[:, None] >= _OFFSETS)) @ _HASH[:-1]
    # Stop words belong inside a name ("Gears of War"). Elsewhere they make a piece of a sentence.
    stops = total(stop) * (1 + (total(edge & ~records["capital"]) > 0))
    fluency = (
        WORD_COST**last * STOP_COST**stops * DANGLING_COST ** records["dangling"][starts + last]
    )
    worth = total(edge * (weight + QUERY_WEIGHT * in_query[tokens.terms]))
    return starts, last + 1, keys, (fluency * worth).astype(np.float32)


def _changes(values: Ints) -> Mask:
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes

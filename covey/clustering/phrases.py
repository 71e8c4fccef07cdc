"""Finding the runs of words that could name each cluster."""

from math import log
from typing import NamedTuple

import numpy as np

from covey.clustering.analysis import SITE, Tokens
from covey.clustering.arrays import TINY, Floats, Ints, Mask, best_of_each, changes, stable_order
from covey.clustering.lexicon import CONTENT, STOP
from covey.text.scanning import BREAK, JOINER, LOWER

MAX_WORDS = 5
MAX_CHARS = 50
COMMON_WORDS = 3  # "verify my identity"; a longer phrase is a name, or a piece of a sentence
CONSIDERED = 18  # phrases a cluster
REACH_POWER = 0.48  # below 1, so that a full name can beat a word of it that is in more results
COVERING = 0.12  # of its cluster; a phrase that fewer results hold loses in proportion
# What a phrase keeps of its score for each further word, each stop word, and a dangling end.
WORD_COST, STOP_COST, DANGLING_COST = 0.8, 0.8, 0.65
COMPOUND_GAIN = 1.55  # a common word beside the query often names a sense: "decision tree"
# These are shares of the weight of the cluster's best term.
SEED_WEIGHT = 0.1  # a phrase holds at least one term this weighty
LONE_WEIGHT = 0.5  # with this much, even a word that only one result has is a candidate

_OFFSETS = np.arange(MAX_WORDS)
_HASH = np.random.default_rng(0).integers(2**62, size=MAX_WORDS + 1) | 1


class Phrase(NamedTuple):
    terms: list[int]
    score: float
    reach: float  # the number of its cluster's results that hold it
    starts: list[int]  # its places among the tokens


def candidates(
    tokens: Tokens, groups: Ints, weights: Floats, spread: Ints, sizes: Ints, in_query: Mask
) -> list[list[Phrase]]:
    """Each cluster's best phrases, by their terms' weights and by how many results hold them.

    `groups` is each token's cluster. `weights` and `spread` are clusters by terms.
    """
    cells = groups * weights.shape[1] + tokens.terms
    weight = weights.ravel()[cells] / np.maximum(weights.max(1, initial=0), TINY)[groups]
    recurs = (spread.ravel()[cells] > 1) | (weight >= LONE_WEIGHT)
    starts, terms, worth = _occurrences(tokens, weight, recurs, in_query)

    # Sorted by a hash, the occurrences fall into runs: one for each phrase of each cluster.
    keys = (1 + terms) @ _HASH[1:] + groups[starts] * _HASH[0]
    order = stable_order(keys)
    starts, fresh = starts[order], changes(keys[order])
    firsts = np.flatnonzero(fresh)
    reach = np.bincount(fresh.cumsum() - 1, fresh | changes(tokens.rows[starts]))
    terms, owners = terms[order[firsts]], groups[starts[firsts]]
    covering = np.minimum(1, reach / (COVERING * sizes[owners]))
    scores = worth[order[firsts]] * reach**REACH_POWER * covering

    lonely = spread.max(1, initial=0) == 1  # nothing recurs in these clusters
    kept = np.flatnonzero((reach > 1) | (terms[:, 1] < 0) | lonely[owners])
    kept = kept[best_of_each(owners[kept], scores[kept], CONSIDERED)]
    bounds = np.append(firsts, len(keys))
    found: list[list[Phrase]] = [[] for _ in weights]
    places = starts.tolist()
    rows = (column[kept].tolist() for column in (owners, terms, scores, reach, bounds, bounds[1:]))
    for owner, words, score, results, first, end in zip(*rows, strict=True):
        del words[MAX_WORDS - words.count(-1) :]
        found[owner].append(Phrase(words, score, results, places[first:end]))
    return found


def _occurrences(
    tokens: Tokens, weight: Floats, recurs: Mask, in_query: Mask
) -> tuple[Ints, Ints, Floats]:
    """Where each candidate starts, its terms padded with -1, and its worth."""
    kinds, gaps = tokens.kinds, tokens.gaps
    stop = kinds == STOP
    edge = (kinds > STOP) & recurs & (tokens.parts != SITE)
    stretches = ((gaps == BREAK) | ~(edge | stop)).cumsum()
    seeds = (kinds == CONTENT) & (weight >= SEED_WEIGHT)
    # A phrase neither starts nor ends on a stop word, or inside "breath-hold" or "os.path".
    opens = np.flatnonzero(edge & (gaps != JOINER))
    closes = np.where(edge & (np.append(gaps, np.uint8(BREAK))[1:] != JOINER), stretches, -1)
    window = opens[:, None] + _OFFSETS
    whole = np.append(closes, [-1] * MAX_WORDS)[window] == stretches[opens, None]
    at, last = np.divmod(np.flatnonzero(whole), MAX_WORDS)
    starts, ends = opens[at], opens[at] + last

    def total(values: Floats | Mask) -> Floats:
        sums = values.cumsum()
        return np.asarray(sums[ends] - sums[starts] + values[starts])

    lower = tokens.cases == LOWER
    stops, common = total(stop), total(edge & lower) > 0
    sentence = common & (last >= COMMON_WORDS)
    short = tokens.ends[ends] - tokens.starts[starts] <= MAX_CHARS
    kept = np.flatnonzero((total(seeds) > 0) & short & ~sentence)
    # Stop words belong inside a name ("Gears of War"). Elsewhere they cost double.
    last, starts, ends, stops = last[kept], starts[kept], ends[kept], (stops * (1 + common))[kept]
    dangling = tokens.dangling[ends] & lower[ends]
    fluency = np.exp(last * log(WORD_COST) + stops * log(STOP_COST) + dangling * log(DANGLING_COST))
    asked = in_query[tokens.terms[starts]] | in_query[tokens.terms[ends]]
    compound = asked & (last == 1) & lower[starts] & lower[ends]
    worth = fluency * np.where(compound, COMPOUND_GAIN, 1) * total(edge * weight)
    terms = tokens.terms.take(starts[:, None] + _OFFSETS, mode="clip")
    terms[last[:, None] < _OFFSETS] = -1
    return starts, terms, worth.astype(np.float32)  # which rounds away the running sums' error

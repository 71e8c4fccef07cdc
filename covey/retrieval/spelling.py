"""Mending a query's misspelt words from the corpus's own."""

import itertools
from collections.abc import Callable, Mapping

from covey import limits
from covey.indexer.terms import BY_CHARACTER
from covey.text.words import WORD

MENDED_WORDS = 8  # each is compared with the whole vocabulary


def mended(
    query: str, words: list[str], vocabulary: Mapping[str, int], occurs: Callable[[str], bool]
) -> str:
    """The query, with those of `words` that occur nowhere replaced by the nearest that do."""
    spelt = (w for w in dict.fromkeys(words) if w.isalpha() and not BY_CHARACTER.search(w))
    unknown = itertools.islice((w for w in spelt if len(w) > 2 and not occurs(w)), MENDED_WORDS)
    better = {w: next(filter(occurs, _nearest(w.lower(), vocabulary)), w) for w in unknown}
    return WORD.sub(lambda word: better.get(word[0], word[0]), query)[: limits.QUERY_CHARS]


def _nearest(word: str, vocabulary: Mapping[str, int]) -> list[str]:
    """The words within a slip or two, nearest first and then commonest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) <= 5 else 2
    near = process.extract(
        word, list(vocabulary), scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    return [each for each, _, _ in sorted(near, key=lambda n: (n[1], -vocabulary[n[0]], n[0]))]

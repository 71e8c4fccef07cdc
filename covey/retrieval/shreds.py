"""Mending the names that a segmenter shreds because it does not know them."""

import itertools
from collections.abc import Callable

from covey.text.words import UNSPACED


def rejoined(
    words: list[str], is_keyword: Callable[[str], bool], occurs: Callable[[str], object]
) -> list[str]:
    """A lone character matches anything, so it joins its neighbour if the corpus has the two."""
    joined = words[:1]
    for pair in itertools.pairwise(words):
        longer = joined[-1] + pair[1]
        lone = min(map(len, pair)) == 1 and UNSPACED.fullmatch(longer)
        if lone and all(map(is_keyword, pair)) and occurs(longer):
            joined[-1] = longer
        else:
            joined.append(pair[1])
    return joined

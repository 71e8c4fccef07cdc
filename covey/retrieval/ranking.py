"""Running a query's tree over all documents at once, and ranking the matches by BM25F."""

import functools
import math
from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from covey.indexer.snapshot import Snapshot
from covey.retrieval.keywords import keyword_test
from covey.retrieval.matching import Counts, Matcher
from covey.retrieval.query import And, Field, Node, Not, Or, Phrase, Plain, Word
from covey.retrieval.shreds import rejoined
from covey.text.words import split

T = TypeVar("T")

K1, B = 1.2, 0.75  # the usual values
TITLE_WEIGHT = 2.0

# How fully a document matches, which ranks before its score.
NONE, SOME_WORDS, ALL_WORDS, AS_TYPED = range(4)


class Match(NamedTuple):
    levels: NDArray[np.int8]
    scores: NDArray[np.float64]


def ranked(snapshot: Snapshot, query: Node, top: int) -> list[tuple[int, float]]:
    """The numbers and scores of the best documents, best first."""
    if not snapshot.count:
        return []
    levels, scores = _Search(snapshot).run(query)
    found = np.flatnonzero(levels)
    if not len(found):
        return []
    # Lift each level above those below it, so that scores fall with rank.
    steps = np.unique(levels[found], return_inverse=True)[1]
    scores = scores[found] + steps * scores[found].max()
    # Digests break ties, so that the order of indexing does not matter.
    best = np.lexsort((snapshot.digests[found], -scores, -steps))[:top]
    return list(zip(found[best].tolist(), scores[best].tolist(), strict=True))


class _Search:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._matcher = Matcher(snapshot)
        self._is_keyword = keyword_test(snapshot.language_counts)
        title, content = snapshot.lengths["title"], snapshot.lengths["content"]
        self._title_weights = TITLE_WEIGHT / self._norms(title)
        self._text_weights = 1 / self._norms(np.maximum(content - title - 1, 0))

    def run(self, node: Node) -> Match:
        match node:
            case Word(text):
                return self._chunk(text, _all)
            case Phrase(text):
                return self._scored(self._matcher.phrase, text)
            case Field("title" | "text" as name, value):
                find = self._matcher.word if split(value) == [value] else self._matcher.phrase
                return self._scored(find, value, name)
            case Field(name, value):
                return _filter(self._matcher.value(name, value) > 0)
            case Not(part):
                return _filter(self._snapshot.live & (self.run(part).levels == NONE))
            case And(parts):
                return functools.reduce(_all, map(self.run, parts))
            case Or(parts):
                return functools.reduce(_either, map(self.run, parts))
            case Plain(parts):
                return self._plain(parts)

    def _plain(self, parts: tuple[Node, ...]) -> Match:
        def run(part: Node) -> Match:
            return self._chunk(part.text, _any) if isinstance(part, Word) else self.run(part)

        def is_key(part: Node) -> bool:
            return not isinstance(part, Word) or any(map(self._is_keyword, split(part.text)))

        return self._combined(parts, run, is_key, _any)

    def _chunk(self, text: str, join: "_Join") -> Match:
        """What was typed without a space: its words, best of all in that very order."""
        occurrences = functools.partial(self._matcher.phrase, "content")
        words = rejoined(split(text), self._is_keyword, lambda word: occurrences(word).any())
        score = functools.partial(self._scored, self._matcher.word)
        levels, scores = self._combined(dict.fromkeys(words), score, self._is_keyword, join)
        if len(words) > 1 and levels.any():
            levels[(levels == AS_TYPED) & (occurrences(text) == 0)] = ALL_WORDS
        return Match(levels, scores)

    def _combined(
        self,
        parts: Collection[T],
        run: Callable[[T], Match],
        is_key: Callable[[T], bool],
        join: "_Join",
    ) -> Match:
        """The key parts joined. Stop words only add to the score, unless there is nothing else."""
        if not parts:
            return _filter(np.zeros(self._snapshot.size, bool))
        keys = dict.fromkeys(list(filter(is_key, parts)) or parts)
        levels, scores = functools.reduce(join, map(run, keys))
        return Match(levels, sum((run(p).scores for p in parts if p not in keys), scores))

    def _scored(self, find: Callable[[str, str], Counts], text: str, only: str = "") -> Match:
        """BM25F: the fields' counts are weighted and summed before they saturate."""
        both = find("content", text)
        title = find("title", text) if both.any() else both
        weights = np.zeros(self._snapshot.size)
        if only != "text":
            weights += title * self._title_weights
        if only != "title":
            weights += (both - title) * self._text_weights
        found = np.count_nonzero(weights)
        rarity = math.log(1 + (self._snapshot.count - found + 0.5) / (found + 0.5))
        return Match(_levels(weights > 0), rarity * weights * (K1 + 1) / (weights + K1))

    def _norms(self, lengths: NDArray[np.int64]) -> NDArray[np.float64]:
        filled = lengths[self._snapshot.live & (lengths > 0)]
        return 1 - B + B * lengths / (float(filled.mean()) if len(filled) else 1.0)


_Join = Callable[[Match, Match], Match]


def _all(a: Match, b: Match) -> Match:
    levels = np.minimum(a.levels, b.levels)
    return Match(levels, (a.scores + b.scores) * (levels > NONE))


def _either(a: Match, b: Match) -> Match:
    return Match(np.maximum(a.levels, b.levels), a.scores + b.scores)


def _any(a: Match, b: Match) -> Match:
    some = np.maximum(a.levels, b.levels).clip(max=SOME_WORDS)
    return Match(np.maximum(np.minimum(a.levels, b.levels), some), a.scores + b.scores)


def _filter(holds: NDArray[np.bool_]) -> Match:
    return Match(_levels(holds), np.zeros(len(holds)))


def _levels(holds: NDArray[np.bool_]) -> NDArray[np.int8]:
    return holds.astype(np.int8) * np.int8(AS_TYPED)

"""An index as one commit left it. Documents are numbered through all its segments."""

import bisect
import functools
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from covey.documents import Key
from covey.indexer.postings import Postings
from covey.indexer.segment import Segment
from covey.indexer.store import Entry, Stamp
from covey.records import USUAL_NAMES


class Snapshot:
    def __init__(
        self,
        version: tuple[int, ...] = (),
        segments: Mapping[str, Segment] | None = None,
        deleted: Sequence[Collection[int]] = (),
        stamps: Mapping[str, Stamp] | None = None,
    ) -> None:
        self.version = version
        self.segments = segments or {}
        self.stamps = stamps or {}
        self._parts = parts = list(self.segments.values())
        self._starts = list(itertools.accumulate((s.size for s in parts), initial=0))
        self.size = self._starts[-1]  # deleted documents included
        self.live = np.ones(self.size, bool)
        for start, numbers in zip(self._starts, deleted, strict=False):
            self.live[[start + number for number in numbers]] = False
        self.count = int(self.live.sum())
        self.digests = _joined([s.rows["digest"] for s in parts], np.int64)
        self.languages = _joined([s.rows["language"] for s in parts], "S8")
        self.names = frozenset(USUAL_NAMES).union(*(s.names for s in parts))

    @functools.cached_property
    def language_counts(self) -> dict[str, int]:
        counts = Counter(self.languages[self.live].tolist())
        return {code.decode(): count for code, count in counts.most_common()}

    @functools.cached_property
    def lengths(self) -> dict[str, NDArray[np.int64]]:
        return {
            field: _joined([segment.lengths(field) for segment in self._parts], np.int64)
            for field in ("content", "title")
        }

    @functools.cached_property
    def words(self) -> Counter[str]:
        words: Counter[str] = Counter()
        for segment in self._parts:
            words.update(segment.words())
        return words

    def keyed(self) -> Iterator[tuple[Key, int]]:
        """Every live document's key and number."""
        every = itertools.chain.from_iterable(segment.numbers for segment in self._parts)
        return itertools.compress(zip(every, itertools.count()), self.live.tolist())

    def number(self, key: Key) -> int | None:
        for start, segment in zip(self._starts, self._parts, strict=False):
            if key in segment.numbers and self.live[start + segment.numbers[key]]:
                return start + segment.numbers[key]
        return None

    def entry(self, number: int) -> Entry:
        at = bisect.bisect(self._starts, number) - 1
        return self._parts[at].entry(number - self._starts[at])

    def frequency(self, field: str, term: str) -> int:
        """The number of documents that hold a term, deleted ones included."""
        return sum(segment.frequency(field, term) for segment in self._parts)

    def postings(self, field: str, term: str, *, positions: bool = False) -> Iterator[Postings]:
        """A term's list in each segment that has one, deleted documents included."""
        for start, segment in zip(self._starts, self._parts, strict=False):
            if found := segment.postings(field, term, positions=positions):
                yield found._replace(documents=found.documents + start)


def _joined(parts: list[NDArray[Any]], dtype: DTypeLike) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *parts])

"""The retriever over an embedded index. Each call sees the latest commit."""

import copy
import functools
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from covey.documents import Document, Hit, Key
from covey.indexer.snapshot import Snapshot
from covey.indexer.whoosh_store import WhooshStore
from covey.retrieval.keywords import keyword_test
from covey.retrieval.matching import Matcher
from covey.retrieval.query import parse, sought_words
from covey.retrieval.ranking import ranked
from covey.retrieval.retriever import checked_top
from covey.retrieval.snippets import Highlighter
from covey.retrieval.spelling import mended


class WhooshRetriever:
    def __init__(self, store: WhooshStore) -> None:
        self._snapshot = store.snapshot

    def pinned(self) -> Self:
        pinned = copy.copy(self)
        pinned._snapshot = functools.cache(self._snapshot)
        return pinned

    def __len__(self) -> int:
        return self._snapshot().count

    def retrieve(self, query: str, top: int) -> list[Hit]:
        snapshot = self._snapshot()
        tree = parse(query, snapshot.names)
        words = sought_words(tree)
        keywords = list(filter(keyword_test(snapshot.language_counts), words))
        return _hits(snapshot, ranked(snapshot, tree, checked_top(top)), keywords or words)

    def fetch(self, key: Key) -> Document | None:
        snapshot = self._snapshot()
        number = snapshot.number(key)
        return None if number is None else snapshot.entry(number).document

    def sample(self, size: int) -> list[Hit]:
        snapshot = self._snapshot()
        live = np.flatnonzero(snapshot.live)
        # Digests are as good as random, and do not depend on the order of indexing.
        chosen = live[np.argsort(snapshot.digests[live])[: checked_top(size)]]
        return _hits(snapshot, [(number, None) for number in chosen.tolist()], [])

    def suggest(self, query: str) -> str | None:
        snapshot = self._snapshot()
        matcher, words = Matcher(snapshot), sought_words(parse(query, snapshot.names))

        def occurs(word: str) -> bool:
            return bool(matcher.word("content", word).any())

        better = mended(query, words, snapshot.words, occurs)
        found = better != query and ranked(snapshot, parse(better, snapshot.names), 1)
        return better if found else None

    def frequencies(self, terms: Sequence[str]) -> list[float]:
        snapshot = self._snapshot()
        return [snapshot.frequency("content", term) / (snapshot.size or 1) for term in terms]

    def field_names(self) -> frozenset[str]:
        return self._snapshot().names


def _hits(
    snapshot: Snapshot, ranking: Iterable[tuple[int, float | None]], words: list[str]
) -> list[Hit]:
    highlighter = functools.cache(lambda language: Highlighter(words, language.decode()))
    hits = []
    for number, score in ranking:
        document, _, vector = snapshot.entry(number)
        snippet, spans = highlighter(snapshot.languages[number]).snippet(document.text)
        hits.append(Hit(document, score, snippet, tuple(spans), vector))
    return hits

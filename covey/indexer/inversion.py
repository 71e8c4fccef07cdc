"""Turning a batch of documents into posting lists, with no Python step for each word read."""

import itertools
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.documents import Document
from covey.indexer import terms

Ints = NDArray[np.int32]


class Occurrences(NamedTuple):
    """Every place where a field holds a term, sorted by term, document and position."""

    terms: list[str]  # sorted
    ranks: Ints  # each occurrence's place in `terms`
    documents: Ints
    positions: Ints
    lengths: Ints  # of the field, one a document


@dataclass(frozen=True, slots=True)
class Inverted:
    fields: dict[str, Occurrences]
    names: list[str]  # those that `name:value` can match
    words: dict[str, int]  # in lower case, with their counts, for spelling suggestions


def invert(documents: Sequence[Document], languages: Sequence[str]) -> Inverted:
    """Three fields: `content` (title, then text), `title`, and `fields` for all the others."""
    prose, other = _Vocabulary(_prose_terms), _Vocabulary(_field_terms)
    content, title, fields = _Stream(), _Stream(), _Stream()
    for document, language in zip(documents, languages, strict=True):
        heading = prose.numbers(terms.words(document.title), language)
        title.add(heading)
        content.add(heading, _GAP, prose.numbers(terms.words(document.text), language))
        fields.add(*(_value(other, *pair) for pair in terms.field_values(document)))
    analysed = prose.analysed()
    return Inverted(
        fields={
            "content": analysed.occurrences(content),
            "fields": other.analysed().occurrences(fields),
            "title": analysed.occurrences(title),
        },
        names=sorted(other.contexts),
        words=prose.counts(content),
    )


# A word's terms at consecutive positions, and one more that shares the first position.
_Analyser = Callable[[str, str], tuple[Sequence[str], str]]
_GAP = array("i", [0])  # word 0 takes a position and has no term, so no phrase runs across it
_WHOLE = "\0"  # marks a field's whole value among its words


def _prose_terms(word: str, language: str) -> tuple[Sequence[str], str]:
    stem = terms.stem(word, language)
    if language == "en" and word.isascii() and "_" not in word:  # the same, so save the work
        return [stem], ""
    spelling = terms.spelling(word)
    return spelling, stem if stem != spelling[0] else ""


def _field_terms(word: str, name: str) -> tuple[Sequence[str], str]:
    if word.startswith(_WHOLE):
        return [terms.field_value(name, word[1:])], ""
    return [terms.field_word(name, piece) for piece in terms.spelling(word)], ""


def _value(vocabulary: "_Vocabulary", name: str, value: str) -> "array[int]":
    words = [] if name == "id" else terms.words(value)
    whole = [_WHOLE + value] if name == "id" or len(value) <= terms.VALUE_CHARS else []
    return vocabulary.numbers(words + whole, name) + _GAP


class _Stream:
    """One field of every document, as word numbers."""

    def __init__(self) -> None:
        self.words = array("i")
        self.bounds = [0]

    def add(self, *parts: "array[int]") -> None:
        for part in parts:
            self.words += part
        self.bounds.append(len(self.words))


class _Vocabulary:
    """Numbers the distinct words of each context (a language or a field's name)."""

    def __init__(self, analyser: _Analyser) -> None:
        self._analyser = analyser
        numbers = itertools.count(1)
        self.contexts: dict[str, dict[str, int]] = defaultdict(
            lambda: defaultdict(numbers.__next__)
        )

    def numbers(self, words: Iterable[str], context: str) -> "array[int]":
        return array("i", map(self.contexts[context].__getitem__, words))

    def analysed(self) -> "_Analysed":
        size = 1 + sum(map(len, self.contexts.values()))
        first, widths, sizes, flat = [0] * size, [1] * size, [0] * size, list[str]()
        for context, words in self.contexts.items():
            for word, number in words.items():
                spelling, stem = self._analyser(word, context)
                first[number], widths[number] = len(flat), len(spelling)
                flat += spelling
                if stem:
                    flat.append(stem)
                sizes[number] = len(flat) - first[number]
        distinct = sorted(set(flat))
        ranks = list(map(dict(zip(distinct, itertools.count())).__getitem__, flat))
        return _Analysed(distinct, *(np.array(a, np.int32) for a in (ranks, first, widths, sizes)))

    def counts(self, stream: _Stream) -> dict[str, int]:
        by_number = np.bincount(np.asarray(stream.words)).tolist()
        counts: Counter[str] = Counter()
        for words in self.contexts.values():
            for word, number in words.items():
                if word.isalpha() and len(word) <= terms.WORD_CHARS:
                    counts[word.lower()] += by_number[number]
        return counts


class _Analysed(NamedTuple):
    """Word w has the terms ranks[first[w] : first[w] + sizes[w]], over widths[w] positions."""

    terms: list[str]
    ranks: Ints
    first: Ints
    widths: Ints
    sizes: Ints

    def occurrences(self, stream: _Stream) -> Occurrences:
        words, bounds = np.asarray(stream.words), np.array(stream.bounds)
        starts = _starts(self.widths[words])
        documents = np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
        positions = starts[:-1] - starts[bounds][documents]

        # One row for each term of each word read.
        sizes = self.sizes[words]
        read = np.repeat(np.arange(len(words), dtype=np.int32), sizes)
        nth = np.arange(len(read), dtype=np.int32) - _starts(sizes)[read]
        ranks = self.ranks[self.first[words][read] + nth]
        positions = positions[read] + nth % self.widths[words][read]

        # Sorting the pair as one number is several times as fast as a stable argsort.
        order = np.sort(ranks.astype(np.int64) << 32 | np.arange(len(ranks))) & 0xFFFFFFFF
        lengths = np.diff(starts[bounds])
        return Occurrences(
            self.terms, ranks[order], documents[read][order], positions[order], lengths
        )


def _starts(sizes: Ints) -> Ints:
    """Where each of a row of runs starts, and where the last one ends."""
    return np.concatenate([[0], sizes.cumsum()], dtype=np.int32)

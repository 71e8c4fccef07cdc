"""Where a word, a phrase or a field's value occurs: a count for every document of a snapshot."""

import functools
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from covey.indexer import terms
from covey.indexer.snapshot import Snapshot

Counts = NDArray[np.float32]
_Places = NDArray[np.int64]  # document << 32 | position, sorted


class Matcher:
    """Serves one search, so that what it keeps of the posting lists goes when that is done."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._places = functools.cache(functools.partial(_places, snapshot))

    def word(self, field: str, word: str) -> Counts:
        """A word however it is accented, and its inflections in each document's language."""
        spelling = terms.spelling(word)
        counts = self._sequence(field, spelling)
        for stem, languages in _stems(word, self._snapshot.language_counts).items():
            if [stem] != spelling and self._snapshot.frequency(field, stem):
                # The French stem of "news" must not find "new" in English.
                own = np.isin(self._snapshot.languages, np.array(languages, "S8"))
                counts = np.maximum(counts, self._term(field, stem) * own)
        return counts

    def phrase(self, field: str, text: str) -> Counts:
        return self._sequence(field, _spelt(text))

    def value(self, name: str, value: str) -> Counts:
        """The documents whose field is this value or, if there are none, holds it as a phrase."""
        whole = self._term("fields", terms.field_value(name, value))
        if whole.any():
            return whole
        return self._sequence("fields", [terms.field_word(name, each) for each in _spelt(value)])

    def _term(self, field: str, term: str) -> Counts:
        counts = np.zeros(self._snapshot.size, np.float32)
        for postings in self._snapshot.postings(field, term):
            counts[postings.documents] = postings.counts
        return counts * self._snapshot.live

    def _sequence(self, field: str, sequence: list[str]) -> Counts:
        if len(sequence) == 1:
            return self._term(field, sequence[0])
        frequencies = {term: self._snapshot.frequency(field, term) for term in set(sequence)}
        starts = None
        for offset, term in sorted(enumerate(sequence), key=lambda pair: frequencies[pair[1]]):
            places = self._places(field, term)
            starts = places - offset if starts is None else starts[_among(starts + offset, places)]
            if not len(starts):
                break
        documents = np.zeros(0) if starts is None else starts >> 32
        counts = np.bincount(np.asarray(documents, np.intp), minlength=self._snapshot.size)
        return counts.astype(np.float32) * self._snapshot.live


def _stems(word: str, languages: Iterable[str]) -> dict[str, list[str]]:
    """A word's stems, each with the languages that give it."""
    found: dict[str, list[str]] = {}
    for language in languages:
        found.setdefault(terms.stem(word, language), []).append(language)
    return found


def _spelt(text: str) -> list[str]:
    return [term for word in terms.words(text) for term in terms.spelling(word)]


def _places(snapshot: Snapshot, field: str, term: str) -> _Places:
    parts = [
        np.repeat(postings.documents, postings.counts) << 32 | postings.positions
        for postings in snapshot.postings(field, term, positions=True)
    ]
    # Not quite in order as stored: a stem stands at the first position of a word of several.
    return np.sort(np.concatenate([np.empty(0, np.int64), *parts]), kind="stable")


def _among(wanted: _Places, places: _Places) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = places.take(places.searchsorted(wanted), mode="clip") == wanted
    return found

"""Texts -> arrays of tokens. Each distinct spelling is looked at once, and the rest is numpy."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from covey.clustering.arrays import Ints, Mask
from covey.encoders import static
from covey.options import Options
from covey.text import languages, words

MINORITY = 0.03  # a second language with less of the text than this is the detector's noise
DETECTED_CHARS = 8_000
LONGEST_WORD = 40  # beyond this it is a hash, an address or encoded data

MARK, STOP, NUMBER, CONTENT = range(4)


class Form(NamedTuple):
    """One spelling of a word, or a punctuation mark."""

    written: str  # with what joins it to the word before
    lower: str
    term: str
    kind: int
    pieces: tuple[int, ...]  # its rows in the static table


@dataclass(frozen=True)
class Analysis:
    """All the texts as one run of tokens, with a mark after each title and each text."""

    size: int  # the number of texts
    languages: list[str]  # of each text
    forms: list[Form]
    terms: list[str]
    form_terms: Ints
    form_kinds: Ints
    in_query: Mask  # for each term
    query_forms: list[Form]
    token_forms: Ints
    token_rows: Ints  # the text that each token is in
    in_title: Mask

    @functools.cached_property
    def topical(self) -> Mask:
        """The forms that can tell results apart: content words that are not the query's."""
        topical: Mask = (self.form_kinds == CONTENT) & ~self.in_query[self.form_terms]
        return topical


def analyse(texts: Sequence[tuple[str, str]], query: str, options: Options) -> Analysis:
    """Split (title, text) pairs into tokens, each in its text's language."""
    spoken = _languages(texts) if options.language == "auto" else [options.language] * len(texts)
    forms: list[Form] = []
    query_forms: list[Form] = []
    extra_stops: set[str] = set()
    numbers, rows, lengths = [np.zeros(0, np.intp)], [], []
    for language in dict.fromkeys(spoken):
        own = [row for row, each in enumerate(spoken) if each == language]
        parts = [words.tokens(f"{part} .") for row in own for part in texts[row]]
        written, found = _numbered(chain.from_iterable(parts))
        numbers.append(found + len(forms))
        rows += own
        lengths += map(len, parts)
        form = _lexicon(language)
        forms += map(form, written)
        query_forms += map(form, words.split(query))
        extra_stops |= {form(w).term for w in words.split(" ".join(options.stop_words))}

    terms, form_terms = _numbered([form.term for form in forms])
    kinds = np.array([form.kind for form in forms], np.int8)
    kinds[_among(terms, extra_stops)[form_terms]] = STOP
    part_of_token = np.repeat(np.arange(len(lengths)), lengths)
    return Analysis(
        size=len(texts),
        languages=spoken,
        forms=forms,
        terms=terms,
        form_terms=form_terms,
        form_kinds=kinds,
        in_query=_among(terms, {form.term for form in query_forms}),
        query_forms=query_forms,
        token_forms=np.concatenate(numbers),
        token_rows=np.array(rows, np.intp)[part_of_token >> 1],
        in_title=part_of_token & 1 == 0,
    )


def _languages(texts: Sequence[tuple[str, str]]) -> list[str]:
    """Snippets are too short to judge alone, so they are judged together unless they differ."""
    share = max(80, DETECTED_CHARS // max(1, len(texts)))
    sample = " ".join(f"{text[:share]} {title}"[:share] for title, text in texts[:200])
    common = [code for code, part in languages.shares(sample).items() if part >= MINORITY]
    if len(common) < 2:
        return [common[0] if common else languages.DEFAULT] * len(texts)
    detected = (languages.detect(f"{title} {text}") for title, text in texts)
    return [code if code in common else common[0] for code in detected]


@functools.lru_cache(maxsize=8)
def _lexicon(language: str) -> Callable[[str], Form]:
    stop_words = languages.stop_words(language)

    @functools.lru_cache(maxsize=100_000)
    def form(written: str) -> Form:
        word = written if written.lower() == ".net" else written.lstrip(words.JOINERS)
        if len(word) > LONGEST_WORD or not (word[:1].isalnum() or word[1:2].isalnum()):
            return Form(written, "", "", MARK, ())
        lower = words.lower(word, language)
        kind = (
            STOP
            if lower in stop_words
            else NUMBER
            if lower == lower.upper() and word[0].isdigit()
            else CONTENT
        )
        return Form(written, lower, languages.term(lower, language), kind, static.pieces(lower))

    return form


def _numbered(items: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct items, and each item's place among them."""
    places: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, items), np.intp)
    return list(places), numbers


def _among(terms: list[str], wanted: set[str]) -> Mask:
    return np.fromiter(map(wanted.__contains__, terms), bool, len(terms))

"""Texts -> one array of tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.clustering import lexicon
from covey.clustering.arrays import Ints, Mask
from covey.clustering.excerpts import Excerpt, site_names
from covey.clustering.lexicon import CONTENT, MARK, TOKEN, WEAK, Lexicon
from covey.options import Options
from covey.text import languages

TITLE, SITE, TEXT = PARTS = range(3)

DETECTED_TEXTS = 32  # at least; a tenth of them when there are many
DETECTED_CHARS = 64  # of each, at least
MINORITY = 0.03  # a second language with less of the text than this is the detector's noise
NAME_SHARE = 0.8  # of a word's uses inside a sentence, with a capital


@dataclass(frozen=True)
class Tokens:
    records: NDArray[Any]  # as in the lexicon
    terms: Ints  # numbered by first appearance, which nothing read earlier can affect
    kinds: Ints
    rows: Ints  # the text that each is in
    parts: Ints

    def __getitem__(self, places: Ints) -> "Tokens":
        return Tokens(*(column.take(places) for column in vars(self).values()))


@dataclass(frozen=True)
class Analysis:
    lexicon: Lexicon
    languages: list[str]  # of each text
    tokens: Tokens
    known_as: Ints  # each term's number in the lexicon
    usual: Ints  # each term's most frequent form

    @cached_property
    def content(self) -> Mask:
        """For each term, whether it is ever a content word."""
        return np.bincount(self.tokens.terms, self.tokens.kinds == CONTENT, len(self.usual)) > 0

    def spelling(self, term: int) -> str:
        return self.lexicon.forms[int(self.usual[term])][1]

    def readings(self, phrase: str) -> set[tuple[int, ...]]:
        """A phrase's terms in each of the texts' languages, with -1 for one that no text has."""
        found = set()
        for language in set(self.languages):
            records = np.frombuffer(self.lexicon.read([phrase], language)[0], TOKEN)
            same = records["term"][records["kind"] != MARK, None] == self.known_as
            found.add(tuple(np.where(same.any(1), same @ np.arange(same.shape[1]), -1).tolist()))
        return found

    def holds(self, phrases: Iterable[str]) -> Mask:
        """For each term, whether it is a word of one of these phrases."""
        held = np.zeros(len(self.usual) + 1, bool)
        held[[term for phrase in phrases for terms in self.readings(phrase) for term in terms]] = 1
        return held[:-1]


def analyse(texts: Sequence[Excerpt], options: Options) -> Analysis:
    """Split texts into tokens, each in its text's language."""
    spoken = _languages(texts) if options.language == "auto" else [options.language] * len(texts)
    words, parts = lexicon.current(), site_names(texts)
    rows: list[int] = []
    read: list[bytes] = []
    for language in dict.fromkeys(spoken):
        own = [row for row, each in enumerate(spoken) if each == language]
        read += words.read([part for row in own for part in parts[row]], language)
        rows += own

    records = np.frombuffer(b"".join(read), TOKEN)
    lengths = np.fromiter(map(len, read), np.intp) // TOKEN.itemsize
    place, part = np.divmod(np.arange(len(read)), len(PARTS))
    terms, firsts = _by_first_appearance(records["term"])
    row = np.array(rows, np.intp)[place]
    tokens = Tokens(
        records, terms, records["kind"].copy(), row.repeat(lengths), part.repeat(lengths)
    )
    analysis = Analysis(words, spoken, tokens, records["term"][firsts], _usual(tokens, len(firsts)))
    _promote_names(tokens, len(firsts))
    if len(set(spoken)) > 1:
        tokens.kinds[_stops_anywhere(analysis)[terms]] = MARK
    if options.stop_words:
        tokens.kinds[analysis.holds(options.stop_words)[terms]] = MARK
    return analysis


def _languages(texts: Sequence[Excerpt]) -> list[str]:
    """Snippets are too short to judge alone, so they are judged together unless they differ."""
    sample = texts[: max(DETECTED_TEXTS, min(len(texts) // 10, 500))]
    share = max(DETECTED_CHARS, DETECTED_CHARS * DETECTED_TEXTS // max(1, len(sample)))
    joined = " ".join([f"{text[:share]} {title}"[:share] for title, text in sample])
    common = [code for code, part in languages.shares(joined).items() if part >= MINORITY]
    if len(common) < 2:
        return [common[0] if common else languages.DEFAULT] * len(texts)
    detected = (languages.detect(f"{title} {text}") for title, text in texts)
    return [code if code in common else common[0] for code in detected]


def _stops_anywhere(analysis: Analysis) -> Mask:
    """The terms that any of the languages stops, as a short text's own is easily mistaken."""
    stops = frozenset().union(*map(languages.never_topics, set(analysis.languages)))
    return np.array([analysis.lexicon.lowered[form] in stops for form in analysis.usual], bool)


def _by_first_appearance(numbers: Ints) -> tuple[Ints, Ints]:
    """The numbers replaced by 0, 1, 2... in order of appearance, and where each first appears."""
    numbers, places = numbers.astype(np.intp), np.arange(len(numbers))
    scratch = np.empty(numbers.max(initial=0) + 1, np.intp)
    scratch[numbers] = len(numbers)
    np.minimum.at(scratch, numbers, places)
    firsts = np.flatnonzero(scratch[numbers] == places)
    scratch[numbers[firsts]] = places[: len(firsts)]
    return scratch[numbers], firsts


def _usual(tokens: Tokens, terms: int) -> Ints:
    """Each term's most frequent form. Titles capitalise every word, so running text counts more."""
    forms, firsts = _by_first_appearance(tokens.records["form"])
    votes = np.bincount(forms, 1 + (tokens.parts == TEXT)).astype(np.intp)
    best = np.zeros(terms, np.intp)
    np.maximum.at(best, tokens.terms[firsts], votes * len(forms) + firsts)
    usual: Ints = tokens.records["form"][best % max(1, len(forms))]
    return usual


def _promote_names(tokens: Tokens, terms: int) -> None:
    """A weak word that keeps its capital inside sentences is a name: "Microsoft", "Shell"."""
    capital, weak = tokens.records["capital"], np.flatnonzero(tokens.kinds == WEAK)
    inside = weak[(tokens.kinds[weak - 1] != MARK) & ~capital[weak - 1]]
    uses = np.bincount(tokens.terms[inside], minlength=terms)
    capitals = np.bincount(tokens.terms[inside], capital[inside], terms)
    names = (capitals >= 2) & (capitals >= NAME_SHARE * uses)
    tokens.kinds[weak[names[tokens.terms[weak]]]] = CONTENT

"""Texts -> one array of tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.clustering import lexicon
from covey.clustering.arrays import Ints, Mask, changes
from covey.clustering.excerpts import Excerpt, site_names
from covey.clustering.lexicon import CONTENT, ENTRY, NOISE, WEAK
from covey.options import Options
from covey.text import languages, words
from covey.text.scanning import LOWER, SPACE, Scan, scan, slices

TITLE, SITE, TEXT = PARTS = range(3)

DETECTED_TEXTS = 24  # at least; a tenth of them when there are many
DETECTED_CHARS = 60  # of each, at least
MINORITY = 0.03  # a second language with less of the text than this is the detector's noise
NAME_SHARE = 0.8  # of a word's uses inside a sentence, with a capital

_SPELLING_BITS, _SPELLING_PRIME = 24, 16_777_213  # plenty to tell one stem's spellings apart
_BORDER = "\0"  # between the parts of the texts; as a mark, it ends a phrase


@dataclass(frozen=True)
class Tokens:
    """The words of all the texts, in order."""

    terms: Ints
    kinds: Ints
    dangling: Mask
    rows: Ints  # the text that each is in
    parts: Ints
    starts: Ints  # these four as in a Scan
    ends: Ints
    gaps: Ints
    cases: Ints

    def __getitem__(self, places: Ints) -> "Tokens":
        return Tokens(*(column.take(places) for column in vars(self).values()))


@dataclass(frozen=True)
class Analysis:
    languages: list[str]  # of each text
    text: str  # all of them, joined
    tokens: Tokens
    usual: Ints  # for each term, a token that has its most frequent spelling
    stems: Ints  # for each term, as in the lexicon
    pieces: Ints  # for each term, those of that spelling

    @cached_property
    def content(self) -> Mask:
        """For each term, whether it is ever a content word."""
        return np.bincount(self.tokens.terms, self.tokens.kinds == CONTENT, len(self.usual)) > 0

    def spellings(self, terms: Ints) -> list[str]:
        """These terms as they are most often written."""
        at = self.usual[terms]
        return slices(self.text, self.tokens.starts[at], self.tokens.ends[at])

    def readings(self, phrase: str) -> set[tuple[int, ...]]:
        """A phrase's terms in each of the texts' languages, with -1 for one that no text has."""

        def term(word: str, language: str) -> int:
            same = self.stems == hash(languages.term(word, language))
            return int(same.argmax()) if same.any() else -1

        written = words.split(phrase)
        return {tuple(term(word, each) for word in written) for each in set(self.languages)}

    def holds(self, phrases: Iterable[str]) -> Mask:
        """For each term, whether it is a word of one of these phrases."""
        held = np.zeros(len(self.usual) + 1, bool)
        held[[term for phrase in phrases for terms in self.readings(phrase) for term in terms]] = 1
        return held[:-1]


def analyse(texts: Sequence[Excerpt], options: Options) -> Analysis:
    """Split texts into tokens, each in its text's language."""
    spoken = _languages(texts) if options.language == "auto" else [options.language] * len(texts)
    parted = [p if p.isascii() else words.segmented(p) for each in site_names(texts) for p in each]
    text = _BORDER.join(["", *parted, ""])
    found = scan(text)
    borders = (np.fromiter(map(len, parted), np.intp) + len(_BORDER)).cumsum()
    lengths = np.diff(found.starts.searchsorted(borders), prepend=0)
    rows, parts = (each.repeat(lengths) for each in np.divmod(np.arange(len(parted)), len(PARTS)))

    entries = _entries(text, found, spoken, rows)
    terms, usual = _terms(entries["stem"], found.keys + found.cases, parts)
    kinds = lexicon.kinds(entries, found)
    tokens = Tokens(terms, kinds, entries["dangling"].copy(), rows, parts, *found[1:])
    stems, pieces = entries["stem"][usual], entries.take(usual)["pieces"].copy()
    analysis = Analysis(spoken, text, tokens, usual, stems, pieces)
    _promote_names(tokens, len(usual))
    if len(set(spoken)) > 1:  # a short text's own language is easily mistaken
        stops = frozenset().union(*map(languages.never_topics, set(spoken)))
        stopped = [word.lower() in stops for word in analysis.spellings(np.arange(len(usual)))]
        kinds[np.array(stopped, bool)[terms]] = NOISE
    if options.stop_words:
        kinds[analysis.holds(options.stop_words)[terms]] = NOISE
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


def _entries(text: str, found: Scan, spoken: list[str], rows: Ints) -> NDArray[Any]:
    if len(set(spoken)) == 1:
        return lexicon.look_up(text, found, spoken[0])
    entries = np.empty(len(rows), ENTRY)
    for language in set(spoken):
        own = (np.array(spoken) == language)[rows]
        entries[own] = lexicon.look_up(text, Scan(*(column[own] for column in found)), language)
    return entries


def _terms(stems: Ints, spellings: Ints, parts: Ints) -> tuple[Ints, Ints]:
    """Each token's term, and for each term the first token with its most frequent spelling."""
    # One sort gives a run for each stem and, inside it, a run for each spelling.
    keys = stems << _SPELLING_BITS | (spellings % np.uint64(_SPELLING_PRIME)).astype(np.int64)
    order = keys.argsort()
    keys = keys[order]
    new_stem, runs = changes(keys >> _SPELLING_BITS), np.flatnonzero(changes(keys))
    # Titles capitalise every word, so a spelling counts for more in running text.
    votes = np.add.reduceat(1 + (parts[order] == TEXT), runs)
    usual = _winners(votes, np.minimum.reduceat(order, runs), np.flatnonzero(new_stem[runs]))

    # Terms are numbered by that token's place, because hashes differ between processes.
    is_usual = np.zeros(len(stems), bool)
    is_usual[usual] = True
    terms = np.empty(len(stems), np.intp)
    terms[order] = (is_usual.cumsum() - 1)[usual][new_stem.cumsum() - 1]
    return terms, np.flatnonzero(is_usual)


def _winners(votes: Ints, places: Ints, contests: Ints) -> Ints:
    """In each run that begins at one of `contests`, the earliest place with the most votes."""
    return np.minimum.reduceat(places - (votes << 32), contests) & (2**32 - 1)


def _promote_names(tokens: Tokens, terms: int) -> None:
    """A weak word that keeps its capital inside sentences is a name: "Microsoft", "Shell"."""
    weak = np.flatnonzero(tokens.kinds == WEAK)
    inside = weak[(tokens.gaps[weak] == SPACE) & (tokens.cases[weak - 1] == LOWER)]
    uses = np.bincount(tokens.terms[inside], minlength=terms)
    capitals = np.bincount(tokens.terms[inside], tokens.cases[inside] != LOWER, terms)
    names = (capitals >= 2) & (capitals >= NAME_SHARE * uses)
    tokens.kinds[weak[names[tokens.terms[weak]]]] = CONTENT

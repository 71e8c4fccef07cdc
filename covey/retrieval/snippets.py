"""The passage of a text that shows most of a query's words."""

import bisect
import functools
import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from covey.documents import Span
from covey.indexer import terms
from covey.indexer.terms import WORD_CHARS
from covey.records import SNIPPET_CHARS
from covey.text.languages import DEFAULT
from covey.text.words import WORD, split

CHUNK_CHARS = 20_000  # a long text is read only as far as the first chunk with a match
MARKS = 200  # enough to choose a passage from
LEAD_CHARS = 60  # shown before the first match

_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_RUN = re.compile(f"{terms.BY_CHARACTER.pattern}+")


class _Mark(NamedTuple):
    start: int
    end: int
    word: str  # of the query


class Highlighter:
    """Finds a query's words by their first letters, and analyses only what it finds there."""

    def __init__(self, words: Iterable[str], language: str = DEFAULT) -> None:
        self._language = language
        self._literals: set[str] = set()
        self._words: dict[str, str] = {}  # term -> the query's word
        starts = set()
        for word in (word[:WORD_CHARS] for word in words):
            self._literals.update(_RUN.findall(f"{terms.fold(word)} {terms.stem(word, language)}"))
            for piece in split(_RUN.sub(" ", word).replace("_", " ")):
                own = self._terms(piece)
                self._words |= dict.fromkeys(own, piece)
                starts.add(_start(terms.fold(piece), own))
        # The look-behind comes last, so that the pattern is still scanned by its first letters.
        patterns = [f"{p}(?<![a-z0-9]{p})" if p[0].isalnum() else p for p in map(re.escape, starts)]
        patterns += sorted(self._literals, key=len, reverse=True)
        self._pattern = re.compile("|".join(patterns)) if patterns else None
        self._meaning = functools.cache(self._query_word)

    def snippet(self, text: str) -> tuple[str, list[Span]]:
        """A passage on one line, and the places of the query's words in it."""
        if self._pattern:
            for offset in range(0, len(text), CHUNK_CHARS):
                # Chunks overlap, so that every word is whole and has its context in one of them.
                start, end = max(0, offset - SNIPPET_CHARS), offset + CHUNK_CHARS + SNIPPET_CHARS
                chunk = unicodedata.normalize("NFC", text[start:end])
                first, last = offset - start, len(chunk) - WORD_CHARS * (end < len(text))
                marks = (m for m in self._marks(self._pattern, chunk) if first <= m.start <= last)
                if found := list(itertools.islice(marks, MARKS)):
                    return _passage(chunk, found, cut=(start > 0, end < len(text)))
        return _passage(text[:CHUNK_CHARS], [], cut=(False, len(text) > CHUNK_CHARS))

    def _marks(self, pattern: re.Pattern[str], text: str) -> Iterator[_Mark]:
        folded, unfolded = _folded(text)
        done = 0
        for match in pattern.finditer(folded):
            start = unfolded(match.start())
            if start < done:
                continue
            if match[0] in self._literals:
                done = unfolded(match.end() - 1) + 1
                yield _Mark(start, done, match[0])
            elif _starts_word(text, start) and (
                word := WORD.match(text, start, start + WORD_CHARS)
            ):
                written, meant = self._meaning(word[0])
                if meant:
                    done = start + len(written)
                    yield _Mark(start, done, meant)

    def _query_word(self, found: str) -> tuple[str, str]:
        """The word that `found` starts with, and the query's word that it is a form of, if any."""
        word = _RUN.split(found)[0].partition("_")[0]
        return word, next((self._words[t] for t in self._terms(word) if t in self._words), "")

    def _terms(self, word: str) -> list[str]:
        return [*terms.spelling(word), terms.stem(word, self._language)]


def _start(word: str, stems: list[str]) -> str:
    """The letters that a word's forms start with. A stem's last one may differ: "happi"."""
    shared = os.path.commonprefix([word, *stems])  # noqa: RUF071
    return (shared[:-1] if len(shared) > 2 else shared or word[0])[:6]


def _starts_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    return not before.isalnum() or text[at] == "." or bool(_RUN.match(before))


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = terms.fold(chr(code)) if chr(code).isalpha() else chr(code).replace("’", "'")
        return self[code]


_FOLDS = _Folds()


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_FOLDS)


def _folded(text: str) -> tuple[str, Callable[[int], int]]:
    """A text without case and accents, and the way back from a place in that to one in this."""
    folded = (text if text.isascii() else _NOT_ASCII.sub(_fold_run, text)).lower()
    if len(folded) == len(text):
        return folded, lambda place: place
    ends = list(itertools.accumulate(map(len, map(_FOLDS.__getitem__, map(ord, text)))))  # ß, ﬁ
    return folded, functools.partial(bisect.bisect, ends)


def _passage(text: str, marks: list[_Mark], cut: tuple[bool, bool]) -> tuple[str, list[Span]]:
    anchor = _densest(marks) if marks else _Mark(0, 0, "")
    start = max(0, anchor.start - LEAD_CHARS)
    if start and (space := re.search(r"\s", text[start : anchor.start])):
        start += space.end()
    shown = "… " if cut[0] or text[:start].strip() else ""
    spans: list[Span] = []
    for mark in marks[bisect.bisect_left(marks, (start,)) :]:
        gap = _squeezed(text[start : mark.start])
        gap = gap.lstrip() if shown in ("", "… ") else gap
        if len(shown) + len(gap) + mark.end - mark.start > SNIPPET_CHARS and spans:
            break
        shown += gap + text[mark.start : mark.end]
        spans.append((len(shown) - (mark.end - mark.start), len(shown)))
        start = mark.end
    end = start + 4 * SNIPPET_CHARS  # white space may be squeezed out
    rest, room = _squeezed(text[start:end]).rstrip(), max(0, SNIPPET_CHARS - len(shown))
    rest = rest if shown else rest.lstrip()
    if len(rest) > room or cut[1] or end < len(text):
        whole_words = rest[: room + 1].rpartition(" ")[0]
        rest = (whole_words if len(whole_words) > room - 30 else rest[:room]) + " …"
    return shown + rest, spans


def _densest(marks: list[_Mark]) -> _Mark:
    """The first mark of the earliest stretch that has the most distinct words."""
    words, starts = [mark.word for mark in marks], [mark.start for mark in marks]
    if len(set(words)) == 1:
        return marks[0]
    ends = [bisect.bisect(starts, start + SNIPPET_CHARS - LEAD_CHARS - 20) for start in starts]
    return marks[max(range(len(marks)), key=lambda at: len(set(words[at : ends[at]])))]


def _squeezed(text: str) -> str:
    """With one space for each run of white space, at its ends too."""
    return " ".join(f"|{text}|".split())[1:-1]

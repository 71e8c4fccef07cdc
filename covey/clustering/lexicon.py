"""What clustering needs to know of a word, worked out the first time that it is seen.

A token is a small binary record, so a text is read by splitting it at spaces, looking each chunk
up in a dictionary and joining the bytes. Only a chunk that is new costs any Python.
"""

import struct
import threading
from collections.abc import Callable, Iterable

import numpy as np

from covey.encoders import static
from covey.text import languages, words

# A token's kind. A weak word is on a ready-made stop list, but can be part of a topic.
MARK, STOP, WEAK, NUMBER, CONTENT = range(5)

# `bound`: joined to the word before, as in "breath-hold". `dangling`: a poor end for a label,
# being one character, or likely a verb or an adverb.
TOKEN = np.dtype(
    [
        ("form", "i4"),
        ("term", "i4"),
        ("kind", "i1"),
        ("length", "i1"),
        ("capital", "?"),
        ("bound", "?"),
        ("dangling", "?"),
    ]
)
_pack = struct.Struct("=iibb???").pack

LONGEST_WORD = 40  # beyond this it is a hash, an address or encoded data
FAINT = 9.0  # a listed word with a weaker static vector is filler: "really", "using"
CAPACITY = 500_000  # chunks, after which a new lexicon is begun


class Lexicon:
    """Numbers for every spelling (form) and stem (term) seen so far. It only ever grows."""

    def __init__(self) -> None:
        self.forms: list[tuple[str, str]] = [("", "")]  # (what joins it to the last word, word)
        self.lowered = [""]  # each form in lower case
        self.terms = {"": 0}
        self._chunks: dict[str, _Chunks] = {}
        self._lock = threading.Lock()

    def read(self, texts: Iterable[str], language: str) -> list[bytes]:
        """Each text's TOKEN records, ending in a mark so that no phrase runs past it."""
        with self._lock:
            if language not in self._chunks:
                self._chunks[language] = _Chunks(self._describer(language))
            find = self._chunks[language].__getitem__
            return [b"".join(map(find, text.split())) + _A_MARK if text else b"" for text in texts]

    def spelt(self, forms: Iterable[int]) -> str:
        """A run of forms, as it was written."""
        (_, first), *rest = map(self.forms.__getitem__, forms)
        return first + "".join([joiner + word for joiner, word in rest])

    def is_full(self) -> bool:
        with self._lock:
            return sum(map(len, self._chunks.values())) > CAPACITY

    def _describer(self, language: str) -> Callable[[str], bytes]:
        listed, never = languages.stop_words(language), languages.never_topics(language)
        stem, forms, lowered, terms = (
            languages.stemmer(language),
            self.forms,
            self.lowered,
            self.terms,
        )

        def describe(token: str) -> bytes:
            joiner, word = words.unjoined(token)
            if len(word) > LONGEST_WORD or not (word.isalnum() or any(map(str.isalnum, word))):
                return _A_MARK
            lower, capital = words.lower(word, language), word[0].isupper()
            if lower in never:
                kind = STOP
            elif lower in listed:
                kind = _listed_kind(word, lower)
            else:
                kind = NUMBER if word[0].isdigit() and word[-1].isdigit() else CONTENT
            forms.append((joiner, word))
            lowered.append(lower)
            term = terms.setdefault(words.unaccent(stem(lower)), len(terms))
            dangling = len(word) == 1 or (not capital and word.endswith(("ed", "ly", "ing")))
            return _pack(
                len(forms) - 1, term, kind, len(word), capital, joiner in ("-", ".", "&"), dangling
            )

        return describe


_A_MARK = _pack(0, 0, MARK, 0, False, False, False)
_current = Lexicon()


def current() -> Lexicon:
    """The lexicon to read with. A result keeps the one that it was made with."""
    global _current
    if _current.is_full():
        _current = Lexicon()
    return _current


class _Chunks(dict[str, bytes]):
    """The records of whatever stands between two spaces, and of each token in it."""

    def __init__(self, describe: Callable[[str], bytes]) -> None:
        self._describe = describe
        self._parts: dict[str, bytes] = {}  # such as "-hold", which differs from a chunk "-hold"

    def __missing__(self, chunk: str) -> bytes:
        if chunk.isalpha() and chunk.isascii():
            records = self._describe(chunk)
        else:
            records = b"".join(map(self._token, words.tokens(chunk)))
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = records
        return records

    def __len__(self) -> int:
        return super().__len__() + len(self._parts)

    def _token(self, token: str) -> bytes:
        if token.isalpha() and token.isascii():
            return self[token]
        if token not in self._parts and len(token) <= LONGEST_WORD:
            self._parts[token] = self._describe(token)
        return self._parts.get(token, _A_MARK)


def _listed_kind(word: str, lower: str) -> int:
    if len(word) <= 2:
        return CONTENT if word.isupper() else STOP  # "R", "AI"
    faint = static.strengths(static.pieces([lower]))[0] < FAINT
    return STOP if faint and word.islower() else WEAK  # "new", but "New York"

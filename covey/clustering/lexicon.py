"""What clustering needs to know of each word, worked out when it is first seen.

Entries are kept in a fixed table, each in the slot that its word's hash names, so a whole text is
looked up in one step. A word that finds another in its slot is worked out again and takes it.
"""

import functools
import threading
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.clustering.arrays import Ints
from covey.encoders import static
from covey.text import languages, words
from covey.text.scanning import Scan, slices

# A word's kind. A weak word is on a ready-made stop list, but can be part of a topic.
NOISE, STOP, WEAK, NUMBER, CONTENT = range(5)
_FILLER, _INITIALS = 5, 6  # kinds that depend on whether the word has a capital, or only capitals
_BY_CASE = np.array(
    [
        *([kind] * 3 for kind in range(5)),
        [STOP, WEAK, WEAK],  # "new", but "New York"
        [STOP, STOP, CONTENT],  # "R", "AI"
    ],
    np.int8,
)

ENTRY = np.dtype(
    [
        ("key", "u8"),
        ("stem", "i8"),  # its hash, which means something only within this process
        ("pieces", "u2", static.WIDTH),
        ("kind", "i1"),
        ("dangling", "?"),  # a poor end for a label: one character, or likely a verb or an adverb
    ],
    align=True,
)
SLOT_BITS = 19
LONGEST_WORD = 40  # beyond this it is a hash, an address or encoded data
FAINT = 9.0  # a listed word with a weaker static vector is filler: "really", "using"

_VERB_ENDINGS = {"en": ("ed", "ly", "ing")}
_table = np.zeros(2**SLOT_BITS, ENTRY)
_lock = threading.Lock()


def look_up(text: str, found: Scan, language: str) -> NDArray[Any]:
    """The ENTRY of each word that was found in a text."""
    keys = (found.keys + np.uint64(hash(language) % 2**64)) * np.uint64(0x2545F4914F6CDD1D)
    slots = (keys >> np.uint64(64 - SLOT_BITS)).astype(np.intp)
    with _lock:
        entries = _table.take(slots)
    missed = np.flatnonzero(entries["key"] != keys)
    if len(missed):
        new_keys, places = np.unique(keys[missed], return_inverse=True)
        shown = np.empty(len(new_keys), np.intp)
        shown[places] = missed
        new = _described(text, found.starts[shown], found.ends[shown], language)
        new["key"] = new_keys
        entries.put(missed, new.take(places))
        with _lock:
            _table.put(slots[shown], new)
    return entries


def kinds(entries: NDArray[Any], found: Scan) -> NDArray[np.int8]:
    """The kind of each word as it is written here."""
    return np.asarray(_BY_CASE.take(entries["kind"] * 3 + found.cases))


def _described(text: str, starts: Ints, ends: Ints, language: str) -> NDArray[Any]:
    written = slices(text, starts, np.where(ends - starts > LONGEST_WORD, starts, ends))
    lower = words.lower("\n".join(written), language).split("\n")
    listed = _listed(language).get
    kinds = [listed(word) or (CONTENT if word.isalpha() else _odd(word)) for word in lower]
    entries = np.zeros(len(lower), ENTRY)
    entries["stem"] = np.fromiter(map(hash, languages.stems(lower, language)), np.int64)
    entries["pieces"] = static.pieces(lower)
    entries["kind"] = np.frombuffer(bytes(kinds), np.int8)
    verbs = bytes(map(str.endswith, lower, repeat(_VERB_ENDINGS.get(language, ()))))
    entries["dangling"] = np.frombuffer(verbs, bool) | (ends - starts == 1)
    return entries


def _odd(word: str) -> int:
    """The kind of a word that is not all letters."""
    if not word.strip("_"):
        return NOISE
    return NUMBER if word[0].isdigit() and word[-1].isdigit() else CONTENT


@functools.cache
def _listed(language: str) -> dict[str, int]:
    """The kind of each stop word."""
    never = languages.never_topics(language)
    doubtful = list(languages.stop_words(language) - never)
    faint = static.strengths(static.pieces(doubtful)) < FAINT
    return dict.fromkeys(never, STOP) | {
        word: _INITIALS if len(word) <= 2 else _FILLER if filler else WEAK
        for word, filler in zip(doubtful, faint, strict=True)
    }

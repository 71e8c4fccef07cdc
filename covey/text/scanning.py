"""Finding every word of a long text at once, with arrays instead of a loop over matches."""

import functools
import re
import secrets
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.text.words import ATTACHED, LETTER, SEAM

# A character's class. The first three also say what stands between a word and the one before.
_UNSEEN, SPACE, JOINER, BREAK, _LOWER, _UPPER = range(6)
LOWER, CAPITAL, UPPER = range(3)  # a word's case

_JOINERS = "-.&"  # "breath-hold", "os.path", "AT&T"
_TO_LOWER = np.uint64(ord("a") - ord("A"))
_BLOCK = 2**16  # characters that are hashed together
# Odd, so that it has an inverse modulo 2**64, and secret, so that no one can craft a collision.
_BASE = secrets.randbits(64) | 1


class Scan(NamedTuple):
    """A text's words, which are those of `words.split`."""

    keys: NDArray[np.uint64]  # a hash of each, which a first capital seldom changes
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    gaps: NDArray[np.uint8]  # SPACE, JOINER or BREAK
    cases: NDArray[np.uint8]


def scan(text: str) -> Scan:
    """The words of a segmented text that neither begins nor ends with one."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    classes = _classes(codes)
    attached = [
        at for each in ATTACHED for mark in each.finditer(text) for at in range(*mark.span())
    ]
    classes[attached] = _LOWER
    inside = classes >= _LOWER
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    starts, ends = edges[::2].copy(), edges[1::2].copy()

    # One character between two words speaks for itself. Among several, any mark is a break.
    gaps = classes[starts - 1]
    loose = np.flatnonzero(~(inside[1:] | inside[:-1]) & (classes[1:] + classes[:-1] > 2 * SPACE))
    after = np.searchsorted(starts, loose)
    gaps[after[after < len(gaps)]] = BREAK

    capital = classes[starts] == _UPPER
    cases = capital.astype(np.uint8) + (capital & (classes[ends - 1] == _UPPER))
    # I is left alone, because it has another lower case in Turkish.
    initials = codes[starts]
    folded = capital & (initials < 128) & (initials != ord("I"))
    return Scan(_hashes(codes, starts, ends) + folded * _TO_LOWER, starts, ends, gaps, cases)


def slices(text: str, starts: NDArray[Any], ends: NDArray[Any]) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def _hashes(
    codes: NDArray[np.uint32], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.uint64]:
    """Each word as a polynomial in _BASE: the difference of two running sums, shifted back."""
    powers, inverses = _powers()
    keys = np.zeros(len(starts), np.uint64)
    for origin in range(0, len(codes), _BLOCK):
        own = slice(*np.searchsorted(starts, [origin, origin + _BLOCK]))
        block = codes[origin : origin + len(powers)]
        sums = (block * powers[: len(block)]).cumsum()
        first, last = starts[own] - origin, ends[own] - origin - 1
        keys[own] = (sums.take(last, mode="clip") - sums[first]) * inverses[first] + block[first]
    return keys


@functools.cache
def _powers() -> tuple[NDArray[np.uint64], ...]:
    bases = _BASE, pow(_BASE, -1, 2**64)
    repeated = (np.append(np.uint64(1), np.full(_BLOCK + 999, base, np.uint64)) for base in bases)
    return tuple(each.cumprod() for each in repeated)


def _classes(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    known = _known()
    classes = known.take(codes)
    if classes.min(initial=SPACE) == _UNSEEN:
        for code in set(codes[classes == _UNSEEN].tolist()):
            known[code] = _class(chr(code))
        classes = known.take(codes)
    return classes


@functools.cache
def _known() -> NDArray[np.uint8]:
    """The class of every character, filled in as each is first seen."""
    return np.zeros(0x110000, np.uint8)


def _class(char: str) -> int:
    if re.match(LETTER, char):
        return _UPPER if char.isupper() else _LOWER
    if char.isspace() or char == SEAM:
        return SPACE
    return JOINER if char in _JOINERS else BREAK

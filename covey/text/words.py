"""Splitting text into words, and folding their case and accents."""

import re
import unicodedata

from icu4py.breakers import WordBreaker

# Thai, Lao, Burmese, Khmer, kana and Han: scripts that put no space between words.
UNSPACED = re.compile(
    "[\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
    "\u3005\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]+"
)
SEAM = "\u200b"  # stands between two words that were written without a space

# `\w` leaves out combining marks, without which Hindi or Thai words fall apart.
_MARKS = "".join(
    char for char in map(chr, range(0x300, 0x1800)) if unicodedata.category(char) in ("Mn", "Mc")
)
LETTER = f"[\\w{_MARKS}\u3099\u309a]"
# Punctuation that is part of a word. Each pattern starts with it, which makes it quick to find.
_INSIDE = (
    *(rf"{apostrophe}(?<=\w.)(?={LETTER})" for apostrophe in "'’"),  # don't
    r"-(?=\d)(?<=\b[A-Za-z]-)",  # B-52
    r"\.(?=\d)(?<=\d\.)",  # 3.14
)
_AFTER = (r"\+\+(?<=[A-Za-z]..)", r"#(?<=\b[A-Za-z]#)(?!\w)")  # C++, C#
_BEFORE = r"\.(?=[Nn][Ee][Tt]\b)"  # .NET
ATTACHED = tuple(map(re.compile, (*_INSIDE, *_AFTER, _BEFORE)))
WORD = re.compile(
    rf"{LETTER}+(?:(?:{'|'.join(_INSIDE)}){LETTER}+)*(?:{'|'.join(_AFTER)})?|{_BEFORE}\w+"
)
_ACCENT = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")  # elsewhere a mark makes another letter
_STROKED = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "œ": "oe", "æ": "ae", "ς": "σ"})


def split(text: str) -> list[str]:
    """The words of a text, as written."""
    return WORD.findall(segmented(text))


def lower(word: str, language: str) -> str:
    """A word in lower case, with ligatures and full-width letters spelt out."""
    if language in ("tr", "az"):
        word = unicodedata.normalize("NFC", word).replace("I", "ı")
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word).replace("İ", "i").replace("’", "'").lower()


def unaccent(word: str) -> str:
    """A lower-case word without the accents that people leave out when they type."""
    if word.isascii():
        return word
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word.casefold())).translate(_STROKED)
    return unicodedata.normalize("NFC", bare)


def segmented(text: str) -> str:
    """A text with a SEAM between the words of scripts that have no spaces."""
    if text.isascii():
        return text
    return UNSPACED.sub(lambda run: SEAM.join(["", *WordBreaker(run[0], "en"), ""]), text)

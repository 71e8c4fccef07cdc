"""Bytes to text."""

import chardet

from covey.errors import InputError

# What editors and spreadsheets save. Given rarer ones too, the detector misreads short texts.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),  # Windows
    *("gb18030", "big5", "euc-jp", "koi8-r", "iso-8859-2", "mac-roman"),
)
ODDS = {"cp1252": 1.5}  # a few accents fit many code pages, of which this is the commonest
NOT_TEXT = "It is not text, or not in one encoding. If it is text, save it as UTF-8."

# A few NULs, ^Zs or colour codes would make the detector take a code page for UTF-16 or binary.
_BLANKED = bytes.maketrans(b"\0\x1a\x1b", b"   ")


def encoding_of(data: bytes) -> str:
    """The likeliest encoding. Decoding strictly then refuses what is not text at all."""
    guesses = chardet.detect_all(
        data if _is_binary(data, "latin-1") else data.translate(_BLANKED),
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        include_encodings=ENCODINGS,
        compat_names=False,
    )
    best = max(guesses, key=lambda each: each["confidence"] * ODDS.get(each["encoding"] or "", 1))
    found = best["encoding"]
    encoding = found if found and found != "ascii" else "utf-8"
    if _is_binary(data, encoding) or _is_damaged_utf8(data, encoding):
        raise InputError(NOT_TEXT)
    return encoding


def tidy(text: str) -> str:
    """Text with plain newlines, and without a byte-order mark or the NULs that pad exports."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _is_binary(data: bytes, encoding: str) -> bool:
    text = data[:1024].decode(encoding, "ignore")
    return sum(char < "\t" for char in text) > len(text) / 10


def _is_damaged_utf8(data: bytes, encoding: str) -> bool:
    """One stray byte makes UTF-8 pass for a code page, which would garble every other accent."""
    if encoding.startswith("utf"):
        return False
    plain, valid = (len(data.decode(name, "ignore").encode()) for name in ("ascii", "utf-8"))
    return valid - plain > 2 * (len(data) - valid)

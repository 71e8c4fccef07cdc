"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from covey.errors import InputError

# In order of trust. Given more to choose from, the detector misreads short Western texts.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
NOT_TEXT = "It is not text in UTF-8, UTF-16 or Windows-1252. If it is text, save it as UTF-8."

# Nearly any bytes pass for Windows-1252, but Western text seldom has these.
_NOT_WESTERN = re.compile(
    rb"""(?: [\xc0-\xff] [\x80-\xbf]{0,3} ){4,}          # a word in another alphabet
       | [\xc2\xc3] [\x80-\xbf] | \xe2\x80. | \xef\xbb\xbf  # UTF-8
       | \xfd | (?<=[a-z]) [\xb3\xb9\xbe\xec\xfe] (?=[a-z])  # Turkish, Polish or Czech letters""",
    re.X,
)
_NOT_WESTERN_SHARE = 0.1  # of the bytes beyond ASCII


def encoding_of(data: bytes) -> str:
    # The default threshold takes a short text with several accents for noise.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = min(possible, key=ENCODINGS.index, default="")
    if not encoding or _is_binary(data[:1024].decode(encoding, "ignore")):
        raise InputError(NOT_TEXT)
    if encoding == "cp1252" and _would_be_garbled(data):
        raise InputError(NOT_TEXT)
    return encoding


def tidy(text: str) -> str:
    """Text with plain newlines, and without a byte-order mark or the NULs that pad exports."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _is_binary(text: str) -> bool:
    return text.count("\0") > len(text) / 10


def _would_be_garbled(data: bytes) -> bool:
    beyond_ascii = len(data) - len(data.decode("ascii", "ignore"))
    return sum(map(len, _NOT_WESTERN.findall(data))) > _NOT_WESTERN_SHARE * beyond_ascii

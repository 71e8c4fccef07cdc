"""The terms under which words and field values are indexed and looked up.

Every word is indexed under terms that do not depend on its document's language, which a detector
may have got wrong: see `spelling`. Its stem in that language stands beside them if it differs.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from covey.documents import Document
from covey.records import as_text
from covey.text.languages import DEFAULT, term
from covey.text.words import UNSPACED, lower, split, unaccent

VERSION = 1  # raise it with any change, here or in covey.text, that gives a word other terms
WORD_CHARS = 100  # anything longer is encoded data, and its start identifies it
VALUE_CHARS = 500  # anything longer is prose, which nobody types in full

# Segmenters split the same word differently in different sentences, and Korean joins compounds.
_CHARACTERS = UNSPACED.pattern[1:-2] + "가-힣"
BY_CHARACTER = re.compile(f"[{_CHARACTERS}]")
_BREAK = re.compile(
    rf"(?<=[{_CHARACTERS}])(?!\n[{_CHARACTERS}])[^\w{_CHARACTERS}]+(?=[{_CHARACTERS}])"
)
_PIECE = re.compile(f"[{_CHARACTERS}]|[^{_CHARACTERS}_]+")


def words(text: str) -> list[str]:
    """A text's words, with "_" between two runs of characters, so that no word is found across.

    A lone line break does not part them, because it may fall anywhere in such scripts.
    """
    return split(text if text.isascii() else _BREAK.sub(" _ ", text))


def fold(word: str) -> str:
    """A word without its case and accents."""
    return unaccent(lower(word, DEFAULT))


def spelling(word: str) -> list[str]:
    """A word's terms in any language, one a position: its folded form, stemmed as English.

    There are several for snake_case, and for scripts that are indexed by the character.
    """
    return [term(piece, DEFAULT) for piece in _PIECE.findall(fold(word[:WORD_CHARS])) or "_"]


def stem(word: str, language: str) -> str:
    return term(word[:WORD_CHARS], language)


def field_name(name: str) -> str:
    """A field's name as a query has it: "Product name" is `product_name`."""
    return re.sub(r"[\s:=()\"]+", "_", name.strip().casefold())


def field_word(name: str, piece: str) -> str:
    return f"{name}:{piece}"


def field_value(name: str, value: str) -> str:
    """The term for a whole value. Ids that differ only in case or accents are still two ids."""
    return f"{name}={value if name == 'id' else fold(' '.join(value.split()))}"


def field_values(document: Document) -> Iterator[tuple[str, str]]:
    """What `name:value` can match, beside the title and the text."""
    yield "id", document.id
    if document.url:
        yield "url", document.url
    yield from _flattened(document.fields, "")


def _flattened(value: Any, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, each in value.items():
            yield from _flattened(each, f"{name}.{field_name(key)}" if name else field_name(key))
    elif isinstance(value, list):
        for each in value:
            if not isinstance(each, float):  # an embedding
                yield from _flattened(each, name)
    elif value is not None:
        yield name, as_text(value)

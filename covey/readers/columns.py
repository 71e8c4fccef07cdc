"""Which of a table's columns holds the text, when its name does not say."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from covey.errors import InputError
from covey.records import Fields, as_text, find_roles

PROSE_WORDS = 3  # in the average cell; names, dates and categories have fewer
EVIDENT = 3  # how many times longer than any other a prose column must be, to be the text

# Chinese, Japanese and Thai are written without spaces, at about two characters a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|(?<!\S)[^\w\s]*[^\W\d_]")


def choose_fields(rows: Sequence[Mapping[str, Any]], named: Fields) -> Fields:
    """The caller's names for the columns, and the text column if it had to be found."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    roles = find_roles(columns, named)
    listed = listing(columns)
    for role, name in named.items():
        if not roles[role]:
            raise InputError(f'It has no column "{name}". {listed} {_how_to_name(role)}')
    if roles["text"]:
        return named
    taken = {names[0] for names in roles.values() if names}
    prose = _prose(rows, [name for name in columns if name not in taken])
    if not prose and roles["title"]:
        return named
    if len(prose) != 1:
        raise InputError(f"It has no evident text column. {listed} {_how_to_name('text')}")
    if not taken and _is_data(prose[0], rows):
        raise InputError(
            f'Its first row, with "{prose[0][:40]}", looks like data. Add a header row above it. '
            "If it is the header, name that column with --text."
        )
    return {**named, "text": prose[0]}


def has_text(columns: Iterable[Any], named: Fields) -> bool:
    """Whether one of these columns is for the text or the title."""
    roles = find_roles(columns, named)
    return bool(roles["text"] or roles["title"])


def listing(columns: Sequence[str]) -> str:
    """A sentence for an error, from which the user can choose."""
    return f"Its columns are: {', '.join(name[:40] for name in columns[:40]) or 'none'}."


def _how_to_name(role: str) -> str:
    return f'Choose one with --{role}, or in Python with fields={{"{role}": ...}}.'


def _prose(rows: Sequence[Mapping[str, Any]], columns: list[str]) -> list[str]:
    """The columns that could be the text."""
    counts = defaultdict(list)
    candidates = set(columns)
    for row in rows:
        for name, cell in row.items():
            if name in candidates and cell and not isinstance(cell, dict):
                counts[name].append(_words(as_text(cell)))
    words = {name: sum(cells) / len(cells) for name, cells in counts.items()}
    if len(rows[0]) == 1 and len(columns) == 1 and any(words.values()):
        return columns
    longest = max(words.values(), default=0)
    return [name for name, n in words.items() if n >= PROSE_WORDS and n * EVIDENT > longest]


def _words(text: str) -> int:
    return len(_WORD.findall(text[:2000]))


def _is_data(name: str, rows: Sequence[Mapping[str, Any]]) -> bool:
    """Whether a column's name reads like one of its cells. A survey's question is a fair name."""
    longest = max(_words(as_text(row.get(name))) for row in rows)
    alike = _words(name) > 1 and 2 * _words(name) >= longest
    return (alike or _words(name) > PROSE_WORDS) and not name.endswith(("?", ":"))

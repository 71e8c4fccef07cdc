"""The part of a result that is clustered, so that a long document costs what a short one does."""

import re
from collections import Counter
from collections.abc import Sequence

from covey.text.markup import unmarked

Excerpt = tuple[str, str]  # (title, text)

TITLE_CHARS = 300
LEAD_CHARS = 500
PASSAGE_CHARS = 240
PASSAGES = 4
SCANNED_CHARS = 20_000  # after the start of each stretch, in search of the query
SITE_REPEATS = 2

_SITE = re.compile(r"(.*) [-–—|·•»] (.*)")
# Only as a notice, because copyright can also be a topic.
_NOTICE = re.compile(
    r"© ?copyright|copyright ?(?:©|\(c\)|(?=\d{4}\b))|(?:all|some) rights reserved", re.IGNORECASE
)


def excerpt(title: str, text: str, query_words: list[str]) -> Excerpt:
    """The title, and the text's lead with one passage from each later stretch of it."""
    if len(text) > LEAD_CHARS + PASSAGES * PASSAGE_CHARS:
        stretch = (len(text) - LEAD_CHARS) // PASSAGES
        starts = range(LEAD_CHARS, LEAD_CHARS + PASSAGES * stretch, stretch)
        passages = (_passage(text, start, start + stretch, query_words) for start in starts)
        text = " … ".join([_whole_words(text, 0, LEAD_CHARS), *passages])
    if len(title) > TITLE_CHARS:
        title = _whole_words(title, 0, TITLE_CHARS)
    return unmarked(title), _without_notices(unmarked(text))


def site_names(excerpts: Sequence[Excerpt]) -> list[tuple[str, str, str]]:
    """(title, site, text). An ending that several titles share, after a dash or bar, is a site."""
    endings = [_SITE.match(title) for title, _ in excerpts]
    repeats = Counter([ending[2] for ending in endings if ending])
    return [
        (ending[1], ending[2], text)
        if ending and repeats[ending[2]] >= SITE_REPEATS
        else (title, "", text)
        for ending, (title, text) in zip(endings, excerpts, strict=True)
    ]


def _without_notices(text: str) -> str:
    """A page's legal footer would group results that have nothing else in common."""
    likely = "opyright" in text or "eserved" in text or "RIGHT" in text  # far quicker to find
    return _NOTICE.sub("…", text) if likely else text


def _passage(text: str, start: int, end: int, query_words: list[str]) -> str:
    """Around a word of the query if this stretch has one, and otherwise its end."""
    scanned = text[start : min(end, start + SCANNED_CHARS)].lower()
    found = next((at for word in query_words if (at := scanned.find(word)) >= 0), None)
    centre = end if found is None else start + found
    first = min(max(start, centre - PASSAGE_CHARS // 2), end - PASSAGE_CHARS)
    return _whole_words(text, first, first + PASSAGE_CHARS)


def _whole_words(text: str, start: int, end: int) -> str:
    part = text[start:end]
    if start > 0:
        part = part.partition(" ")[2] or part
    if end < len(text):
        part = part.rpartition(" ")[0] or part
    return part

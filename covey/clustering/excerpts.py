"""The part of a result that is clustered, so that a long document costs what a short one does."""

from covey.text.markup import unmarked

TITLE_CHARS = 300
LEAD_CHARS = 800
PASSAGE_CHARS = 300
PASSAGES = 4
SCANNED_CHARS = 20_000  # after the start of each stretch, in search of the query


def excerpt(title: str, text: str, query_words: list[str]) -> tuple[str, str]:
    """The title, and the text's lead with one passage from each later stretch of it."""
    if len(text) > LEAD_CHARS + PASSAGES * PASSAGE_CHARS:
        stretch = (len(text) - LEAD_CHARS) // PASSAGES
        starts = range(LEAD_CHARS, LEAD_CHARS + PASSAGES * stretch, stretch)
        passages = (_passage(text, start, start + stretch, query_words) for start in starts)
        text = " … ".join([_whole_words(text, 0, LEAD_CHARS), *passages])
    return unmarked(_whole_words(title, 0, TITLE_CHARS)), unmarked(text)


def _passage(text: str, start: int, end: int, query_words: list[str]) -> str:
    """Around a word of the query if this stretch has one, and otherwise its middle."""
    scanned = text[start : min(end, start + SCANNED_CHARS)].lower()
    found = next((at for word in query_words if (at := scanned.find(word)) >= 0), None)
    centre = (start + end) // 2 if found is None else start + found
    first = min(max(start, centre - PASSAGE_CHARS // 2), end - PASSAGE_CHARS)
    return _whole_words(text, first, first + PASSAGE_CHARS)


def _whole_words(text: str, start: int, end: int) -> str:
    part = text[start:end]
    if start > 0:
        part = part.partition(" ")[2] or part
    if end < len(text):
        part = part.rpartition(" ")[0] or part
    return part

"""One result as the page shows it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from covey.documents import Hit, Span
from covey.retrieval.snippets import Highlighter
from covey.text.markup import unmarked

TITLE_CHARS = 160

_WEB_ADDRESS = re.compile(r"https?://(?:[^/?#\\\s]*@)?(?P<host>[^/?#\\\s]+)", re.I)


@dataclass(frozen=True)
class Result:
    hit: Hit
    highlighter: Highlighter
    marked_up: bool  # it is another engine's, which may have left its highlighting tags in

    @cached_property
    def key(self) -> str:
        """Stands for its document's key in an address, which therefore never holds a path."""
        hit = self.hit
        # Another engine's ids may be missing, or shared by the passages of one document.
        content = (
            () if hit.document.source and hit.id else (hit.title, hit.url, hit.text or hit.snippet)
        )
        identity = hit.document.key, content
        return hashlib.blake2b(ascii(identity).encode(), digest_size=8).hexdigest()

    @cached_property
    def title(self) -> str:
        """Its own, or else the start of its text."""
        title = self.hit.title.strip() or self.hit.text.strip() or self.hit.snippet or self.hit.id
        title = self._plain(title[: 2 * TITLE_CHARS]).strip() or "Untitled"
        return title if len(title) <= TITLE_CHARS else f"{title[:TITLE_CHARS].rsplit(' ', 1)[0]} …"

    @property
    def marked_title(self) -> list[tuple[str, bool]]:
        """Its title in pieces, with the query's words marked if no snippet shows them."""
        text, spans = self.highlighter.snippet(self.title)
        return list(_pieces(self.title, spans if text == self.title and not self.snippet else []))

    @property
    def link(self) -> str:
        """Its URL, if that is safe to follow."""
        url = self.hit.url.strip()
        return url if _WEB_ADDRESS.match(url) else ""

    @property
    def source(self) -> str:
        """Where it comes from: a host, or a file's name."""
        address = _WEB_ADDRESS.match(self.link)
        return address["host"] if address else PurePath(self.hit.document.source or "").name

    @cached_property
    def snippet(self) -> list[tuple[str, bool]]:
        """Its pieces, and whether each is a word of the query. Empty if it repeats the title."""
        text, spans = self.hit.snippet, self.hit.highlights
        if not spans:  # not every retriever finds the query's words
            text = self._plain(text)
            tries = map(self.highlighter.snippet, (text, self._plain(self.hit.text)))
            text, spans = next((each for each in tries if each[1]), (text, []))
        return [] if text.split() == self.title.split() else list(_pieces(text, spans))

    def _plain(self, text: str) -> str:
        return unmarked(text) if self.marked_up else text


def _pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            yield from [(text[done:start], False), (text[start:end], True)]
            done = end
    yield text[done:], False

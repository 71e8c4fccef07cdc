"""Removing the marks that search engines leave in snippets."""

import html
import re

# Only tags that snippets really hold, so that `a < b` and `vector<int>` stay text.
_INLINE = re.compile(
    r"</?(?:b|i|u|em|strong|mark|span|a|font|code)(?: [\w-]+=[^<>]{0,500})?>", re.I
)
_BLOCK = re.compile(r"</?(?:br|p|div|li|ul)(?: [\w-]+=[^<>]{0,500})? ?/?>", re.I)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,10};)")  # often escaped more than once


def unmarked(text: str) -> str:
    """A snippet without its highlighting tags and entities."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = _BLOCK.sub("\n", _INLINE.sub("", text))
    return text

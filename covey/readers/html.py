"""HTML: a page's main text, without its scripts and menus."""

import itertools
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from covey import limits
from covey.documents import Document
from covey.readers.file import File

_UNSEEN = (
    "script, style, noscript, template, svg, iframe, select, button, [hidden], "
    "[style*='display:none'], [style*='display: none']"
)
_NAMES = ("nav", "navbar", "navigation", "menu", "sidebar", "breadcrumb", "breadcrumbs", "footer")
_FURNITURE = ", ".join(
    [
        "nav, footer, dialog, header:not(article *, main *), aside:not(article *, main *)",
        "[role=navigation], [role=banner], [role=contentinfo], [role=search], a.headerlink",
        *(f"#{name}:is(div, ul, td), .{name}:is(div, ul, td)" for name in _NAMES),
    ]
)
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, dd, details, div, dt, figcaption, footer, "
    "h1, h2, h3, h4, h5, h6, header, hr, li, p, pre, section, summary, td, th"
)
_CONTAINER = re.compile(r"<(/?)(?:div|ul|ol|dl|blockquote|section|article|table)\b", re.I)
_BREAK = "\u2029"  # the page's own line ends mean nothing


def documents(file: File) -> Iterator[Document]:
    page = _parse(file.text())
    heading = page.css_first("head > title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else ""
    address = page.css_first("link[rel=canonical][href^=http]")
    url = address.attributes["href"] if address else ""
    text = _text(_main(page.body)) if page.body else ""
    if text or title:
        yield Document(file.name, title or file.stem, text, url or "")


def text_of(markup: str) -> str:
    """All the text that a piece of HTML shows."""
    page = _parse(markup)
    return _text(page.body) if page.body else ""


def _parse(markup: str) -> LexborHTMLParser:
    # Parsing takes time in proportion to the square of the depth.
    depths = itertools.accumulate(-1 if end else 1 for end in _CONTAINER.findall(markup))
    limits.check(max(depths, default=0), limits.HTML_DEPTH, "levels of nested elements")
    page = LexborHTMLParser(markup)
    _remove(page.css(_UNSEEN))
    return page


def _main(body: LexborNode) -> LexborNode:
    main = next((node for node in body.css("main, [role=main]") if node.text().strip()), body)
    # Some layouts wrap the whole page in an element named after its sidebar.
    kept = {main.mem_id}
    node = main.css_first("article") or main.css_first("h1:not(nav *, header *)")
    while node:
        kept.add(node.mem_id)
        node = node.parent
    _remove([node for node in main.css(_FURNITURE) if node.mem_id not in kept])
    return main


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):  # children before their parents
        if node.tag not in ("html", "body"):
            node.decompose()


def _text(root: LexborNode) -> str:
    for block in root.css(_BLOCKS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    blocks = (" ".join(block.split()) for block in root.text().split(_BREAK))
    return "\n".join(filter(None, blocks))

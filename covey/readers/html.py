"""HTML: a page's main text, without its scripts and menus."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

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
_BREAK = "\u2029"  # the page's own line ends mean nothing


def documents(file: File) -> Iterator[Document]:
    page = LexborHTMLParser(file.text())
    _remove(page.css(_UNSEEN))
    heading = page.css_first("head > title") or page.css_first("h1")
    title = " ".join(heading.text().split()) if heading else ""
    address = page.css_first("link[rel=canonical][href^=http]")
    url = address.attributes["href"] if address else ""
    text = _text(_main(page)) if page.body else ""
    if text or title:
        yield Document(file.name, title or file.stem, text, url or "")


def text_of(markup: str) -> str:
    """All the text that a piece of HTML shows."""
    page = LexborHTMLParser(markup)
    _remove(page.css(_UNSEEN))
    return _text(page.body) if page.body else ""


def _main(page: LexborHTMLParser) -> LexborNode:
    marked = page.css("main, [role=main]")
    main = next((node for node in marked if node.text().strip()), page.body)
    assert main is not None
    # Some layouts wrap the whole page in an element named after its sidebar.
    _remove([node for node in main.css(_FURNITURE) if node != main and not _holds_content(node)])
    return main


def _holds_content(node: LexborNode) -> bool:
    return node.tag == "div" and node.css_first("article, h1") is not None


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

"""Markdown, with YAML or TOML front matter."""

import dataclasses
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from covey.documents import Document
from covey.readers.file import File
from covey.records import as_document, find_roles

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S)
_INLINE_MARKUP = re.compile(r"[\\`*_~\[<&]")
_CLOSING_TAG = re.compile(r"</(\w+)>")
# Longer than this, front matter or a paragraph is pasted data. It is slow to parse, and stays text.
_PARSED_CHARS = 2**15

_BLOCKS = MarkdownIt("js-default", {"html": True}).disable("inline")
_SPANS = MarkdownIt("js-default", {"html": True})
# Their rules are compiled on first use, which is not safe between threads.
_BLOCKS.parse("a")
_SPANS.parseInline("a")


def documents(file: File) -> Iterator[Document]:
    metadata, body = _split(file.text(), file)
    roles = find_roles(metadata, file.fields)
    named = {role: name for role, name in file.fields.items() if role != "text" and roles[role]}
    references: dict[str, Any] = {}
    tokens = _BLOCKS.parse(body, references)
    blocks = [text for token in tokens if (text := _block(token, references).strip())]
    document = as_document({**metadata, "text": "\n\n".join(blocks)}, named)
    if not document.title and blocks and tokens[0].type == "heading_open":
        document = dataclasses.replace(document, title=blocks[0], text="\n\n".join(blocks[1:]))
    if document.title or document.text:
        yield dataclasses.replace(
            document, id=document.id or file.name, title=document.title or file.stem
        )


def _split(text: str, file: File) -> tuple[dict[str, Any], str]:
    """The front matter and the rest. What only looks like front matter stays in the text."""
    if not (match := _FRONT_MATTER.match(text, 0, _PARSED_CHARS)):
        return {}, text
    try:
        metadata = _toml(match[2] or "") if match[1] == "+++" else _yaml(match[2] or "")
    except (yaml.YAMLError, ValueError, RecursionError):
        file.report("Its front matter is not valid, so it is read as text.", harmless=True)
        return {}, text
    return (metadata, text[match.end() :]) if isinstance(metadata, dict) else ({}, text)


def _yaml(text: str) -> Any:
    # A few aliases can stand for gigabytes.
    if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise ValueError("aliases")
    return yaml.load(text, yaml.BaseLoader) or {}  # every value stays as typed: 007, no, 1.10


def _toml(text: str) -> Any:
    """Dates become text, as JSON has none."""
    return json.loads(json.dumps(tomllib.loads(text), default=str, allow_nan=False))


def _block(token: Token, references: dict[str, Any]) -> str:
    text = token.content
    if token.type == "html_block":
        from covey.readers.html import text_of

        return text_of(text)
    if token.type != "inline" or len(text) > _PARSED_CHARS or not _INLINE_MARKUP.search(text):
        return text
    closed = set(_CLOSING_TAG.findall(text))
    spans = _SPANS.parseInline(text, references)[0].children or ()
    return "".join(_span(span, closed) for span in spans)


def _span(token: Token, closed: set[str]) -> str:
    if token.type.endswith("break") or token.content in ("<br>", "<br/>", "<br />"):
        return "\n"
    if token.type == "html_inline":  # the <int> of vector<int> is never closed
        name = token.content[1:-1]
        return token.content if name.isidentifier() and name not in closed else ""
    return token.content

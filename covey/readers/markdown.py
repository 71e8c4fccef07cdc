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
_PARSER = MarkdownIt("js-default", {"html": True})
_PARSER.parse("-")  # its rules are compiled on first use, which is not safe between threads


def documents(file: File) -> Iterator[Document]:
    metadata, body = _split(file.text(), file)
    roles = find_roles(metadata, file.fields)
    named = {role: name for role, name in file.fields.items() if role != "text" and roles[role]}
    tokens = _PARSER.parse(body)
    blocks = [text for token in tokens if (text := _block(token).strip())]
    document = as_document({**metadata, "text": "\n\n".join(blocks)}, named)
    if not document.title and blocks and tokens[0].type == "heading_open":
        document = dataclasses.replace(document, title=blocks[0], text="\n\n".join(blocks[1:]))
    if document.title or document.text:
        yield dataclasses.replace(
            document, id=document.id or file.name, title=document.title or file.stem
        )


def _split(text: str, file: File) -> tuple[dict[str, Any], str]:
    """The front matter and the rest. What only looks like front matter stays in the text."""
    if not (match := _FRONT_MATTER.match(text)):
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
    return json.loads(json.dumps(tomllib.loads(text), default=str, allow_nan=False))


def _block(token: Token) -> str:
    if token.type == "html_block":
        from covey.readers.html import text_of

        return text_of(token.content)
    if token.type != "inline":
        return token.content
    return "".join(_inline(child, token.content) for child in token.children or ())


def _inline(token: Token, paragraph: str) -> str:
    if token.type.endswith("break") or token.content in ("<br>", "<br/>", "<br />"):
        return "\n"
    if token.type == "html_inline":  # the <int> of vector<int> is never closed
        name = token.content[1:-1]
        return token.content if name.isidentifier() and f"</{name}>" not in paragraph else ""
    return token.content

"""Word's DOCX."""

import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from covey.documents import Document
from covey.errors import InputError
from covey.readers.file import File, parsing
from covey.readers.unpacking import check_office

_NOTES = ("/footnotes", "/endnotes")
_TEXT, _RUN = qn("w:t"), qn("w:r")
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, and moved text also where it was.
_COPIES = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    qn("w:moveFrom"),
)


def documents(file: File) -> Iterator[Document]:
    data = file.data()
    with parsing("a DOCX file"):
        check_office(data)
        word = docx.Document(io.BytesIO(data))
        links = word.part.rels.values()
        notes = [
            parse_xml(link.target_part.blob) for link in links if link.reltype.endswith(_NOTES)
        ]
        paragraphs = [text for part in (word.element, *notes) for text in _paragraphs(part)]
        title = _opening_heading(word) or word.core_properties.title.strip()
    if paragraphs:
        text = "\n".join(paragraphs[1:] if paragraphs[0] == title else paragraphs)
        yield Document(file.name, file.stem if title in ("", "Word Document") else title, text)
    elif any(link.reltype.endswith("/image") for link in links):
        raise InputError("It has pictures but no text, and may be a scan. Run OCR on it first.")


def _opening_heading(word: Any) -> str:
    for paragraph in word.paragraphs:
        if text := paragraph.text.strip():
            return str(text) if paragraph.style.name in ("Title", "Heading 1") else ""
    return ""


def _paragraphs(part: Any) -> list[str]:
    """The XML is walked because python-docx's own list lacks tables, boxes and tracked changes."""
    for copy in list(part.iter(*_COPIES)):
        copy.clear()
    pieces = []
    for element in part.iter(qn("w:p"), _TEXT, *_MARKS):
        if element.tag == _TEXT:
            pieces.append(element.text or "")
        elif element.tag not in _MARKS:
            pieces.append("\0")
        elif element.getparent().tag == _RUN:
            pieces.append(_MARKS[element.tag])
    return [text for paragraph in "".join(pieces).split("\0") if (text := paragraph.strip())]

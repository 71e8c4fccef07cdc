"""PDF."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from covey import limits
from covey.documents import Document
from covey.errors import InputError
from covey.readers.file import File, parsing
from covey.readers.problems import ENCRYPTED

_PDFIUM = threading.Lock()  # it is not thread-safe, even on different files
_NO_TITLE = re.compile(r"untitled|.*\.(?:docx?|dvi|pdf|tex|rtf|odt|pptx?|indd)|", re.I)
_SPLIT_WORD = re.compile(r"[\x02\ufffe](?:\r\n)?")  # how PDFium marks a hyphen at a line's end


def documents(file: File) -> Iterator[Document]:
    data = file.data()
    with _PDFIUM, parsing("a PDF"), closing(_open(data)) as pdf:
        title = pdf.get_metadata_value("Title").strip()
        pages = list(_pages(pdf))
    if not any(pages):
        raise InputError("It has no text, and may be a scan. Run OCR on it first.")
    if blank := pages.count(""):
        file.report(f"No text on {blank:,} of its {len(pages):,} pages.", harmless=True)
    text = "\n\n".join(filter(None, pages))
    yield Document(file.name, file.stem if _NO_TITLE.fullmatch(title) else title, text)


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(ENCRYPTED) from error
        raise


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[str]:
    total = 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as content:
            text = _SPLIT_WORD.sub("", content.get_text_range())
        total += len(text)
        limits.check(total, limits.DOCUMENT_BYTES, "characters in one document")
        yield text.replace("\r\n", "\n").strip()

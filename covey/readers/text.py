"""Plain text."""

from collections.abc import Iterator

from covey.documents import Document
from covey.readers.file import File


def documents(file: File) -> Iterator[Document]:
    if text := file.text().strip():
        yield Document(file.name, file.stem, text)


def lines(file: File) -> Iterator[Document]:
    return (Document(text=line.strip()) for line in file.lines() if not line.isspace())

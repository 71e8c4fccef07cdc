"""Mail: one message (.eml) or a mailbox of many (mbox)."""

import codecs
import dataclasses
import email
import functools
import io
import itertools
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.policy import default
from typing import Any

from covey import limits
from covey.documents import Document
from covey.errors import InputError
from covey.readers.decoding import encoding_of, tidy
from covey.readers.file import File, parsing
from covey.readers.problems import ENCRYPTED
from covey.readers.unpacking import check_whole

_ENVELOPE = re.compile(rb"From (?:\S*\s*$|.* (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b|.*\d:\d\d)")
_HEADER = re.compile(rb"[\w-]+:")
_ESCAPED = re.compile(rb">+From ")


def _lenient_policy() -> Any:
    """Addresses are only shown, and parsing them is slow and fails on much real mail."""
    headers: Any = HeaderRegistry()
    for name in ("from", "to", "cc", "message-id"):
        headers.map_to_type(name, UnstructuredHeader)
    # Each message asks for its content type a dozen times.
    return default.clone(header_factory=functools.lru_cache(maxsize=256)(headers))


_POLICY = _lenient_policy()


def documents(file: File) -> Iterator[Document]:
    if not file.head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"From "):
        if data := file.data().removeprefix(codecs.BOM_UTF8).strip():
            document = _document(data)
            yield dataclasses.replace(document, id=file.name, title=document.title or file.stem)
        return
    for line, data in _messages(file):
        try:
            yield _document(data)
        except InputError as error:
            file.report(str(error), line)


def _messages(file: File) -> Iterator[tuple[int, bytes]]:
    """A mailbox's messages and where they start. The mailbox module cannot stream or gunzip."""
    lines = iter(lambda: file.stream.readline(limits.DOCUMENT_BYTES + 1), b"")
    numbered = enumerate(itertools.pairwise(itertools.chain(lines, [b""])), 1)
    start = next(number for number, (line, _) in numbered if line.strip())
    message = io.BytesIO()
    for number, (line, after) in numbered:
        # Not every program escapes a sentence that starts with "From".
        if _ENVELOPE.match(line) and _HEADER.match(after):
            yield start, message.getvalue()
            start, message = number, io.BytesIO()
        else:
            message.write(line[1:] if _ESCAPED.match(line) else line)
            check_whole(message.tell())
    yield start, message.getvalue()


def _document(data: bytes) -> Document:
    with parsing("a mail message"):
        message = email.message_from_bytes(data, EmailMessage, policy=_POLICY)
        if not message.keys():
            raise InputError("It is not a mail message: it has no headers.")
        if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
            raise InputError(ENCRYPTED)
        fields: dict[str, Any] = {name: _header(message, name) for name in ("from", "to", "cc")}
        sent = getattr(message["date"], "datetime", None)
        fields["date"] = sent.isoformat() if sent else _header(message, "date")
        fields["attachments"] = [name for part in message.walk() if (name := part.get_filename())]
        return Document(
            id=_header(message, "message-id").strip("<>"),
            title=_header(message, "subject"),
            text="\n\n".join(filter(None, _texts(message))),
            fields={name: value for name, value in fields.items() if value},
        )


def _header(message: EmailMessage, name: str) -> str:
    return " ".join(message.get(name, "").split())


def _texts(part: Any) -> Iterator[str]:
    """What a mail program would show: the body, in one of its forms, and forwarded messages."""
    kind = part.get_content_type()
    if kind == "multipart/alternative" and part.is_multipart():
        forms = ("\n\n".join(_texts(form)).strip() for form in part.get_payload())
        yield next(filter(None, forms), "")
    elif part.is_multipart():
        for child in part.get_payload():
            yield from _texts(child)
    elif kind == "text/html" and not part.is_attachment():
        from covey.readers.html import text_of

        yield text_of(_content(part))
    elif (kind == "text/plain" or kind.startswith("multipart/")) and not part.is_attachment():
        yield tidy(_content(part)).strip()


def _content(part: Any) -> str:
    data: bytes = part.get_payload(decode=True)
    try:
        return data.decode(part.get_content_charset("ascii"))
    except (LookupError, ValueError):  # the declared charset is missing or wrong
        return data.decode(encoding_of(data))

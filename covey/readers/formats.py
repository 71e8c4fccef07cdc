"""Which format a file is in: told by its name or, failing that, by its first bytes."""

import re
from importlib import import_module
from types import ModuleType

from covey.errors import InputError
from covey.readers import delimited
from covey.readers.file import STANDARD_INPUT, File, without_gz

# Each format is the module of that name, which has `documents(file)` or, for these, `tables(file)`.
TABLES = ("delimited", "excel", "json")
SUFFIXES = {
    "delimited": (".csv", ".tsv", ".tab"),
    "excel": (".xlsx", ".xlsm", ".xls", ".ods"),
    "html": (".html", ".htm", ".xhtml"),
    "json": (".json", ".jsonl", ".ndjson"),
    "mail": (".eml", ".mbox"),
    "markdown": (".md", ".markdown"),
    "pdf": (".pdf",),
    "text": (".txt", ".text", ".rst", ".adoc", ".org", ".tex", ".log"),
    "word": (".docx",),
}
# Unlike a picture, one of these holds text that its owner would miss.
UNSUPPORTED = (".doc", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".epub", ".msg")

_FORMATS = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}
_SIGNATURES = {
    "pdf": re.compile(rb"%PDF-"),
    "word": re.compile(rb"PK\x03\x04.*word/document", re.S),
    "excel": re.compile(rb"PK\x03\x04.*xl/workbook", re.S),
    "mail": re.compile(
        rb"From \S+ .*\n[\w-]+: |(?=[\w-]+: )(?=(?:.+\n){0,500}?From: )(?:.+\n){0,500}?Subject: "
    ),
}
_OPENINGS = {
    "json": re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$))'),
    "html": re.compile(r"\s*<(?:!doctype html|html)", re.I),
}


def has_known_name(name: str) -> bool:
    """Whether a file of this name in a folder is meant to be read."""
    return suffix_of(name) in _FORMATS or suffix_of(name) in UNSUPPORTED


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format: ".csv" for Reviews.CSV.gz."""
    return without_gz(name).suffix.lower()


def format_of(file: File) -> str:
    suffix = suffix_of(file.name)
    if suffix in UNSUPPORTED:
        raise InputError(f"covey cannot read {suffix} files. Save it as DOCX, PDF or text.")
    name = _FORMATS.get(suffix) or _by_content(file)
    if name != "text":
        return name
    # Spreadsheets save tables as .txt too, and whoever names the columns of a pipe has a table.
    named = bool(file.fields) and file.source == STANDARD_INPUT
    return "delimited" if named or delimited.has_header(file) else "text"


def reader(name: str) -> ModuleType:
    """A format's module, whose library is imported only now."""
    return import_module(f"covey.readers.{name}")


def _by_content(file: File) -> str:
    for name, signature in _SIGNATURES.items():
        if signature.match(file.head):
            return name
    return next((name for name, start in _OPENINGS.items() if start.match(file.preview)), "text")

"""How covey lays out an index of its own on the server.

Words are analysed here and sent as terms, so that a search finds what it would in a folder's
index, in any language and with no plug-in. Beside the documents, the index has a record for each
file's stamp and one for the writer's lease, so that it is copied, restored or deleted as a whole.
"""

import base64
import functools
import hashlib
import itertools
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.documents import Document
from covey.indexer import terms
from covey.indexer.opensearch.connection import Json
from covey.indexer.store import Entry, Settings, Stamp
from covey.text.languages import DEFAULT

FORMAT = 1
DOCUMENTS = {"term": {"kind": "document"}}
STAMPS = {"term": {"kind": "stamp"}}
STORED = ["key", "title", "text", "url", "fields", "language"]
CACHED_WORDS = 2**17

_KEYWORD = {"type": "keyword"}
_TERMS = {"type": "text", "analyzer": "whitespace"}
_WORDS = {"type": "text", "index_options": "freqs"}  # as written, for spelling suggestions
_PROPERTIES = {
    "kind": _KEYWORD,
    "order": _KEYWORD,  # a copy of _id, which is costly to sort by
    "file": _KEYWORD,
    "language": _KEYWORD,
    "digest": {"type": "long"},
    "title": _WORDS,
    "text": _WORDS,
    # One field in which a title counts twice is the simple form of BM25F, which the server lacks.
    "terms": _TERMS,
    "title_terms": _TERMS | {"copy_to": ["terms", "terms"]},
    "text_terms": _TERMS | {"copy_to": "terms"},
    "field_terms": _TERMS,
    "field_values": _KEYWORD | {"doc_values": False},
}


class Meta(NamedTuple):
    """What the mapping's `_meta` says of the whole index. It marks the index as covey's."""

    language: str
    encoder: str
    languages: Mapping[str, int] = {}  # documents by language, as of the last finished write
    names: Iterable[str] = ()  # of the fields that `name:value` can match
    width: int | None = None  # of the vectors
    format: int = FORMAT
    analyser: int = terms.VERSION

    @property
    def settings(self) -> Settings:
        return Settings(self.language, self.encoder)


def mapping(meta: Meta) -> Json:
    # Users' fields are never mapped, so no number or type of them can upset the server.
    return {"dynamic": False, "_meta": {"covey": meta._asdict()}, "properties": _PROPERTIES}


def token(value: object) -> str:
    """A short stand-in for a key, path or value, since the server limits ids and terms."""
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()


def token_ranges(count: int) -> list[Json]:
    """Ranges that share out all tokens evenly."""
    starts = [f"{number * 2**32 // count:08x}" for number in range(count)]
    return [{"gte": start, "lt": end} for start, end in itertools.pairwise([*starts, "g"])]


def value_token(name: str, value: str) -> str:
    return token(terms.field_value(name, value))


def spelt(text: str) -> str:
    """A text's terms in any language."""
    return " ".join(map(_spelling, terms.words(text)))


def spelt_in_field(name: str, value: str) -> str:
    return " ".join(terms.field_word(name, term) for term in spelt(value).split())


@functools.lru_cache(CACHED_WORDS)
def stem(word: str, language: str) -> str:
    """Marked with its language: the French stem of "news" must not find "new" in English."""
    return marked(terms.stem(word, language), language)


def marked(term: str, language: str) -> str:
    return f"{language}:{term}"


def document_record(entry: Entry, language: str) -> Json:
    document, digest, vector = entry
    values = list(terms.field_values(document))
    return {
        "kind": "document",
        "order": token(document.key),
        # As JSON inside JSON, or the server would reorder keys and mend lone surrogates.
        "key": json.dumps(document.key),
        "fields": json.dumps(document.fields),
        "title": document.title,
        "text": document.text,
        "url": document.url,
        "file": token(document.source),
        "language": language,
        "digest": digest,
        "vector": None if vector is None else _encoded(vector),
        "title_terms": _prose_terms(document.title, language),
        "text_terms": _prose_terms(document.text, language),
        "field_terms": [spelt_in_field(name, value) for name, value in values if name != "id"],
        "field_values": [value_token(name, value) for name, value in values],
    }


def stamp_record(file: str, stamp: Stamp) -> Json:
    return {"kind": "stamp", "order": token(file), "stamp": json.dumps([file, *stamp])}


def read_stamp(record: Json) -> tuple[str, Stamp]:
    file, *stamp = json.loads(record["stamp"])
    return file, Stamp(*stamp)


def read_key(record: Json) -> tuple[str | None, str]:
    source, id_ = json.loads(record["key"])
    return source, id_


def read_document(record: Json) -> Document:
    source, id_ = read_key(record)
    fields: dict[str, Any] = json.loads(record["fields"])
    return Document(id_, record["title"], record["text"], record["url"], fields, source)


def read_vector(record: Json) -> NDArray[np.float32] | None:
    encoded = record.get("vector")
    return np.frombuffer(base64.b64decode(encoded), "<f4") if encoded else None


def _encoded(vector: NDArray[np.float32]) -> str:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


@functools.lru_cache(CACHED_WORDS)
def _spelling(word: str) -> str:
    return " ".join(terms.spelling(word))


def _prose_terms(text: str, language: str) -> list[str]:
    """The spellings are English stems already. Other languages add their own."""
    words = terms.words(text)
    stems = [] if language == DEFAULT else [" ".join(stem(word, language) for word in words)]
    return [" ".join(map(_spelling, words)), *stems]

"""How a caller's strings, mappings or objects become Documents and Hits."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from covey.documents import Document, Hit
from covey.errors import InputError, OptionError

Fields = Mapping[str, str]  # role -> the caller's name for it, such as {"text": "abstract"}

# Best first. Letter case and surrounding spaces do not matter.
USUAL_NAMES = {
    "id": ("id", "_id", "doc_id", "docid", "docno"),
    "title": ("title", "subject", "headline", "name"),
    "text": (
        *("text", "content", "body", "page_content", "contents"),
        *("snippet", "abstract", "description", "summary"),
    ),
    "url": ("url", "link", "href", "uri"),
}
SNIPPET_CHARS = 240
_ATTRIBUTES = (*(name for names in USUAL_NAMES.values() for name in names), "score")


def as_list(results: Iterable[Any]) -> list[Any]:
    """The caller's results one by one. A data frame gives its rows."""
    if isinstance(results, str | bytes | Mapping) or not isinstance(results, Iterable):
        raise InputError(
            f"Expected a list of results, but got one {type(results).__name__}. "
            "Pass a list of strings, mappings or objects."
        )
    if hasattr(results, "columns") and hasattr(results, "to_dict"):
        return list(results.to_dict("records"))
    return list(results)


def as_text(value: object) -> str:
    """A field's value as a person would read it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return as_text(value.tolist())
    if isinstance(value, Mapping):
        return as_text(value.values())
    if isinstance(value, Iterable):
        return "\n".join(filter(None, map(as_text, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a column of whole numbers with a gap in it is read as floats
    return "" if _is_missing(value) else str(value)


def as_texts(results: list[Any], fields: Fields | None = None) -> list[tuple[str, str]]:
    """Each result's title and text, which is all that clustering needs."""
    named = checked_fields(fields)
    texts = []
    layouts: dict[tuple[Any, ...], dict[str, tuple[Any, ...]]] = {}
    for result in results:
        if isinstance(result, Hit) and not named:
            texts.append((result.title, result.text or result.snippet))
            continue
        record = _as_record(result, named)
        keys = tuple(record)
        roles = layouts.get(keys) or layouts.setdefault(keys, _roles(keys, named))
        texts.append((_first(record, roles["title"])[1], _first(record, roles["text"])[1]))
    if layouts and (named or Hit not in map(type, results)):
        _require_text(dict.fromkeys(key for keys in layouts for key in keys), named)
    return texts


def as_document(result: Any, fields: Fields | None = None) -> Document:
    """One result as a Document. Its id is empty if it has none."""
    if isinstance(result, Hit):
        return result.document
    if isinstance(result, Document):
        return result
    named = checked_fields(fields)
    record = _as_record(result, named)
    found = {role: _first(record, keys) for role, keys in _roles(tuple(record), named).items()}
    used = {key for key, _ in found.values()}
    rest = {str(k): v for k, v in record.items() if k not in used and not _is_missing(v)}
    return Document(**{role: text for role, (_, text) in found.items()}, fields=rest, source=None)


def as_hit(result: Any, fields: Fields | None = None) -> Hit:
    """One result as a Hit, with its own score and snippet if it has them."""
    document = as_document(result, fields)
    if fields and isinstance(result, Hit | Document):
        renamed = as_document(_as_record(result, ()), fields)
        document = dataclasses.replace(renamed, source=document.source)
    if isinstance(result, Hit):
        snippet = result.snippet or _lead(document.text)
        return dataclasses.replace(result, document=document, snippet=snippet)
    rest = dict(document.fields)
    score = rest.pop("score") if isinstance(rest.get("score"), Real) else None
    snippet = as_text(rest.pop("snippet", "")) or _lead(document.text)
    score = None if score is None else float(score)
    return Hit(dataclasses.replace(document, fields=rest), score, snippet)


def find_roles(keys: Iterable[Any], fields: Fields | None = None) -> dict[str, tuple[Any, ...]]:
    """For each of id, title, text and url, the keys that may hold it, best first."""
    return dict(_roles(tuple(keys), checked_fields(fields)))


def plain_name(name: object) -> str:
    """A field's name as it is compared, so that " Doc ID" is doc_id."""
    return "_".join(str(name).casefold().split())


_Named = tuple[tuple[str, str], ...]  # Fields, hashable


def checked_fields(fields: Fields | None) -> _Named:
    """The pairs of role and name, or an OptionError."""
    if fields is None:
        return ()
    known = isinstance(fields, Mapping) and fields.keys() <= USUAL_NAMES.keys()
    if not known or not all(isinstance(name, str | int) for name in fields.values()):
        raise OptionError(
            f"fields must map some of {', '.join(USUAL_NAMES)} to your own names, "
            f'like {{"text": "abstract"}}, but got {fields!r}.',
            "fields",
        )
    return tuple(fields.items())


def _as_record(result: Any, named: _Named) -> Mapping[Any, Any]:
    if isinstance(result, dict):
        # OpenSearch and several vector stores keep the document inside the hit.
        wrapper = "_source" if "_source" in result else "payload"
        if isinstance(result.get(wrapper), dict):
            return {name: v for name, v in result.items() if name != wrapper} | dict(
                result[wrapper]
            )
        return result
    if type(result) is tuple and len(result) == 2 and isinstance(result[1], Real):
        return {**_as_record(result[0], named), "score": result[1]}
    if isinstance(result, str):
        return {"text": result}
    if isinstance(result, Hit | Document):
        own = {role: getattr(result, role) for role in USUAL_NAMES}
        return {**result.fields, **own}
    if isinstance(result, bytes | Real | list) or type(result) is tuple or _is_missing(result):
        return {"text": result}
    if hasattr(result, "keys"):  # other mappings, database rows, Whoosh's hits
        return {"score": getattr(result, "score", None), **dict(result)}
    attributes = getattr(result, "_fields", None) or getattr(result, "__dict__", ())
    names = [name for name in (*attributes, *_ATTRIBUTES) if not name.startswith("_")]
    names += [name for _, name in named]
    values = {name: getattr(result, name) for name in names if hasattr(result, name)}
    return {name: value for name, value in values.items() if not callable(value)}


@functools.lru_cache(maxsize=256)
def _roles(keys: tuple[Any, ...], named: _Named) -> dict[str, tuple[Any, ...]]:
    taken = {plain_name(name) for _, name in named}
    wanted = {role: [n for n in names if n not in taken] for role, names in USUAL_NAMES.items()}
    wanted |= {role: [plain_name(name)] for role, name in named}
    return {
        role: tuple(key for name in names for key in keys if plain_name(key) == name)
        for role, names in wanted.items()
    }


def _first(record: Mapping[Any, Any], keys: tuple[Any, ...]) -> tuple[Any, str]:
    """The first of these keys that holds any text, and that text."""
    for key in keys:
        value = record[key]
        if text := value if type(value) is str else as_text(value):
            return key, text
    return (keys[0] if keys else None), ""


def _require_text(keys: Iterable[Any], named: _Named) -> None:
    roles = _roles(tuple(keys), named)
    found = f"The keys found are: {', '.join(map(str, keys)) or 'none'}."
    for role, name in named:
        if not roles[role]:
            raise InputError(f'No result has a field "{name}". {found}')
    if not roles["text"] and not roles["title"]:
        raise InputError(f'No result has a text field. {found} Name one: fields={{"text": ...}}.')


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas' own markers, which are known by name so as not to import it."""
    if isinstance(value, Real):
        return not isinstance(value, int) and not math.isfinite(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _lead(text: str) -> str:
    lead = " ".join(text[: 4 * SNIPPET_CHARS].split())
    return lead if len(lead) <= SNIPPET_CHARS else lead[:SNIPPET_CHARS].rsplit(" ", 1)[0] + " …"

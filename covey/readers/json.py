"""JSON and JSON Lines, including the replies of search engines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from covey import limits
from covey.errors import InputError, LimitError
from covey.readers.columns import has_text
from covey.readers.file import File
from covey.readers.formats import suffix_of
from covey.readers.grids import Row, Table
from covey.records import find_roles

# Where services put their results: OpenSearch in hits.hits, Solr in response.docs.
WRAPPERS = ("hits", "docs", "results", "documents", "items", "records", "rows", "data")

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # NaN is no value
_SPACE = re.compile(r"\s*")
_SPREAD_OUT = re.compile(r"\[\s*(?:\{|$)|\{$")  # a first line that no JSON Lines file has
_TOO_DEEP = f"It is nested more than {limits.JSON_DEPTH} levels deep, which is the limit."


def tables(file: File) -> Iterator[Table]:
    yield Table(_rows(_by_line(file) if _is_one_a_line(file) else _whole(file), file))


def _is_one_a_line(file: File) -> bool:
    """People give either format the other's name."""
    first, _, rest = file.preview.strip().partition("\n")
    if suffix_of(file.name) in (".jsonl", ".ndjson"):
        return not _SPREAD_OUT.match(first.strip())
    return first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip()[:1] == "{"


def _by_line(file: File) -> Iterator[tuple[int | None, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace():
            continue
        try:
            for value in list(_values(line.rstrip().removesuffix(","))):
                items = _items(value, file) if _is_reply(value) else [value]
                yield from ((number, item) for item in items)
        except json.JSONDecodeError as error:
            file.report(f"It is not valid JSON at column {error.colno}: {_fault(error)}.", number)
        except InputError as error:
            file.report(str(error), number)


def _whole(file: File) -> Iterator[tuple[int | None, Any]]:
    try:
        values = list(_values(file.text()))
    except json.JSONDecodeError as error:
        raise InputError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}: {_fault(error)}."
        ) from error
    for value in values:
        yield from ((None, item) for item in _items(value, file))


def _values(text: str) -> Iterator[Any]:
    """The values in a text. Tools such as jq write several, one after another."""
    end = 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError as error:
            raise LimitError(_TOO_DEEP) from error
        except json.JSONDecodeError:
            raise
        except ValueError as error:
            raise InputError("It holds a number too long to read. Put it in quotes.") from error
        if text.count("{", start, end) + text.count("[", start, end) > limits.JSON_DEPTH:
            _check_depth(value)
        yield value


def _fault(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at").removesuffix(" starting").lower()


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.JSON_DEPTH + 1):
        nested = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not nested:
            return
        level = [child for children in nested for child in children]
    raise LimitError(_TOO_DEEP)


def _is_reply(value: Any) -> bool:
    """Whether a line is a page of a search engine's results."""
    match value:
        case {"hits": {"hits": list()}} | {"response": {"docs": list()}}:
            return True
    return False


def _items(value: Any, file: File) -> list[Any]:
    """The results in a value: an array, an object around one, or one result alone."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    own_text = any(isinstance(value[key], str) for key in find_roles(value, file.fields)["text"])
    arrays = dict(_arrays(value))
    for wrapper in WRAPPERS:
        for path, items in arrays.items():
            if path[-1] == wrapper and (not own_text or _have_text(items, file)):
                return items
    if own_text or "_source" in value:
        return [value]
    found = {path: items for path, items in arrays.items() if _have_text(items, file)}
    found = found or {path: items for path, items in arrays.items() if _are_objects(items)}
    if len(found) > 1:
        names = ", ".join(".".join(path) for path in found)
        raise InputError(f"It holds several lists: {names}. Save the one to read by itself.")
    if not found and len(value) > 1 and _have_text(list(value.values()), file):
        return [{"id": key, **item} for key, item in value.items()]
    return next(iter(found.values()), [value])


def _arrays(value: dict[str, Any], *path: str) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, child in value.items():
        if isinstance(child, list):
            yield (*path, key), child
        elif isinstance(child, dict):
            yield from _arrays(child, *path, key)


def _are_objects(items: list[Any]) -> bool:
    return bool(items) and all(isinstance(item, dict) for item in items)


def _have_text(items: list[Any], file: File) -> bool:
    return _are_objects(items) and has_text(_flat(items[0]), file.fields)


def _rows(values: Iterable[tuple[int | None, Any]], file: File) -> Iterator[Row]:
    for number, (line, value) in enumerate(values, 1):
        if isinstance(value, dict):
            yield line, _flat(value)
        elif isinstance(value, str):
            yield line, {file.fields.get("text", "text"): value}
        else:
            file.report(f"{'It' if line else f'Item {number}'} is not an object or a text.", line)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """An item with its fields at the top, where OpenSearch and covey itself nest them."""
    if isinstance(item.get("_source"), dict):
        own = {"_id": item.get("_id"), "score": item.get("_score")}
        return {
            **{key: value for key, value in own.items() if value is not None},
            **item["_source"],
        }
    if isinstance(item.get("fields"), dict):
        return {**item["fields"], **{key: item[key] for key in item if key != "fields"}}
    return item

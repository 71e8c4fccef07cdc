"""Finding the title, text, id, URL and vector in the mapping of someone else's index."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from covey.errors import InputError
from covey.indexer.opensearch.connection import Json
from covey.records import Fields, find_roles

_TEXTS = ("text", "match_only_text", "search_as_you_type", "keyword", "wildcard")
_LISTED = 40  # fields in a message


class Mapped(NamedTuple):
    name: str  # with dots, as queries have it
    source: str  # where `_source` has its value: "title" for the sub-field "title.english"
    nested: str  # the innermost object of type nested that it is in, if any
    settings: Json

    @property
    def searchable(self) -> bool:
        return self.settings.get("index", True) is not False

    @property
    def analysed(self) -> bool:
        return self.settings.get("type") in _TEXTS[:3]

    def reaching(self, clause: Json) -> Json:
        """A clause on this field, as a search of whole documents must put it."""
        if not self.nested:
            return clause
        settings = {"path": self.nested, "score_mode": "max", "ignore_unmapped": True}
        return {"nested": {"query": clause, **settings}}

    def read(self, record: Json) -> Any:
        """Its value in a `_source`, or a list if it has several."""
        values = list(_values(record, self.source))
        return values[0] if len(values) == 1 else values or None


def find_fields(mappings: Iterable[Json], named: Fields) -> dict[str, Mapped]:
    """Each role's field: the one named, or else a top-level one with a usual name."""
    fields = {field.name: field for mapping in mappings for field in _fields(mapping)}
    for name, field in fields.items():
        if field.settings.get("type") == "alias":
            fields[name] = fields.get(field.settings["path"], field)
    listed = [name for name, field in fields.items() if name == field.source]
    known = f"Its fields are: {', '.join(listed[:_LISTED]) or 'none'}."

    candidates = find_roles(fields, {r: name for r, name in named.items() if r != "vector"})
    chosen = {}
    for role, names in {**candidates, "vector": ()}.items():
        if role not in named:
            fitting = [name for name in names if _fits(role, fields[name])]
        elif named[role] in fields:
            fitting = [named[role]]
        elif not (fitting := list(names)) and (role, named[role]) != ("id", "_id"):
            raise InputError(f'The index has no field "{named[role]}". {known}')
        if fitting:
            chosen[role] = fields[fitting[0]]
    if not any(chosen[role].searchable for role in ("title", "text") if role in chosen):
        raise InputError(f"The index has no text field to search. {known} Choose one with --text.")
    return chosen


def _fits(role: str, field: Mapped) -> bool:
    return field.searchable if role == "id" else field.settings.get("type") in _TEXTS


def _fields(mapping: Json, prefix: str = "", nested: str = "") -> Iterator[Mapped]:
    for key, settings in mapping.get("properties", {}).items():
        name = prefix + key
        if "properties" in settings:
            inner = name if settings.get("type") == "nested" else nested
            yield from _fields(settings, f"{name}.", inner)
        else:
            yield Mapped(name, name, nested, settings)
            for part, own in settings.get("fields", {}).items():
                yield Mapped(f"{name}.{part}", name, nested, own)


def _values(value: Any, path: str) -> Iterator[Any]:
    """What is at a path, where any step may be a list and any key may have dots of its own."""
    if not path:
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _values(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            if f"{path}.".startswith(f"{key}."):
                yield from _values(each, path[len(key) + 1 :])

"""Short fields whose values repeat, such as a tag or a group, and so make useful filters."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

VALUE_CHARS = 40
FIELDS = 4


class Tag(NamedTuple):
    field: str
    value: str

    def __str__(self) -> str:
        return f"{self.field}:{self.value}"


@dataclass(frozen=True)
class Facets:
    """The tags of each result, by its position."""

    tags: dict[int, list[Tag]]

    def has(self, position: int, filters: Iterable[str]) -> bool:
        return set(map(str, self.tags[position])).issuperset(filters)

    def counts(self, positions: Iterable[int]) -> dict[str, list[tuple[Tag, int]]]:
        """For each useful field, its values among these results, commonest first."""
        counted = Counter(tag for position in positions for tag in self.tags[position])
        fields = {
            name: [each for each in counted.most_common() if each[0].field == name]
            for name in self.fields
        }
        return {name: values for name, values in fields.items() if values}

    @functools.cached_property
    def fields(self) -> list[str]:
        """Those that tell the results apart, and whose values come twice each on average."""
        counted = Counter(tag for tags in self.tags.values() for tag in tags)
        uses = Counter(tag.field for tag in counted.elements())
        values = Counter(tag.field for tag, count in counted.items() if count < len(self.tags))
        return [name for name, used in uses.most_common() if 0 < values[name] <= used / 2][:FIELDS]


def tags(fields: Mapping[str, Any]) -> list[Tag]:
    found = (
        Tag(name, str(value))
        for name, values in fields.items()
        for value in (values if isinstance(values, list | tuple) else [values])
        if isinstance(value, str | int)
    )
    return [
        tag
        for tag in dict.fromkeys(found)
        if 0 < len(tag.value.strip()) <= VALUE_CHARS and str(tag).isprintable()
    ]

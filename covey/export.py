"""A clustering as a file for other programs."""

import csv
import io
import json
from typing import Any

from covey.clustering.result import Clustering
from covey.records import as_text

_COLUMNS = ("id", "title", "url", "snippet", "score")
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(found: Clustering[Any]) -> str:
    return json.dumps(found.to_dict())


def as_csv(found: Clustering[Any]) -> str:
    """One row a result, cluster by cluster. Clusters count from 1, and Other has no number."""
    data = found.to_dict()
    extra = list(dict.fromkeys(name for each in data["results"] for name in each["fields"]))
    own = ["cluster", "label", "rank", *_COLUMNS]
    rows: list[list[Any]] = [own + [f"fields.{n}" if n in own else n for n in extra]]
    for number, group in [*enumerate(data["clusters"], 1), (None, data["other"])]:
        for index in group["indices"]:
            result = data["results"][index]
            cells = [*map(result.get, _COLUMNS), *map(result["fields"].get, extra)]
            rows.append([number, group["label"], index + 1, *cells])
    return table(rows)


def table(rows: list[list[Any]]) -> str:
    """CSV in which no text is a formula to a spreadsheet."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in rows)
    return out.getvalue().encode(errors="replace").decode()  # lone surrogates


def _cell(value: Any) -> Any:
    if isinstance(value, int | float):
        return value
    text = as_text(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text

"""A clustering as data, as text and as a notebook's HTML."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

if TYPE_CHECKING:
    from covey.clustering.result import Cluster, Clustering

SHOWN_IN_HTML = 10  # results a cluster


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def headline(found: Clustering[Any]) -> str:
    about = f" for {found.query!r}" if found.query else ""
    results, clusters = len(found.indices), len(found.clusters)
    return f"{counted(results, 'result')}{about} in {counted(clusters, 'cluster')}"


def shown(found: Clustering[Any]) -> list[Cluster[Any]]:
    """The clusters, then Other unless it is empty."""
    return [group for group in (*found.clusters, found.other) if group.indices]


def as_dict(found: Clustering[Any]) -> dict[str, Any]:
    places = {position: place for place, position in enumerate(found.indices)}

    def result(position: int) -> dict[str, Any]:
        hit = found.hit(position)
        return {
            "id": hit.id or str(position),
            "title": hit.title,
            "url": hit.url,
            "snippet": hit.snippet,
            "score": hit.score,
            "fields": {name: _jsonable(value) for name, value in hit.fields.items()},
            "source": hit.document.source,
            "membership": round(float(found.memberships[position]), 4),
        }

    def cluster(group: Cluster[Any]) -> dict[str, Any]:
        return {
            "label": group.label,
            "terms": group.terms,
            "indices": [places[position] for position in group.indices],
            "also": [places[position] for position in group.also],
            "weights": [round(weight, 4) for weight in group.weights],
            "cohesion": round(group.cohesion, 4),
            "typical": None if group.typical is None else places[group.typical],
        }

    return {
        "query": found.query,
        "results": [result(position) for position in found.indices],
        "clusters": [cluster(group) for group in found.clusters],
        "other": cluster(found.other),
        "scores": {str(k): round(score, 4) for k, score in found.scores.items()},
    }


def as_text(found: Clustering[Any]) -> str:
    rows = (f"{len(group):6}  {group.label}" for group in shown(found))
    return "\n".join([headline(found), *rows])


def as_html(found: Clustering[Any]) -> str:
    def details(group: Cluster[Any]) -> str:
        hits = map(found.hit, group.indices[:SHOWN_IN_HTML])
        items = "".join(f"<li><b>{escape(h.title)}</b> {escape(h.snippet)}</li>" for h in hits)
        return (
            f"<details><summary><b>{escape(group.label)}</b> ({len(group)}) "
            f"<small>{escape(', '.join(group.terms[:5]))}</small></summary>"
            f"<ul>{items}</ul></details>"
        )

    return f"<p>{escape(headline(found))}</p>{''.join(map(details, shown(found)))}"


def _jsonable(value: Any) -> Any:
    if isinstance(value, str | int):
        return value

    def plain(unknown: Any) -> Any:
        return unknown.tolist() if hasattr(unknown, "tolist") else str(unknown)

    return to_jsonable_python(value, fallback=plain, inf_nan_mode="null", bytes_mode="base64")

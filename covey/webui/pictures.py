"""Where each mark of a picture goes, in percent of its width and height.

Percentages let a picture stretch to any screen while its text keeps its size.
"""

import cmath
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count, groupby
from statistics import median
from typing import NamedTuple

from covey.clustering import views
from covey.webui.browsing import Browsing, Group

ASPECT = 2  # a picture's width to its height, on a usual screen
DOT = 2.8  # the height of a dot on the map
CROWD = 250  # more dots than this are drawn smaller
PART = 13  # the radius of a part of a cluster
GOLDEN_ANGLE = 2.39996
LINE = 5.5  # the height of a label
LETTER = 0.9  # and the width of each of its letters


class Box(NamedTuple):
    x: float
    y: float
    width: float = 0
    height: float = 0

    def transposed(self) -> "Box":
        return Box(self.y, self.x, self.height, self.width)


class Map(NamedTuple):
    dots: dict[int, Box]  # by the result's position
    labels: list[tuple[Group, Box]]
    crowded: bool


class Dendrogram(NamedTuple):
    paths: dict[int, str]  # the branches of each hue
    leaves: list[tuple[Group, Box]]  # runs of neighbours from one cluster
    labels: list[tuple[Group, Box]]
    cut: float | None


class Silhouettes(NamedTuple):
    outlines: list[tuple[Group, str]]
    zero: float
    mean: float
    mean_x: float


def treemap(browsing: Browsing) -> list[tuple[Group, Box]]:
    """A tile for each cluster, largest first and Other last."""
    groups = [group for group in browsing.groups if group.positions]
    groups.sort(key=lambda group: (not group.number, -len(group.positions)))
    tiles = squarified([len(group.positions) for group in groups], Box(0, 0, 100, 100))
    return list(zip(groups, tiles, strict=True))


def squarified(sizes: Sequence[float], space: Box) -> Iterator[Box]:
    """Tiles with areas in these proportions (Bruls, Huizing and van Wijk, 2000)."""
    while sizes:
        x, y, width, height = space
        wide = width * ASPECT >= height
        long, short = sorted([width * ASPECT, height], reverse=True)
        row = sizes[: _squarest(sizes, long / short)]
        depth = sum(row) / sum(sizes)
        for size, end in zip(row, accumulate(row), strict=True):
            start, share = (end - size) / sum(row), size / sum(row)
            if wide:
                yield Box(x, y + start * height, depth * width, share * height)
            else:
                yield Box(x + start * width, y, share * width, depth * height)
        if wide:
            space = Box(x + depth * width, y, (1 - depth) * width, height)
        else:
            space = Box(x, y + depth * height, width, (1 - depth) * height)
        sizes = sizes[len(row) :]


def scatter(browsing: Browsing) -> Map:
    points = views.scatter(browsing.found)
    crowded = len(points) > CROWD
    exact = (Box(8 + 84 * x, 12 + 82 * y) for x, y in points.values())
    dots = dict(zip(points, _settled(exact, DOT * (0.6 if crowded else 1)), strict=True))
    dots = {at: dots[at] for at in browsing.passing if at in dots}
    owned = ((g, [dots[at] for at in g.positions if at in dots]) for g in browsing.groups)
    wanted = [(g, _above(own, LETTER * len(g.label))) for g, own in owned if own and g.number]
    return Map(dots, _apart(wanted), crowded)


def dendrogram(browsing: Browsing) -> Dendrogram | None:
    """The tree with its root on the left, or None if the method makes none."""
    order, branches = views.dendrogram(browsing.found)
    if not branches:
        return None
    cut, row = browsing.found.cut, 100 / len(order)
    tallest = max(cut or 0, *(branch.height for branch in branches)) or 1

    def x(height: float) -> float:
        return round(100 - 98 * height / tallest, 2)

    hues = {group.number - 1: group.hue for group in browsing.groups}
    paths: dict[int, str] = {}
    for branch in branches:
        (y1, x1), (y2, x2) = (((at + 0.5) * row, x(h)) for at, h in (branch.left, branch.right))
        hue = hues.get(branch.cluster, 0)
        paths[hue] = f"{paths.get(hue, '')}M{x1} {y1:.2f}H{x(branch.height)}V{y2:.2f}H{x2}"
    leaves = _runs([browsing.group_of[at] for at in order], row)
    longest = {g.number: (g, box) for g, box in sorted(leaves, key=lambda run: run[1].height)}
    wanted = [(g, Box(0, box.y + box.height / 2, 1)) for g, box in longest.values() if g.number]
    return Dendrogram(paths, leaves, _apart(wanted[::-1]), None if cut is None else x(cut))


def scores(scored: Mapping[int, float]) -> dict[int, Box]:
    """A column for each k: its slot's place and width, and its bar's height."""
    low, high = min(0, *scored.values()), max(0, *scored.values())
    width = 100 / len(scored)
    heights = {k: 100 * (scored[k] - low) / (high - low or 1) for k in sorted(scored)}
    return {k: Box(n * width, 100 - h, width, h) for n, (k, h) in enumerate(heights.items())}


def silhouettes(browsing: Browsing) -> Silhouettes | None:
    """Each cluster's results as stacked bars, the best-fitting first."""
    if len(browsing.found.clusters) < 2 or not (widths := views.silhouettes(browsing.found)):
        return None
    low, row = min(0, *widths.values()), 100 / len(widths)

    def x(width: float) -> float:
        return round(100 * (width - low) / (1 - low), 2)

    outlines, y = [], 0.0
    for group in browsing.groups:
        if own := sorted(
            (widths[at] for at in group.cluster.indices if at in widths), reverse=True
        ):
            steps = "".join(f"H{x(width)}v{row:.3f}" for width in own)
            outlines.append((group, f"M{x(0)} {y:.2f}{steps}H{x(0)}z"))
            y += len(own) * row
    mean = sum(widths.values()) / len(widths)
    return Silhouettes(outlines, x(0), mean, x(mean))


def _squarest(sizes: Sequence[float], aspect: float) -> int:
    """How many of the first sizes make the best row along the short side of a space."""
    total = sum(sizes)

    def worst(n: int) -> float:
        ratios = [aspect * sum(sizes[:n]) ** 2 / total / size for size in sizes[:n]]
        return max(max(ratios), 1 / min(ratios))

    return next((n for n in range(1, len(sizes)) if worst(n + 1) > worst(n)), len(sizes))


def _runs(groups: Sequence[Group], row: float) -> list[tuple[Group, Box]]:
    runs = [list(run) for _, run in groupby(enumerate(groups), lambda each: each[1].number)]
    return [(run[0][1], Box(0, run[0][0] * row, 100, len(run) * row)) for run in runs]


def _settled(dots: Iterable[Box], size: float) -> Iterator[Box]:
    """Each dot in the first free cell on a spiral around it, so that none hides another."""
    taken: set[tuple[int, int]] = set()
    for dot in dots:
        for turn in count():
            shift = cmath.rect(math.sqrt(turn) / 2, turn * GOLDEN_ANGLE)
            row = round(dot.y / size + shift.imag)
            column = round(dot.x * ASPECT / size + shift.real - row % 2 / 2)  # as in a honeycomb
            cell = Box((column + row % 2 / 2) * size / ASPECT, row * size)
            if (column, row) not in taken and 1 < cell.x < 99 and 1 < cell.y < 99:
                taken.add((column, row))
                yield cell
                break


def _above(dots: Sequence[Box], width: float) -> Box:
    """The middle of a label over the densest part of these dots."""
    parts = ([b for b in dots if math.hypot((a.x - b.x) * ASPECT, a.y - b.y) < PART] for a in dots)
    part = max(parts, key=len)
    x = min(max(median(dot.x for dot in part), width / 2), 100 - width / 2)
    return Box(x, min(dot.y for dot in part) - 4, width)


def _apart(wanted: Sequence[tuple[Group, Box]]) -> list[tuple[Group, Box]]:
    """Labels moved up or down until none covers an earlier one. One with no room is left out."""
    placed: list[tuple[Group, Box]] = []
    for group, box in wanted:
        near = [b.y for _, b in placed if abs(b.x - box.x) < (b.width + box.width) / 2]
        tries = (box.y + LINE * shift / 4 for shift in sorted(range(-8, 9), key=abs))
        free = (y for y in tries if 2 < y < 98 and all(abs(y - other) >= LINE for other in near))
        if (y := next(free, None)) is not None:
            placed.append((group, box._replace(y=y)))
    return placed

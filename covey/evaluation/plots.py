"""Pictures, as matplotlib figures.

They hold none of the user's text: a figure's font lacks most scripts, and would read $ as maths.
"""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from covey.clustering import views
from covey.clustering.arrays import OTHER
from covey.clustering.result import Clustering
from covey.errors import needs_extra
from covey.evaluation.closeness import BINS
from covey.evaluation.hypothesis import Evidence

with needs_extra("plot", "Drawing"):
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

COLOURS = (
    *("#3b6fb6", "#e8833a", "#3f9e6a", "#d1495b", "#8a63b8", "#2aa7b8", "#c9a227", "#d672b0"),
    *("#8c6247", "#8fbf45", "#1f3b70", "#f2b5a0", "#14604f", "#8c1d40", "#9db9ea"),
)
GREY = "#b4b9c2"
INK = "#4a5160"


def colour(cluster: int) -> str:
    return GREY if cluster == OTHER else COLOURS[cluster % len(COLOURS)]


def clustering_figure(found: Clustering[Any]) -> Figure:
    """A clustering's map, its silhouettes and, if it has them, its scores for each k and tree."""
    panels = [_map, _silhouettes]
    panels += [_scores] * bool(found.scores) + [_dendrogram] * (found.tree is not None)
    figure, row = _figure(len(panels))
    for draw, axes in zip(panels, row, strict=True):
        draw(axes, found)
    return figure


def hypothesis_figure(evidence: Evidence) -> Figure:
    """One panel for each test of the cluster hypothesis."""
    figure, row = _figure(3)
    for draw, axes in zip((_overlap, _neighbours, _best_cluster), row, strict=True):
        draw(axes, evidence)
    return figure


def _figure(panels: int) -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(13, 3.4), dpi=130)
    # Margins by hand: a layout engine would draw everything twice.
    margins = {"left": 0.04, "right": 0.99, "bottom": 0.15, "top": 0.9, "wspace": 0.27}
    row: list[Axes] = figure.subplots(1, panels, gridspec_kw=margins).tolist()
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[:].set_color(GREY)
        axes.tick_params(color=GREY, labelcolor=INK, labelsize=9)
    return figure, row


def _caption(axes: Axes, title: str, across: str) -> None:
    axes.set_title(title, loc="left", fontsize=11)
    axes.set_xlabel(across, color=INK, fontsize=9)


def _map(axes: Axes, found: Clustering[Any]) -> None:
    points = views.scatter(found)
    x, y = np.reshape([*points.values()], (-1, 2)).T
    axes.scatter(x, y, 24, [colour(found.assignments[i]) for i in points], alpha=0.85, lw=0)
    axes.set(xticks=[], yticks=[])
    _caption(axes, "t-SNE map", "grey is Other")


def _silhouettes(axes: Axes, found: Clustering[Any]) -> None:
    widths = views.silhouettes(found)
    start = 0
    for number, group in enumerate(found.clusters):
        own = sorted((widths[i] for i in group.indices if i in widths), reverse=True)
        edges = np.arange(start, start + len(own) + 1)
        axes.stairs(own, edges, orientation="horizontal", fill=True, color=colour(number))
        start += len(own) + 1
    axes.axvline(float(np.mean([*widths.values()] or 0)), color=INK, ls="--", lw=1)
    axes.set(yticks=[], ylim=(start + 1, -1))
    _caption(axes, "Silhouettes", "silhouette, with the mean dashed")


def _scores(axes: Axes, found: Clustering[Any]) -> None:
    axes.plot(*zip(*sorted(found.scores.items()), strict=True), "o-", color=COLOURS[0], ms=4)
    axes.axvline(len(found.clusters), color=INK, ls="--", lw=1)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    _caption(axes, "Score against k", "k, with RSS dotted and the chosen k dashed")
    beside = axes.twinx()
    beside.plot(*zip(*sorted(found.rss.items()), strict=True), ":", color=INK)
    beside.set_frame_on(False)
    beside.tick_params(length=0, labelcolor=GREY, labelsize=8)


def _dendrogram(axes: Axes, found: Clustering[Any]) -> None:
    _, branches = views.dendrogram(found)
    brackets = [[b.left, (b.left[0], b.height), (b.right[0], b.height), b.right] for b in branches]
    colours = [colour(branch.cluster) for branch in branches]
    axes.add_collection(LineCollection(brackets, colors=colours, linewidths=0.9))
    axes.autoscale_view()
    if found.cut is not None:
        axes.axhline(found.cut, color=INK, ls="--", lw=1)
    axes.set(xticks=[], ylim=(0, None))
    _caption(axes, "Dendrogram", "results, with the cut dashed")


def _overlap(axes: Axes, evidence: Evidence) -> None:
    kinds = {"both relevant": evidence.relevant_pairs, "one relevant": evidence.mixed_pairs}
    for number, (name, shares) in enumerate(kinds.items()):
        axes.stairs(shares, BINS, fill=True, alpha=0.6, color=colour(number), label=name)
    used = np.flatnonzero(np.add(evidence.relevant_pairs, evidence.mixed_pairs))
    axes.set_xlim(BINS[used[0]], BINS[used[-1] + 1])
    axes.legend(frameon=False)
    _caption(axes, f"Pairs of results: overlap {evidence.overlap:.0%}", "similarity")


def _neighbours(axes: Axes, evidence: Evidence) -> None:
    axes.bar(range(len(evidence.neighbour_shares)), evidence.neighbour_shares, color=colour(0))
    finding = evidence.neighbours
    title = f"Neighbours: mean {finding.observed:.2f}, by chance {finding.chance:.2f}"
    _caption(axes, title, "relevant results among a relevant result's nearest")


def _best_cluster(axes: Axes, evidence: Evidence) -> None:
    rivals = [
        ("best cluster", evidence.best_cluster, colour(0)),
        ("ranked list", evidence.ranked_list, colour(1)),
        ("random clusters", evidence.random_clusters, GREY),
    ]
    for place, (name, scores, shade) in enumerate(rivals, -1):
        axes.bar(np.arange(3) + place / 4, astuple(scores), 1 / 4, color=shade, label=name)
    axes.set(xticks=range(3), xticklabels=["precision", "recall", "F1"], ylim=(0, 1.12))
    axes.legend(
        frameon=False, ncols=3, fontsize=9, loc="upper center", columnspacing=1, handlelength=0.8
    )
    _caption(axes, "Finding the relevant results", "")

"""How well a partition agrees with known classes."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from covey.errors import InputError, OptionError

Name = TypeVar("Name", bound=Hashable)

MAX_BETA = 1_000  # by then F is recall to six places


def agreement(
    classes: Sequence[Hashable], clusters: Sequence[Hashable], beta: float = 1.0
) -> dict[str, float]:
    """Every external measure, from each item's class and its cluster.

    Of the pairs of items, `tp` share a class and a cluster, `fp` only a cluster, `fn` only a class
    and `tn` neither. `precision`, `recall` and `f` (F-beta) count those pairs.
    """
    if not 0 < beta <= MAX_BETA:
        raise OptionError(f"beta must be above 0 and at most {MAX_BETA:,}, not {beta}.", "beta")
    table = _contingency(classes, clusters)
    class_sizes, cluster_sizes, n = Counter(classes), Counter(clusters), len(classes)

    tp = _pairs(table.values())
    fp = _pairs(cluster_sizes.values()) - tp
    fn = _pairs(class_sizes.values()) - tp
    tn = _pairs([n]) - tp - fp - fn

    def share(part: float, whole: float) -> float:
        """0/0 is a full score if the two partitions are the same, and none otherwise."""
        return part / whole if whole else float(fp == fn == 0)

    entropies = _entropy(class_sizes.values()) + _entropy(cluster_sizes.values())
    information = max(0.0, entropies - _entropy(table.values()))
    item_precision = sum(m * m / cluster_sizes[cluster] for (_, cluster), m in table.items()) / n
    item_recall = sum(m * m / class_sizes[gold] for (gold, _), m in table.items()) / n
    return {
        "ari": share(2 * (tp * tn - fn * fp), (tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)),
        "bcubed": 2 * item_precision * item_recall / (item_precision + item_recall),
        "nmi": min(1.0, share(2 * information, entropies)),
        "purity": sum(_majorities(table).values()) / n,
        "rand": share(tp + tn, tp + fp + fn + tn),
        "precision": share(tp, tp + fp),
        "recall": share(tp, tp + fn),
        "f": share((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp),
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
    }


def purities(classes: Sequence[Hashable], clusters: Sequence[Name]) -> dict[Name, float]:
    """For each cluster, the share of its items that are in its commonest class."""
    majorities = _majorities(_contingency(classes, clusters))
    return {cluster: majorities[cluster] / size for cluster, size in Counter(clusters).items()}


def subtopic_recall(ranked: Sequence[Collection[Hashable]], k: int) -> float:
    """The share of a list's subtopics that its first `k` results cover, from each one's own."""
    if k < 1:
        raise OptionError(f"Subtopic recall needs a depth of 1 or more, not {k}.", "at")
    return len(set(chain(*ranked[:k]))) / max(1, len(set(chain(*ranked))))


def _contingency(
    classes: Sequence[Hashable], clusters: Sequence[Name]
) -> Counter[tuple[Hashable, Name]]:
    """Only the cells that are not zero, since singletons would make the whole table n × n."""
    if not 0 < len(classes) == len(clusters):
        raise InputError(
            f"Give a class and a cluster for each of one or more items, "
            f"not {len(classes)} classes and {len(clusters)} clusters."
        )
    return Counter(zip(classes, clusters, strict=True))


def _majorities(table: Counter[tuple[Hashable, Name]]) -> dict[Name, int]:
    return {cluster: count for (_, cluster), count in reversed(table.most_common())}


def _pairs(sizes: Iterable[int]) -> int:
    return sum(math.comb(size, 2) for size in sizes)


def _entropy(sizes: Collection[int]) -> float:
    total = sum(sizes)
    return math.fsum(size / total * math.log(total / size) for size in sizes)

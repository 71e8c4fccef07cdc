"""Deciding which results belong in Other."""

import numpy as np

from covey.clustering.arrays import OTHER, Ints, centroid_cosines, members, renumbered
from covey.clustering.features import breadth
from covey.clustering.space import Space

ADOPTION = 0.42  # a leftover joins a cluster whose centroid is at least this similar
BROAD_ADOPTION = 0.25  # less this among many results, where smoothing is gentler
MOST_PROMOTED = 100  # clusters in all, after repeated texts have become clusters
UNSAMPLED_REACH = 0.4  # of a sampled member's usual similarity to its centroid


def set_aside(space: Space, groups: Ints, min_size: int) -> Ints:
    """Dissolve small groups, and take out each member that has no evident tie to its group."""
    groups = renumbered(groups, np.bincount(groups) >= min_size)
    if groups.max(initial=OTHER) == OTHER:
        return groups
    inside = members(groups)
    closeness = centroid_cosines(space.similarity, inside)
    near = closeness.max(1) > ADOPTION - BROAD_ADOPTION * breadth(space.size)
    groups = np.where(near & (groups == OTHER), closeness.argmax(1), groups)

    tied = (space.related & (groups == groups[:, None])).any(1) | (min_size == 1)
    large = np.bincount(groups[tied & (groups != OTHER)], minlength=inside.shape[1]) >= min_size
    if space.options.k or "min_k" in space.options.model_fields_set:
        # The user counts on these clusters, so one that would dissolve stays whole.
        return np.where(tied | ~large[groups], groups, OTHER)
    return renumbered(np.where(tied, groups, OTHER), large)


def extend(space: Space, sampled: Ints) -> Ints:
    """Give each row outside the sample to the nearest centroid, if it is near enough."""
    groups = np.full(len(space.rows), OTHER)
    groups[: len(sampled)] = sampled
    if len(groups) == len(sampled) or (sampled == OTHER).all():
        return groups
    clustered = np.flatnonzero(groups != OTHER)
    closeness = space.closeness(groups)
    reach = UNSAMPLED_REACH * np.median(closeness[clustered, groups[clustered]])
    nearest = np.where(closeness.max(1) > reach, closeness.argmax(1), OTHER)
    groups[len(sampled) :] = nearest[len(sampled) :]
    return groups


def promote_copies(groups: Ints, copies: Ints, min_size: int, max_k: int | None) -> Ints:
    """A text that fits nowhere, but came back many times, is a cluster of its own."""
    count = int(groups.max(initial=OTHER)) + 1
    rows = np.flatnonzero((groups == OTHER) & (copies >= max(2, min_size, copies.sum() // 100)))
    rows = rows[np.argsort(-copies[rows], kind="stable")][
        : max(0, (max_k or MOST_PROMOTED) - count)
    ]
    groups[rows] = count + np.arange(len(rows))
    return groups

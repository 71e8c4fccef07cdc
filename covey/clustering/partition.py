"""Space -> groups: run the method, choose k, and set aside what fits nowhere."""

from dataclasses import dataclass

import numpy as np

from covey.clustering import strays
from covey.clustering.arrays import OTHER, Floats, Ints, members
from covey.clustering.selection import Choice, choose
from covey.clustering.space import Space

SECOND_CLUSTER = 0.1  # the probability at which a result is also listed under another cluster


@dataclass(frozen=True, eq=False)
class Partition:
    groups: Ints  # for every row of the space, sampled or not
    closeness: Floats  # of each row to its group's centroid
    memberships: Floats  # that, or a mixture's probability
    seconds: Ints  # another group that a mixture finds likely for each row, or OTHER
    choice: Choice


def partition(space: Space, copies: Ints) -> Partition:
    """Divide a space, each row of which stands for some copies of one text."""
    choice = choose(space)
    groups = choice.groups
    if not space.options.plain:
        groups = strays.extend(space, strays.set_aside(space, groups, choice.min_size))
    closeness = _own(space.closeness(groups), groups)
    if not space.options.plain and space.options.k is None:
        alone = groups == OTHER
        groups = strays.promote_copies(groups, copies, choice.min_size, space.options.max_k)
        closeness[alone & (groups != OTHER)] = 1
    if choice.probabilities is None:
        return Partition(groups, closeness, closeness, np.full(len(groups), OTHER), choice)
    return Partition(groups, closeness, *_soft(choice, groups, closeness), choice)


def _own(values: Floats, groups: Ints) -> Floats:
    """Each row's value in its own group's column, and 0 for Other."""
    own: Floats = np.einsum("ij,ij->i", values, groups[:, None] == np.arange(values.shape[1]))
    return np.clip(own, -1, 1)


def _soft(mixture: Choice, groups: Ints, closeness: Floats) -> tuple[Floats, Ints]:
    """Each row's probability in its own group, and its likely second group."""
    assert mixture.probabilities is not None
    sampled = groups[: len(mixture.groups)]
    inside = members(groups)[: len(sampled)]
    components = (inside.T @ members(mixture.groups)).argmax(1)  # the one behind each group
    likelihoods = mixture.probabilities[:, components]
    others = np.pad(likelihoods * (1 - inside), ((0, 0), (0, 1)))
    likely = (others.max(1) >= SECOND_CLUSTER) & (sampled != OTHER)
    seconds = np.full(len(groups), OTHER)
    seconds[: len(sampled)] = np.where(likely, others.argmax(1), OTHER)
    return np.append(_own(likelihoods, sampled), closeness[len(sampled) :]), seconds

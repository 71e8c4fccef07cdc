"""What a method is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from covey.clustering.arrays import Floats, Ints
from covey.clustering.space import Space
from covey.clustering.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to divide a space: a group for every row, however small the groups."""

    groups: Ints
    probabilities: Floats | None = None  # rows by groups
    tree: Tree | None = None
    cut: float | None = None


class Method(Protocol):
    def __call__(self, space: Space, ks: Sequence[int], min_size: int, /) -> list[Candidate]:
        """Candidates that aim at each number of groups of at least `min_size` rows."""


def cuts(tree: Tree, ks: Sequence[int], min_size: int, height: float | None) -> list[Candidate]:
    """The cut at `height`, or else for each k the highest cut with k groups that are large enough."""
    if height is not None:
        return [Candidate(tree.cut(tree.merges_below(height)), tree=tree, cut=height)]
    highest = {k: merges for merges, k in enumerate(tree.counts(min_size).tolist())}
    levels = np.concatenate([[0], tree.heights, tree.heights[-1:]])
    return [
        Candidate(tree.cut(merges), tree=tree, cut=float(levels[merges] + levels[merges + 1]) / 2)
        for k in ks
        if (merges := highest.get(k)) is not None
    ]

"""What a method is: a source of candidates, each a group for every row of a space."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from covey.clustering.arrays import Floats, Ints, members
from covey.clustering.space import Space
from covey.clustering.tree import Tree


@dataclass(frozen=True, eq=False)
class Fits:
    """One fit for each k."""

    fits: list[Ints]
    probabilities: list[Floats] | None = None  # for each fit, rows by groups

    def groups(self, candidate: int) -> Ints:
        return self.fits[candidate]

    def counts(self, min_size: int) -> Ints:
        """Each candidate's number of groups with at least so many rows."""
        return np.array([(np.bincount(groups) >= min_size).sum() for groups in self.fits])

    def covered(self, min_size: int) -> Ints:
        """Each candidate's number of rows in such groups."""
        return np.array([each[each >= min_size].sum() for each in map(np.bincount, self.fits)])

    def pair_sums(self, matrix: Floats) -> tuple[Floats, Floats]:
        """Each candidate's sum of the matrix over the pairs within groups, and their number."""
        sums = [np.vdot(inside, matrix @ inside) for inside in map(members, self.fits)]
        pairs = [sizes @ (sizes - 1) for sizes in map(np.bincount, self.fits)]
        return np.array(sums) - matrix.trace(), np.array(pairs, float)


@dataclass(frozen=True, eq=False)
class Cuts:
    """Every cut of a tree, numbered by the merges below it."""

    tree: Tree

    def groups(self, candidate: int) -> Ints:
        return self.tree.cut(candidate)

    def counts(self, min_size: int) -> Ints:
        return self.tree.total(lambda sizes: sizes >= min_size)

    def covered(self, min_size: int) -> Ints:
        return self.tree.total(lambda sizes: sizes * (sizes >= min_size))

    def pair_sums(self, matrix: Floats) -> tuple[Floats, Floats]:
        return self.tree.pair_sums(matrix), self.tree.total(lambda sizes: sizes * (sizes - 1)) * 1.0


Candidates = Fits | Cuts


class Method(Protocol):
    def __call__(self, space: Space, ks: Sequence[int], /) -> Candidates:
        """Candidates among which these numbers of groups can be found."""

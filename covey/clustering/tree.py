"""A hierarchy of groups, and the ways to cut it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.clustering.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Tree:
    """Merges in scipy's format: each row joins two nodes at a height into a node of some size."""

    linkage: Floats

    @property
    def size(self) -> int:
        """The number of leaves."""
        return len(self.linkage) + 1

    @property
    def heights(self) -> Floats:
        return self.linkage[:, 2]

    @cached_property
    def child_sizes(self) -> Ints:
        """The number of leaves on the left of each merge, and on the right."""
        sizes = np.concatenate([np.ones(self.size), self.linkage[:, 3]]).astype(np.intp)
        return sizes[self.linkage[:, :2].T.astype(np.intp)]

    def cut(self, merges: int) -> Ints:
        """Each leaf's group after the first `merges` merges."""
        places, seams = self._layout
        groups: Ints = np.append(0, np.cumsum(seams >= merges))[places]
        return groups

    def merges_below(self, height: float) -> int:
        # The centroid link can merge below an earlier merge, hence the running maximum.
        return int(np.searchsorted(np.maximum.accumulate(self.heights), height, side="right"))

    def height_after(self, merges: int) -> float:
        """A height between the last of these merges and the next."""
        return float(self.heights[max(0, merges - 1) : merges + 1].mean()) / (1 + (merges == 0))

    def total(self, of_size: Callable[[Ints], Ints | Mask]) -> Ints:
        """The sum over the groups of a function of their size, after 0, 1, 2... merges."""
        worth = of_size(np.arange(self.size + 1)).astype(np.intp)
        left, right = self.child_sizes
        changes = worth[left + right] - worth[left] - worth[right]
        return np.concatenate([self.size * worth[1:2], changes]).cumsum()

    def pair_sums(self, matrix: Floats) -> Floats:
        """A symmetric matrix's sum over the pairs within groups, after 0, 1, 2... merges."""
        places, seams = self._layout
        order = np.argsort(places)
        after = np.arange(self.size) > np.arange(self.size)[:, None]
        # Two leaves are joined by the latest of the merges between their places.
        joined = np.maximum.accumulate(after * np.append(0, seams + 1), axis=1)
        sums = np.bincount(joined.ravel(), matrix.take(order, 0).take(order, 1).ravel())
        sums[0] = 0
        return np.cumsum(2.0 * sums, dtype=float)

    @cached_property
    def _layout(self) -> tuple[Ints, Ints]:
        """Each leaf's place in the dendrogram, and the merge that joins each place to the next."""
        size = self.size
        starts, seams = [0] * (2 * size - 1), [0] * (size - 1)
        children = self.linkage[:, :2].astype(np.intp).tolist()
        left_sizes = self.child_sizes[0].tolist()
        for merge in reversed(range(size - 1)):
            left, right = children[merge]
            starts[left] = starts[size + merge]
            starts[right] = starts[left] + left_sizes[merge]
            seams[starts[right] - 1] = merge
        return np.array(starts[:size]), np.array(seams, np.intp)

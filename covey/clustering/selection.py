"""Running a method, and choosing among its candidates by k, by height or by a criterion."""

from dataclasses import dataclass, field

import numpy as np

from covey import limits
from covey.clustering.arrays import Floats, Ints
from covey.clustering.criteria import CRITERIA
from covey.clustering.methods.base import Candidates, Cuts, Fits, Method
from covey.clustering.methods.divisive import divisive
from covey.clustering.methods.gmm import gmm
from covey.clustering.methods.hac import hac
from covey.clustering.methods.kmeans import kmeans
from covey.clustering.space import Space
from covey.clustering.tree import Tree

METHODS: dict[str, Method] = {"hac": hac, "kmeans": kmeans, "divisive": divisive, "gmm": gmm}

USUAL_MAX_K = 15
COVERAGE = 0.6  # of the results, which clusters must hold unless no candidate's do
SPARSE_STEP = 4
AUTO_K_GROWTH = 2.5  # times the square root of the number of results
AUTO_MAX_K = 28  # more than a reader can take in; `split` gives the rest


@dataclass(frozen=True, eq=False)
class Choice:
    """The chosen candidate. Its k counts only the groups of at least `min_size` rows."""

    candidates: Candidates
    chosen: int
    min_size: int
    scores: dict[int, float] = field(default_factory=dict)  # by k
    candidate_of: dict[int, int] = field(default_factory=dict)  # each of those k

    @property
    def groups(self) -> Ints:
        return self.candidates.groups(self.chosen)

    def tried(self, k: int) -> Ints:
        return self.candidates.groups(self.candidate_of[k])

    @property
    def tree(self) -> Tree | None:
        return self.candidates.tree if isinstance(self.candidates, Cuts) else None

    @property
    def cut(self) -> float | None:
        return None if self.tree is None else self.tree.height_after(self.chosen)

    @property
    def probabilities(self) -> Floats | None:
        if isinstance(self.candidates, Fits) and self.candidates.probabilities:
            return self.candidates.probabilities[self.chosen]
        return None


def choose(space: Space) -> Choice:
    options, min_size = space.options, _min_size(space)
    if space.size < 2:
        return _undivided(space, 1 if options.k else min_size)
    if options.k is not None:
        return _by_k(space, min(options.k, space.size), min_size)
    if options.height is not None:
        cuts = METHODS[options.method](space, [])
        assert isinstance(cuts, Cuts)  # Options admits a height only with a tree
        merges = cuts.tree.merges_below(options.height)
        limits.check(int(cuts.counts(min_size)[merges]), limits.CLUSTERS, "clusters at that height")
        return Choice(cuts, merges, min_size)
    return _by_criterion(space, min_size)


def _min_size(space: Space) -> int:
    if space.options.min_size:
        return max(1, round(space.options.min_size * space.size / max(1, len(space.rows))))
    return 1 if space.options.plain else max(2 if space.size < 50 else 3, space.size // 100)


def _by_k(space: Space, k: int, min_size: int) -> Choice:
    """The coarsest candidate with k groups, which may be smaller than usual if there is none."""
    options = space.options
    candidates = METHODS[options.method](space, [k])
    sizes = [min_size] if options.min_size else range(min_size, 0, -1)
    for size in [1] if options.plain else sizes:
        if len(exact := np.flatnonzero(candidates.counts(size) == k)):
            break
    else:
        if k == space.size:
            return Choice(Fits([np.arange(k)]), 0, size)
        exact = np.array([candidates.counts(size).argmax()])
    return Choice(candidates, int(exact[-1]), size)


def _by_criterion(space: Space, min_size: int) -> Choice:
    options, ks = space.options, _ks(space, min_size)
    # A fit for every k is slow, and beyond the usual range one k is much like the next.
    fitted = [k for k in ks if options.max_k or k <= ks[0] + USUAL_MAX_K or k % SPARSE_STEP == 0]
    candidates = METHODS[options.method](space, fitted)
    counts = candidates.counts(min_size)
    entrants = _entrants(space, candidates, counts, ks, min_size)
    if not len(entrants):
        return _undivided(space, min_size)
    scores = CRITERIA[options.select or "auto"](space, candidates, entrants)
    # In rising order, so that the best candidate for each k is the one that stays.
    rising = sorted(zip(counts[entrants].tolist(), scores.tolist(), entrants.tolist(), strict=True))
    by_k = {k: score for k, score, _ in rising}
    candidate_of = {k: candidate for k, _, candidate in rising}
    best = max(by_k, key=by_k.__getitem__)
    return Choice(candidates, candidate_of[best], min_size, by_k, candidate_of)


def _ks(space: Space, min_size: int) -> range:
    """The range that was asked for, or the nearest that the space admits."""
    options, usual = space.options, USUAL_MAX_K
    if options.select in (None, "auto"):
        usual = min(max(usual, int(AUTO_K_GROWTH * space.size**0.5)), AUTO_MAX_K)
    wanted = options.max_k or max(usual, options.min_k)
    most = max(1, min(wanted, space.size - 1, space.size // min_size))
    return range(min(options.min_k, most), most + 1)


def _entrants(space: Space, candidates: Candidates, counts: Ints, ks: range, min_size: int) -> Ints:
    """The candidates that are worth scoring."""
    admitted = (counts >= min(ks[0], counts.max())) & (counts <= ks[-1])
    if space.options.plain:  # there is no Other to take small groups
        admitted &= counts == candidates.counts(1)
    elif (ample := admitted & (candidates.covered(min_size) >= COVERAGE * space.size)).any():
        admitted = ample
    entrants = np.flatnonzero(admitted)
    if space.options.select in (None, "auto"):
        return entrants
    # The other criteria cost too much to try on every cut, so they get the coarsest for each k.
    return np.array(list({counts[each]: each for each in entrants}.values()), np.intp)


def _undivided(space: Space, min_size: int) -> Choice:
    return Choice(Fits([np.zeros(space.size, np.intp)]), 0, min_size)

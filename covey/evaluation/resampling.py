"""Confidence intervals and p-values, by resampling with a fixed seed.

A sample has a row for each query and a column for each measure. Where there are several samples,
one a query set, the statistic is the mean of their means, so that each set counts alike.
"""

from collections.abc import Callable, Sequence

import numpy as np

from covey.clustering.arrays import TINY, Floats, Ints
from covey.clustering.threads import single_threaded

SEED = 0
BOOTSTRAPS = 2_000
SIGN_FLIPS = 10_000
BATCH_CELLS = 2**20  # bounds the memory of one draw, however many queries there are

# (generator, resamples, queries) -> each query's weight in each resample
Draw = Callable[[np.random.Generator, int, int], Ints]


def interval(samples: Sequence[Floats]) -> Floats:
    """Each column's 95% percentile bootstrap interval, as a row of (low, high)."""

    def with_replacement(random: np.random.Generator, times: int, n: int) -> Ints:
        picks = random.integers(n, size=(times, n)) + n * np.arange(times)[:, None]
        return np.bincount(picks.ravel(), minlength=times * n).reshape(times, n)

    means = _resampled(samples, with_replacement, BOOTSTRAPS)
    ends: Floats = np.quantile(means, [0.025, 0.975], axis=0).T
    return ends


def paired_p(differences: Sequence[Floats]) -> Floats:
    """Each column's two-sided p-value for a mean difference of zero, by random signs."""

    def signs(random: np.random.Generator, times: int, n: int) -> Ints:
        return 2 * random.integers(2, size=(times, n), dtype=np.int8) - 1

    observed = np.mean([each.mean(0) for each in differences], axis=0)
    return p_value(np.abs(observed), np.abs(_resampled(differences, signs, SIGN_FLIPS)))


def p_value(observed: Floats, by_chance: Floats) -> Floats:
    """The share of draws that do as well as the observation, which counts as one of them."""
    share: Floats = (1 + (by_chance >= observed - TINY).sum(0)) / (1 + len(by_chance))
    return share


def _resampled(samples: Sequence[Floats], draw: Draw, times: int) -> Floats:
    random = np.random.default_rng(SEED)
    means = np.zeros((times, samples[0].shape[1]))
    with single_threaded:
        for sample in samples:
            n = len(sample)
            for batch in np.array_split(means, 1 + times * n // BATCH_CELLS):
                batch += draw(random, len(batch), n).astype(float) @ sample / n
    return means / len(samples)

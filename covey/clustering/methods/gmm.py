"""A Gaussian mixture, fitted by EM on the first principal components."""

import threading
import warnings
from collections.abc import Sequence

import numpy as np

from covey.clustering.arrays import Floats, Ints, members, renumbered
from covey.clustering.methods import kmeans
from covey.clustering.methods.base import Candidate
from covey.clustering.space import Space
from covey.options import Options

DIMENSIONS = 12  # a hundred results cannot support the parameters of many more
# Of the mean variance. Without a floor, a component shrinks onto a few near-copies.
VARIANCE_FLOOR = 0.2

_fitting = threading.Lock()  # `catch_warnings` restores the wrong filters if two threads overlap


def gmm(space: Space, ks: Sequence[int], min_size: int) -> list[Candidate]:
    options = space.options
    points = space.coordinates(options.dimensions or DIMENSIONS).astype(float)
    return [_fit(points, start, options) for start in kmeans.fit(points @ points.T, ks, options)]


def _fit(points: Floats, start: Ints, options: Options) -> Candidate:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    inside = members(start)
    mixture = GaussianMixture(
        inside.shape[1],
        covariance_type="diag" if options.covariance == "diagonal" else options.covariance,
        tol=options.tolerance,
        reg_covar=1e-6 + (0 if options.plain else VARIANCE_FLOOR * points.var(0).mean()),
        max_iter=options.max_iterations,
        init_params="random_from_data",  # the cheapest; `means_init` overrides its means
        means_init=(inside / inside.sum(0)).T @ points,
        random_state=options.seed,
    )
    with _fitting, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the cap is the user's own choice
        probabilities = mixture.fit(points).predict_proba(points)
    groups = probabilities.argmax(1)
    used = np.bincount(groups, minlength=inside.shape[1]) > 0
    return Candidate(renumbered(groups, used), probabilities[:, used])

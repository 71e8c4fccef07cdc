"""A Gaussian mixture, fitted by EM on the first principal components."""

import threading
import warnings
from collections.abc import Sequence

import numpy as np

from covey.clustering.arrays import Floats, Ints, members
from covey.clustering.methods import kmeans
from covey.clustering.methods.base import Fits
from covey.clustering.space import Space
from covey.options import Options

DIMENSIONS = 12  # a hundred results cannot support the parameters of many more
# Of the mean variance. Without a floor, a component shrinks onto a few near-copies.
VARIANCE_FLOOR = 0.2

_fitting = threading.Lock()  # `catch_warnings` restores the wrong filters if two threads overlap


def gmm(space: Space, ks: Sequence[int]) -> Fits:
    options = space.options
    points = space.coordinates(options.dimensions or DIMENSIONS).astype(float)
    floor = 0 if options.plain else VARIANCE_FLOOR * points.var(0).mean()
    fits = [
        _fit(points, start, floor, options) for start in kmeans.fit(points @ points.T, ks, options)
    ]
    return Fits([each.argmax(1) for each in fits], fits)


def _fit(points: Floats, start: Ints, floor: float, options: Options) -> Floats:
    """Each point's probability in each component that is the likeliest of some point."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    inside = members(start)
    mixture = GaussianMixture(
        inside.shape[1],
        covariance_type="diag" if options.covariance == "diagonal" else options.covariance,
        tol=options.tolerance,
        reg_covar=1e-6 + floor,
        max_iter=options.max_iterations,
        init_params="random_from_data",  # the cheapest; `means_init` overrides its means
        means_init=(inside / inside.sum(0)).T @ points,
        random_state=options.seed,
    )
    with _fitting, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the cap is the user's own choice
        probabilities = mixture.fit(points).predict_proba(points)
    used: Floats = probabilities[:, np.unique(probabilities.argmax(1))]
    if floor and options.k and used.shape[1] < inside.shape[1]:
        return _fit(points, start, 0, options)  # the floor merged components that were asked for
    return used

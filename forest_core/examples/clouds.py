"""Bayes' rule for classes that are clouds of normal noise around known centres."""

import numpy as np

from forest_core.arrays import Floats

# With no noise at all, the nearest centre takes the whole chance.
SMALLEST_DEVIATION = 1e-6


def cloud_chances(
    X: Floats, centres: Floats, deviation: float, shares: Floats | float = 1.0
) -> Floats:
    """(n_rows, n_classes): the chance that each row came from each class.

    A class picks evenly among its `centres` (n_classes, n_centres, n_features). `shares` is how
    common each class is.
    """
    flat = centres.reshape(-1, X.shape[1])
    # Half the squared distance, negated, without the part that is the same for every centre.
    closeness = X @ flat.T - np.square(flat).sum(axis=1) / 2
    closeness -= closeness.max(axis=1, keepdims=True)
    densities = np.exp(closeness / max(deviation, SMALLEST_DEVIATION) ** 2)
    chances: Floats = densities.reshape(len(X), len(centres), -1).sum(axis=2) * shares
    chances /= chances.sum(axis=1, keepdims=True)
    return chances

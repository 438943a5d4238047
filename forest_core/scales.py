"""Axes that spread out a skewed feature, whose rows would crowd into a corner of a map."""

from typing import Literal, NamedTuple

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset

Scale = Literal["log", "quantile"]

# Rows are crowded when their middle half takes less than this share of the axis.
CROWDED = 1 / 8
N_KNOTS = 11
SAMPLE = 5000


class Spread(NamedTuple):
    scale: Scale
    knots: Floats  # ascending values, evenly spaced on the axis from one end to the other

    def cells(self, resolution: int) -> Floats:
        """The values at evenly spaced places."""
        if self.scale == "log":
            return np.geomspace(self.knots[0], self.knots[-1], resolution)
        places = np.linspace(0, len(self.knots) - 1, resolution)
        # Halving is exact, and keeps each slope finite however large the values are.
        return np.asarray(np.interp(places, np.arange(len(self.knots)), self.knots / 2) * 2)


def spread_of(data: Dataset, feature: int) -> Spread | None:
    """A log scale if that is enough, or else the quantiles of the feature's distinct values."""
    distinct, sample = data.distinct_values[feature], data.X[:: data.n_rows // SAMPLE + 1, feature]
    if data.features[feature].categories or len(distinct) < N_KNOTS:
        return None
    values = np.sort(np.append(sample[~np.isnan(sample)], distinct[[0, -1]]))
    quartiles = values[[0, len(values) // 4, -1 - len(values) // 4, -1]]
    if not _is_crowded(quartiles):
        return None
    largest = np.finfo(np.float64).max / 2
    with np.errstate(over="ignore"):
        if quartiles[0] > 0 and not _is_crowded(logs := np.log(quartiles)):
            margins = (logs[-1] - logs[0]) / 20 * np.array([-1, 1])
            ends = np.exp(logs[[0, -1]] + margins)
            return Spread("log", ends.clip(np.finfo(np.float64).smallest_subnormal, largest))
        knots = np.quantile(distinct, np.linspace(0, 1, N_KNOTS), method="nearest")
        knots[[0, -1]] += (knots[[0, -1]] - knots[[1, -2]]) / 4
    return Spread("quantile", knots.clip(-largest, largest))


def _is_crowded(quartiles: Floats) -> bool:
    low, lower, upper, high = quartiles / 2
    return bool(upper - lower < CROWDED * (high - low))

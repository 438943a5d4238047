"""Where a model is wrong on average (bias), and where it depends on its training set (variance)."""

from dataclasses import dataclass

import numpy as np

from forest_core.analysis.fresh import FreshSets, free_outputs
from forest_core.arrays import Floats
from forest_core.maps import Grid, paint_model
from forest_core.model import Model
from forest_core.settings import Settings


@dataclass(frozen=True)
class ErrorPart:
    mean: float  # over fresh rows, so each place counts by how often it occurs
    cells: Floats  # (ny, nx)


@dataclass(frozen=True)
class BiasVariance:
    """The two add up to the mean squared distance from the truth."""

    n_trees: int  # rounds, in boosting
    variance: ErrorPart
    squared_bias: ErrorPart | None  # None where the truth is not known


def measure_bias_variance(fresh: FreshSets, settings: Settings, grid: Grid) -> list[BiasVariance]:
    """For the first tree (or round) alone and, if there are more, for the whole model."""
    sizes, n_probes = sorted({1, settings.n_trees}), len(fresh.probes)

    def outputs(model: Model) -> Floats:
        """(n_outputs, n_probes + n_cells)"""
        cells = paint_model(model, grid).values
        both = np.hstack([model.evaluate(fresh.probes).T, cells.reshape(len(cells), -1)])
        return free_outputs(model, both)

    def part(values: Floats) -> ErrorPart:
        cells = values[n_probes:].reshape(len(grid.y), len(grid.x))
        return ErrorPart(max(float(values[:n_probes].mean()), 0.0), cells.clip(0))

    [by_set] = fresh.measure([settings], lambda model: [outputs(model.first(n)) for n in sizes])
    truth = fresh.truth(np.vstack([fresh.probes, grid_rows(grid)]))
    found = []
    for n_trees, runs in zip(sizes, zip(*by_set, strict=True), strict=True):
        variance, bias = np.var(runs, axis=0, ddof=1).sum(axis=0), None
        if truth is not None:
            distance = np.square(np.mean(runs, axis=0) - truth).sum(axis=0)
            # The mean of a few models still wobbles, and that is not bias.
            bias = part(distance - variance / len(runs))
        found.append(BiasVariance(n_trees, part(variance), bias))
    return found


def grid_rows(grid: Grid) -> Floats:
    """(ny * nx, n_features): the row that each cell stands for."""
    rows = np.tile(grid.point, (len(grid.y), len(grid.x), 1))
    rows[..., grid.x_feature] = grid.x
    if grid.y_feature >= 0:
        rows[..., grid.y_feature] = grid.y[:, None]
    return rows.reshape(-1, len(grid.point))

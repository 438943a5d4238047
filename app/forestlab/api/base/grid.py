"""The cells of the map that a request asks for."""

import numpy as np

from forest_core.analysis.opening import Opening
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.maps import Grid, make_grid
from forestlab.api.base.queries import MapQuery
from forestlab.api.base.source import Source

# A map of up to this many pairs of categories shows them all, however low the resolution.
PAIRS_ALWAYS_SHOWN = 40_000


def choose_grid(source: Source, query: MapQuery, usual: Opening, resolution: int) -> Grid:
    """An axis that the query does not name is the usual one, unless that is taken."""
    data, (usual_x, usual_y) = source.train, usual.axes
    x_feature, y_feature = query.x_feature, query.y_feature
    if x_feature is None:
        x_feature = usual_y if y_feature == usual_x and data.n_features > 1 else usual_x
    if y_feature is None and data.n_features > 1:
        y_feature = usual_x if x_feature == usual_y else usual_y
    ranges = dict(enumerate(source.ranges))
    grid = make_grid(
        data,
        resolution=resolution,
        x_feature=x_feature,
        y_feature=y_feature,
        point=usual.point,
        x_range=ranges.get(x_feature),
        y_range=None if y_feature is None else ranges.get(y_feature),
    )
    if query.spread and (across := source.spreads[x_feature]):
        grid = grid._replace(x=across.cells(resolution))
    if query.spread and y_feature is not None and (up := source.spreads[y_feature]):
        grid = grid._replace(y=up.cells(resolution))
    n_cells = len(grid.x) * len(grid.y)
    if has_two_category_axes(data, grid) and n_cells > max(resolution**2, PAIRS_ALWAYS_SHOWN):
        return grid._replace(x=_sample(grid.x, resolution), y=_sample(grid.y, resolution))
    return grid


def has_two_category_axes(data: Dataset, grid: Grid) -> bool:
    axes = grid.x_feature, grid.y_feature
    return all(feature >= 0 and data.features[feature].categories for feature in axes)


def _sample(axis: Floats, most: int) -> Floats:
    return np.linspace(0, len(axis) - 1, min(len(axis), most)).round()

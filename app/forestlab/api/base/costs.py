"""Estimates of the kinds of work that routes do, which lean high. A route adds up its own."""

from dataclasses import replace

from forest_core import cost
from forest_core.analysis.staged import CELLS_PER_RUN, SECONDS_PER_CELL
from forest_core.maps import Grid
from forestlab.api.base.grid import has_two_category_axes
from forestlab.api.base.host import Cost
from forestlab.api.base.model_request import ModelRequest

# Estimated seconds that a sample of rows may take without more having been asked for.
USUAL_SECONDS = 3.0


def affordable_rows(seconds_per_row: float, most: int) -> int:
    """How many rows to sample by default: a whole number of tens."""
    return min(most, max(10, int(round(USUAL_SECONDS / seconds_per_row, -1))))


def array_cost(n_cells: float, *lower: str) -> Cost:
    """A few numpy passes over an array. `lower` names the parameters that make it smaller."""
    return Cost(3e-8 * n_cells, 32 * n_cells, lower or ("n_trees",))


def listing_cost(n_values: float, *lower: str) -> Cost:
    """Making Python objects of values, and writing them as JSON."""
    return Cost(4e-7 * n_values, 120 * n_values, lower or ("n_trees",))


def scoring_cost(asked: ModelRequest, n_rows: int) -> Cost:
    """Predicting rows, a batch of trees at a time, with up to three sets of staged scores."""
    per_round = n_rows * cost.trees_per_round(asked.data, asked.settings)
    cells = per_round * asked.settings.n_trees
    held = 16 * min(cells, max(CELLS_PER_RUN, per_round))
    held += n_rows * (200 + 24 * asked.data.n_features + 32 * asked.data.n_classes)
    return asked.predicting_cost(n_rows) + Cost(3 * SECONDS_PER_CELL * cells + 3e-7 * n_rows, held)


def map_cost(asked: ModelRequest, grid: Grid, n_maps: int = 1) -> Cost:
    """Painting every tree, and packing the result."""
    cells = len(grid.x) * len(grid.y) * (asked.data.n_classes or 1) * n_maps
    nodes = cost.model_bytes(asked.data, asked.settings) / cost.NODE_BYTES * n_maps
    painting = Cost(1e-8 * (cells + nodes), 40 * cells, ("resolution",))
    if not has_two_category_axes(asked.data, grid):
        return painting
    # Leaves are then scattered cells rather than rectangles, so each cell is as slow as a row.
    seconds = asked.predicting_cost(len(grid.x) * len(grid.y) * n_maps).seconds
    return replace(painting, seconds=painting.seconds + seconds)

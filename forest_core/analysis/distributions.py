"""How the feature of a split is distributed among the node's rows, on either side of the cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forest_core.analysis.node_rows import tree_sample
from forest_core.arrays import Flags, Floats, Integers
from forest_core.data.dataset import Feature
from forest_core.kernels.workspace import Sample
from forest_core.model import Model
from forest_core.trees.tree import Node

N_BINS = 20
# More categories than this on one side of a cut share a bar.
MOST_BARS_A_SIDE = 6
MOST_POINTS = 80


@dataclass
class Bar:
    """Rows that go the same way: a bin of a number, a category, or the rows with no value."""

    left: bool
    label: str | None  # None for a bin
    weights: list[float]  # by class; one total where the tree is fitted to numbers


@dataclass
class Distribution:
    """Bars run from left to right, and the cut lies where `left` turns false.

    Bins are equally wide on each side, and the threshold is the edge between two of them.
    """

    node: int
    bars: list[Bar]
    low: float | None  # the lowest value; None for categories
    high: float | None
    points: list[tuple[float, float]]  # for a number target, some rows: place in bars, and target
    means: list[float]  # for a number target, its mean on the left and on the right


class _Placed(NamedTuple):
    """Row i stands in bar `int(places[i])`, and the fraction says where within it."""

    places: Floats
    labels: list[str | None]


def split_distributions(model: Model, tree: int, nodes: Sequence[int]) -> list[Distribution]:
    """One for each of these nodes (from 0) of a tree (from 1) that is a split, and has rows."""
    grown, sample = model.tree(tree), tree_sample(model, tree)
    for position in nodes:
        grown.check_node(position)
    # In order of their leaves, the rows of any node are one run.
    drawn = np.flatnonzero(sample.draws)
    leaves = grown.leaves(model.data.X)[drawn]
    order = leaves.argsort(kind="stable")
    drawn, leaves = drawn[order], leaves[order]
    found = []
    for node in grown.nodes(nodes):
        start, stop = leaves.searchsorted([node.node, grown.outline[2, node.node]])
        if node.feature is not None and node.right and stop > start:
            rows, goes_left = drawn[start:stop], leaves[start:stop] < node.right
            feature, values = model.data.features[node.feature], model.data.X[rows, node.feature]
            found.append(_distribution(node, feature, values, goes_left, sample, rows))
    return found


def _distribution(
    node: Node, feature: Feature, values: Floats, goes_left: Flags, sample: Sample, rows: Integers
) -> Distribution:
    known = values[~np.isnan(values)]
    is_number = feature.categories is None and len(known) > 0
    low, high = (float(known.min()), float(known.max())) if is_number else (None, None)
    if feature.categories is not None:
        left, right = (
            _place_categories(values[side], feature.categories) for side in (goes_left, ~goes_left)
        )
    else:
        left, right = _place_numbers(values, goes_left, node.threshold)
    places = np.empty(len(rows))
    places[goes_left], places[~goes_left] = left.places, right.places + len(left.labels)

    labels, n_columns = left.labels + right.labels, sample.n_classes or 1
    targets, weights = sample.target[rows], sample.weight[rows]
    cells = places.astype(np.int64) * n_columns
    if sample.n_classes:
        cells += targets.astype(np.int64)
    summed = np.bincount(cells, weights, len(labels) * n_columns).astype(np.float64)
    totals = summed.reshape(-1, n_columns).tolist()
    bars = [Bar(at < len(left.labels), label, totals[at]) for at, label in enumerate(labels)]
    found = Distribution(node.node, bars, low, high, points=[], means=[])
    if not sample.n_classes and goes_left.any() and not goes_left.all():
        listed = np.linspace(0, len(rows) - 1, min(len(rows), MOST_POINTS)).astype(np.int64)
        found.points = list(zip(places[listed].tolist(), targets[listed].tolist(), strict=True))
        found.means = [
            float(np.average(targets[side], weights=weights[side]))
            for side in (goes_left, ~goes_left)
        ]
    return found


def _place_numbers(
    values: Floats, goes_left: Flags, threshold: float | None
) -> tuple[_Placed, _Placed]:
    # Halving keeps every width finite, however large the values are.
    halves = values / 2
    low, high = np.fmin.reduce(halves), np.fmax.reduce(halves)
    cut = high if threshold is None else np.clip(threshold / 2, low, high)
    share = float((cut - low) / (high - low)) if high > low else 0.5
    n_left = min(max(round(N_BINS * share), 1), N_BINS - 1)
    return (
        _bin(halves[goes_left], low, cut, n_left, missing_first=True),
        _bin(halves[~goes_left], cut, high, N_BINS - n_left, missing_first=False),
    )


def _bin(values: Floats, low: float, high: float, n_bins: int, missing_first: bool) -> _Placed:
    missing = np.isnan(values)
    n_bins *= not missing.all()
    places = np.clip((values - low) / (high - low or 1) * n_bins, 0, n_bins - 1e-6)
    bins: list[str | None] = [None] * n_bins
    if not missing.any():
        return _Placed(places, bins)
    if missing_first:
        return _Placed(np.where(missing, _spread(len(values)), places + 1), ["missing", *bins])
    return _Placed(np.where(missing, n_bins + _spread(len(values)), places), [*bins, "missing"])


def _place_categories(values: Floats, categories: Sequence[str]) -> _Placed:
    """The commonest come first."""
    names = [*categories, "missing"]
    codes = np.nan_to_num(values, nan=len(categories)).astype(np.int64)
    counts = np.bincount(codes, minlength=len(names))
    order = np.argsort(-counts, kind="stable")
    labels: list[str | None] = [names[code] for code in order[: np.count_nonzero(counts)]]
    if len(labels) > MOST_BARS_A_SIDE:
        labels[MOST_BARS_A_SIDE - 1 :] = [f"{len(labels) - MOST_BARS_A_SIDE + 1} more"]
    bars = np.minimum(order.argsort()[codes], MOST_BARS_A_SIDE - 1)
    return _Placed(bars + _spread(len(values)), labels)


def _spread(n_rows: int) -> Floats:
    """Places across the middle of a bar. Steps of the golden ratio never bunch."""
    return np.asarray(0.15 + 0.7 * (np.arange(n_rows) * 0.618034 % 1))

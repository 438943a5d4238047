"""The trees of a model file, checked until every kernel can walk them blindly."""

from typing import Any

import numpy as np

from forest_core import cost
from forest_core.arrays import Flags, Integers
from forest_core.data.dataset import Dataset
from forest_core.io.fields import LARGEST_COUNT, Fields, refuse
from forest_core.io.limits import Allowance
from forest_core.kernels.layout import LEAF, NOT_STOPPED, UNKNOWN, Nodes, Shares, Splits
from forest_core.settings import LARGEST_SEED, Settings
from forest_core.trees.arrays import Trees

# Sums of squares of values, and of weighted impurities, stay finite within these.
LARGEST_VALUE = 1e110
LARGEST_IMPURITY = 1e230
WEIGHTS = (1e-300, 1e50)


class _Layout:
    """Where each tree's nodes lie, in order to say which node is at fault."""

    def __init__(self, sizes: Integers) -> None:
        self.sizes = sizes
        self.first_node = np.concatenate([[0], sizes.cumsum()])
        self.n_nodes = int(self.first_node[-1])

    def forbid(self, faulty: Flags, problem: str) -> None:
        if faulty.any():
            at = int(faulty.argmax())
            tree = int(self.first_node.searchsorted(at, "right"))
            refuse(f"node {at - self.first_node[tree - 1]} of tree {tree} {problem}")


def read_trees(
    file: Fields, data: Dataset, settings: Settings, imported: bool, allowance: Allowance
) -> Trees:
    layout = _Layout(_read_sizes(file, data, settings, allowance))
    if layout.n_nodes > LARGEST_COUNT:
        refuse(f"it has more than {LARGEST_COUNT:,} nodes")
    allowance.take(layout.n_nodes * (cost.NODE_BYTES + cost.category_words(data)))
    fields = file.part("nodes")
    splits = _read_splits(fields, layout, data)
    n_labels = 0 if settings.method == "gradient_boosting" else data.n_classes
    nodes = _read_nodes(fields, layout.n_nodes, data, n_labels, imported)
    _check_nodes(nodes, splits, layout, n_labels)
    shares = _read_shares(file.part("shares"), nodes.n_shares, n_labels, allowance)
    trees = Trees(splits, nodes, shares, layout.first_node)
    depth, end = trees.outline()
    layout.forbid(
        (splits.feature == LEAF) & (end != np.arange(1, layout.n_nodes + 1)),
        "is not in depth-first order",
    )
    layout.forbid(depth > (settings.max_depth or LARGEST_COUNT), "is deeper than max_depth")
    return trees


def _read_sizes(file: Fields, data: Dataset, settings: Settings, allowance: Allowance) -> Integers:
    """Estimates of work come from the settings, so the trees must be no more than they allow."""
    most = settings.n_trees * cost.trees_per_round(data, settings)
    n_trees = file.count("n_trees", 1 if settings.method == "adaboost" else most, most)
    allowance.take(n_trees * cost.NODE_BYTES)
    return file.integers("n_nodes", n_trees, 1, 2 * cost.most_leaves(data, settings) - 1, np.int64)


def _read_splits(fields: Fields, layout: _Layout, data: Dataset) -> Splits:
    n_nodes, words = layout.n_nodes, cost.category_words(data)
    feature = fields.integers("feature", n_nodes, LEAF, data.n_features - 1, np.int32)
    is_leaf = feature == LEAF
    right = _read_children(fields, layout, is_leaf)
    has_categories = np.array([one.categories is not None for one in data.features])
    on_categories = has_categories[feature] & ~is_leaf
    threshold = fields.numbers("threshold", n_nodes, nulls=True)
    layout.forbid(on_categories & ~np.isnan(threshold), "has a threshold on categories")
    # A kernel reads NaN as "look this value up among the categories", so a number never has it.
    threshold[np.isnan(threshold) & ~on_categories] = np.inf
    threshold[is_leaf] = 0.0
    n_sets = int(on_categories.sum())
    sets = fields.integers("left_categories", n_sets * words, 0, 255, np.uint8)
    left_categories = np.zeros((n_nodes, words), np.uint8)
    left_categories[on_categories] = sets.reshape(n_sets, words)
    missing_left: Any = fields.integers("missing_left", n_nodes, 0, 1, np.bool_)
    return Splits(feature, threshold, right, missing_left, left_categories)


def _read_children(fields: Fields, layout: _Layout, is_leaf: Flags) -> Integers:
    """How far on each right child is. Every step leads forward, and stays inside its tree."""
    n_nodes, everywhere = layout.n_nodes, np.arange(layout.n_nodes, dtype=np.int32)
    position = everywhere - layout.first_node[:-1].astype(np.int32).repeat(layout.sizes)
    size = layout.sizes.astype(np.int32).repeat(layout.sizes)
    left, right = (
        fields.integers(side, n_nodes, LEAF, LARGEST_COUNT, np.int32) for side in ("left", "right")
    )
    for child in (left, right):
        layout.forbid(is_leaf & (child != LEAF), "has a child but no feature")
        layout.forbid(~is_leaf & (child == LEAF), "has a feature but lacks a child")
        layout.forbid(child >= size, "has a child that is out of range")
        layout.forbid(~is_leaf & (child <= position), "points back, which could make a cycle")
    layout.forbid(~is_leaf & (left != position + 1), "is not followed by its left child")
    distance: Integers = np.where(is_leaf, 0, right - position).astype(np.uint32)
    parents = everywhere[~is_leaf]
    n_parents = np.bincount(parents + distance[parents], minlength=n_nodes)
    n_parents[parents + 1] += 1
    layout.forbid(n_parents > 1, "has two parents")
    layout.forbid((n_parents == 0) & (position > 0), "has no parent")
    return distance


def _read_nodes(
    fields: Fields, n_nodes: int, data: Dataset, n_labels: int, imported: bool
) -> Nodes:
    if n_labels:
        value = fields.integers("value", n_nodes, 0, n_labels - 1, np.int32).astype(np.float64)
    else:
        value = fields.numbers("value", n_nodes, -LARGEST_VALUE, LARGEST_VALUE)

    def replayed(key: str, high: int, dtype: Any) -> Integers:
        return (
            np.zeros(n_nodes, dtype) if imported else fields.integers(key, n_nodes, 0, high, dtype)
        )

    return Nodes(
        value=value,
        # Rounding can leave an impurity a little below 0.
        impurity=fields.numbers("impurity", n_nodes, -1e-9, LARGEST_IMPURITY),
        weight=fields.numbers("weight", n_nodes, *WEIGHTS),
        draws=fields.integers("draws", n_nodes, 1, LARGEST_COUNT, np.int32),
        rows=fields.integers("rows", n_nodes, 1, data.n_rows, np.int32),
        stopped=fields.integers("stopped", n_nodes, NOT_STOPPED, UNKNOWN, np.uint8),
        stream=replayed("stream", LARGEST_SEED, np.uint32),
        n_candidates=replayed("n_candidates", data.n_features, np.int32),
        n_shares=fields.integers("n_shares", n_nodes, 0, n_labels, np.int32),
    )


def _check_nodes(nodes: Nodes, splits: Splits, layout: _Layout, n_labels: int) -> None:
    is_leaf = splits.feature == LEAF
    layout.forbid(
        is_leaf == (nodes.stopped == NOT_STOPPED), "must say why it stopped if, and only if, a leaf"
    )
    layout.forbid(
        (is_leaf & (n_labels > 0)) != (nodes.n_shares > 0),
        "must have class shares if, and only if, it is a leaf that votes",
    )
    parents = np.flatnonzero(~is_leaf)
    left, right = parents + 1, parents + splits.right[parents]
    for name, counts in (("rows", nodes.rows), ("draws", nodes.draws)):
        faulty = np.zeros_like(is_leaf)
        faulty[parents] = counts[parents] - counts[left] != counts[right]
        layout.forbid(faulty, f"does not have the {name} of its two children together")


def _read_shares(fields: Fields, counts: Integers, n_labels: int, allowance: Allowance) -> Shares:
    counts = counts[counts > 0]
    total = int(counts.sum())
    if total > LARGEST_COUNT:
        refuse(f"it has more than {LARGEST_COUNT:,} class shares")
    allowance.take(12 * total)
    label = fields.integers("label", total, 0, n_labels - 1, np.int32)
    fraction = fields.numbers("fraction", total, 0, 1 + 1e-6)
    first = counts.cumsum() - counts
    ascends = np.diff(label, prepend=-1) > 0
    ascends[first] = True
    if not ascends.all():
        fields.refuse("label", "must ascend within each leaf")
    if total and np.abs(np.add.reduceat(fraction, first) - 1).max() > 1e-3:
        fields.refuse("fraction", "must add up to 1 in each leaf")
    return Shares(label, fraction)

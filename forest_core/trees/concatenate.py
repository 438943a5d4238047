"""Putting runs of trees end to end, in one block of memory, as threads finish them."""

import threading
from collections.abc import Sequence

import numpy as np

from forest_core.arrays import Integers
from forest_core.kernels.layout import Plot, new_plot
from forest_core.trees.arrays import Trees, cut_arrays

# Room is set aside for the trees still to come as if they were this much larger than those so far.
ALLOWANCE = 1.04
LEAST_GROWTH = 1.25
MOST_UNUSED = 0.1


class Gatherer:
    """Each run is copied as soon as those before it are in, and then let go.

    So the memory that it was grown in serves the next run, and a model is never held twice.
    """

    def __init__(self, most_trees: int) -> None:
        self._first_node = np.zeros(most_trees + 1, np.int64)
        self._n_trees = 0
        self._plot: Plot | None = None
        self._early: dict[int, Trees] = {}
        self._lock = threading.Lock()

    def add(self, first_tree: int, run: Trees) -> None:
        """`run` holds the trees from `first_tree` (from 0). Any thread may call, in any order."""
        with self._lock:
            self._early[first_tree] = run
            while self._n_trees in self._early:
                self._append(self._early.pop(self._n_trees))

    def trees(self) -> Trees:
        plot = self._plot
        assert plot is not None
        if plot.used[0] < (1 - MOST_UNUSED) * len(plot.splits.feature):
            plot = _moved(plot, *plot.used.tolist())
        return harvest(plot, self._first_node[: self._n_trees + 1])

    def _append(self, run: Trees) -> None:
        before, self._n_trees = self._n_trees, self._n_trees + len(run)
        self._first_node[before : self._n_trees + 1] = run.first_node + self._first_node[before]
        plot, sizes = self._plot, [run.n_nodes, len(run.shares.label)]
        if plot is None:
            n_nodes, n_shares = map(self._foreseen, sizes)
            plot = new_plot(n_nodes, n_shares, run.splits.left_categories.shape[1])
        elif any((needed := plot.used + sizes) > _room(plot)):
            foreseen = [*map(self._foreseen, needed)]
            plot = _moved(plot, *np.maximum(foreseen, LEAST_GROWTH * _room(plot)).astype(int))
        _copy(run, plot)
        self._plot = plot

    def _foreseen(self, so_far: int) -> int:
        to_come = len(self._first_node) - 1 - self._n_trees
        return so_far + int(ALLOWANCE * so_far * to_come / max(self._n_trees, 1))


def harvest(plot: Plot, first_node: Integers) -> Trees:
    """The trees that end at `first_node[1:]`, sharing memory with the plot."""
    n_nodes = int(first_node[-1])
    # AdaBoost can drop its last tree, whose shares then go too.
    n_shares = int(plot.used[1] - plot.nodes.n_shares[n_nodes : plot.used[0]].sum())
    splits, nodes = cut_arrays(plot.splits, 0, n_nodes), cut_arrays(plot.nodes, 0, n_nodes)
    return Trees(splits, nodes, cut_arrays(plot.shares, 0, n_shares), first_node)


def concatenate(runs: Sequence[Trees]) -> Trees:
    gatherer, n_trees = Gatherer(sum(map(len, runs))), 0
    for run in runs:
        gatherer.add(n_trees, run)
        n_trees += len(run)
    return gatherer.trees()


join = concatenate  # OLD


def _moved(plot: Plot, n_nodes: int, n_shares: int) -> Plot:
    moved = new_plot(n_nodes, n_shares, plot.splits.left_categories.shape[1])
    _copy(harvest(plot, np.array([0, plot.used[0]])), moved)
    return moved


def _room(plot: Plot) -> Integers:
    return np.array([len(plot.splits.feature), len(plot.shares.label)])


def _copy(run: Trees, plot: Plot) -> None:
    n_nodes, n_shares = plot.used.tolist()
    for source, target in zip((*run.splits, *run.nodes), (*plot.splits, *plot.nodes), strict=True):
        target[n_nodes : n_nodes + len(source)] = source
    for source, target in zip(run.shares, plot.shares, strict=True):
        target[n_shares : n_shares + len(source)] = source
    plot.used[:] += run.n_nodes, len(run.shares.label)

"""One tree of a model, for reading: its nodes, its sample and a point's path through it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.coding import code_rows, decode_value
from forest_core.errors import ForestError
from forest_core.kernels.layout import LEAF, STOP_REASONS
from forest_core.kernels.stream import replay_candidates
from forest_core.rules import comparison_text, list_text, threshold_text
from forest_core.sampling import drawn_rows

if TYPE_CHECKING:
    from forest_core.model import Model

Side = Literal["left", "right"]


@dataclass(slots=True)
class Node:
    """Positions count from the tree's root. A row goes left where `rule` is true of it."""

    node: int
    parent: int | None
    depth: int
    impurity: float
    draws: int
    rows: int
    class_counts: list[int | float] | None
    vote: int | float
    candidates: list[int] | None
    left: int | None = None
    right: int | None = None
    feature: int | None = None
    threshold: float | None = None
    left_categories: list[str] | None = None
    missing: Side | None = None
    rule: str | None = None
    stopped: str | None = None
    reason: str | None = None


@dataclass(slots=True)
class Step:
    node: int
    candidates: list[int] | None
    feature: int
    threshold: float | None
    value: float | str | None
    branch: Side
    text: str


class Tree:
    """Tree `number` (from 1) of a model."""

    def __init__(self, model: "Model", number: int) -> None:
        self.model, self.number = model, number
        self.root, stop = model.trees.first_node[number - 1 : number + 1].tolist()
        self.n_nodes: int = stop - self.root
        self.n_leaves = (self.n_nodes + 1) // 2

    @cached_property
    def outline(self) -> Integers:
        """Three rows: each node's parent (-1 at the root), depth, and the end of its subtree."""
        return self.model.trees.outline_of(self.number - 1)

    @property
    def depth(self) -> int:
        return int(self.outline[1].max())

    @cached_property
    def bootstrap_ids(self) -> Integers | None:
        """The rows drawn, from 1, in draw order. None if an imported model does not record them."""
        drawn = drawn_rows(self.model, self.number - 1)
        return None if drawn is None else drawn.astype(np.int64) + 1

    @cached_property
    def draw_counts(self) -> Integers | None:
        drawn = self.bootstrap_ids
        return None if drawn is None else np.bincount(drawn - 1, minlength=self.model.data.n_rows)

    @property
    def oob_ids(self) -> Integers | None:
        """The rows, from 1, that the tree never saw."""
        return None if self.draw_counts is None else np.flatnonzero(self.draw_counts == 0) + 1

    def check_node(self, node: int, field: str = "node") -> None:
        if not 0 <= node < self.n_nodes:
            raise ForestError(
                f"{field} must be from 0 to {self.n_nodes - 1} in tree {self.number}, not {node}.",
                field,
            )

    def subtree(
        self, root: int = 0, levels: int | None = None, most: int | None = None
    ) -> Integers:
        """The nodes of the top `levels` levels under `root`: whole levels, up to `most` nodes."""
        self.check_node(root, "root")
        depths = self.outline[1, root : self.outline[2, root]] - self.outline[1, root]
        levels = levels or self.n_nodes
        if most is not None:
            levels = min(levels, int(np.bincount(depths).cumsum().searchsorted(most, "right")))
        return root + np.flatnonzero(depths < levels)

    def ancestors(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        line = [node]
        while line[-1]:
            line.append(int(self.outline[0, line[-1]]))
        return line[::-1]

    def leaf(self, row: Floats) -> int:
        """The leaf that a coded row reaches."""
        return (
            int(self.model.leaves(row[None], range(self.number - 1, self.number))[0, 0]) - self.root
        )

    def path(self, point: Any) -> list[Step]:
        """The questions that the tree asks of a point, and their answers."""
        row = code_rows(self.model.data.features, [point], "point")[0]
        return self.steps(self.nodes(self.ancestors(self.leaf(row))), row)

    def steps(self, line: Sequence[Node], row: Floats) -> list[Step]:
        """`line` runs from the root to the leaf that the coded `row` reaches."""
        steps = []
        for node, child in zip(line, line[1:], strict=False):  # noqa: RUF007
            assert node.feature is not None
            feature = self.model.data.features[node.feature]
            value = decode_value(feature, float(row[node.feature]))
            branch: Side = "left" if child.node == node.left else "right"
            if isinstance(value, float) and node.threshold is not None:
                values = self._values(node.feature)
                text = comparison_text(feature.name, value, node.threshold, values)
            elif isinstance(value, str):
                text = f"{feature.name} is {value}"
            else:
                text = f"{feature.name} is {'missing' if value is None else 'not missing'}"
            steps.append(
                Step(node.node, node.candidates, node.feature, node.threshold, value, branch, text)
            )
        return steps

    def nodes(self, positions: Sequence[int] | Integers | None = None) -> list[Node]:
        """Every node, or those at the given positions."""
        chosen = np.arange(self.n_nodes) if positions is None else np.asarray(positions)
        trees, at = self.model.trees, chosen + self.root
        votes = trees.nodes.value[at]
        columns = (
            chosen.tolist(),
            [None if parent < 0 else parent for parent in self.outline[0, chosen].tolist()],
            self.outline[1, chosen].tolist(),
            trees.nodes.impurity[at].tolist(),
            trees.nodes.draws[at].tolist(),
            trees.nodes.rows[at].tolist(),
            self._class_counts(chosen),
            (votes.astype(int) if self.model.trees_vote else votes).tolist(),
            self._candidates(at),
        )
        nodes = [Node(*fields) for fields in zip(*columns, strict=True)]
        splits = (array[at].tolist() for array in (*trees.splits[:4], trees.nodes.stopped))
        for node, feature, threshold, right, missing_left, stopped in zip(
            nodes, *splits, strict=True
        ):
            if feature == LEAF:
                node.stopped = STOP_REASONS[stopped]
                node.reason = self._reason(node)
            else:
                node.left, node.right, node.feature = node.node + 1, node.node + right, feature
                node.missing = "left" if missing_left else "right"
                self._add_rule(node, feature, threshold)
        return nodes

    def _values(self, feature: int) -> Floats:
        ranking = self.model.data.ranking
        return ranking.values[ranking.first_value[feature] : ranking.first_value[feature + 1]]

    def _add_rule(self, node: Node, position: int, threshold: float) -> None:
        data = self.model.data
        feature = data.features[position]
        or_missing = ["missing"] if node.missing == "left" and data.has_missing[position] else []
        if feature.categories is not None:
            words = self.model.trees.splits.left_categories[self.root + node.node]
            bits = np.unpackbits(words.view(np.uint8), bitorder="little")
            left = [name for name, bit in zip(feature.categories, bits, strict=False) if bit]
            node.left_categories = left
            node.rule = f"{feature.name} is {list_text(left + or_missing)}"
        elif math.isinf(threshold):
            node.rule = f"{feature.name} is not missing"
        else:
            node.threshold = threshold
            limit = threshold_text(threshold, self._values(position))
            node.rule = f"{feature.name} ≤ {' or '.join([limit, *or_missing])}"

    @cached_property
    def _counts_before(self) -> Floats:
        """Row i: the class weights of all leaves before node i. A subtree's are a difference."""
        nodes = np.arange(self.root, self.root + self.n_nodes)
        weights = self.model.trees.class_weights(nodes, self.model.data.n_classes)
        return np.vstack([np.zeros_like(weights[:1]), weights.cumsum(axis=0)])

    def _class_counts(self, chosen: Integers) -> list[Any]:
        if not self.model.trees_vote:
            return [None] * len(chosen)
        return tidy_counts(
            self._counts_before[self.outline[2, chosen]] - self._counts_before[chosen]
        )

    def _candidates(self, at: Integers) -> list[Any]:
        if self.model.imported:
            return [None] * len(at)
        nodes, candidates = self.model.trees.nodes, []
        # A block at a time, since each node needs room for the whole shuffle.
        for block in np.array_split(at, 1 + len(at) * self.model.data.n_features // 2**20):
            counts = nodes.n_candidates[block]
            shuffles = np.empty((len(block), self.model.data.n_features), np.uint32)
            replay_candidates(nodes.stream[block], counts, shuffles)
            drawn = zip(shuffles[:, : counts.max(initial=0)].tolist(), counts.tolist(), strict=True)
            candidates += [features[:count] for features, count in drawn]
        return candidates

    def _reason(self, node: Node) -> str:
        settings = self.model.settings
        match node.stopped:
            case "pure":
                return f"Its rows all have the same {'class' if node.class_counts else 'value'}."
            case "max_depth":
                return f"It is at the depth limit of {settings.max_depth}."
            case "too_small":
                counted = "distinct rows" if self.model.imported else "draws"
                return f"It has too few {counted} for two leaves of {settings.min_samples_leaf}."
            case "no_gain":
                return "No allowed split on its candidate features lowers impurity."
        return "The model does not record why it stopped."


def tidy_counts(weights: Floats) -> list[Any]:
    """Class weights as lists: whole numbers where they are counts of draws."""
    whole = weights.round()
    countable = whole.any(axis=-1).all() and whole.max(initial=0) < 2**53
    if countable and np.abs(weights - whole).max(initial=0) < 1e-6:
        return list(whole.astype(np.int64).tolist())
    return list(weights.clip(0).tolist())

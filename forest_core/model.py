"""A trained model of any method: its trees, and how their leaves add up to a prediction."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from forest_core import cost
from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import Dataset
from forest_core.data.encoding import encode_rows
from forest_core.errors import ForestError
from forest_core.io.context import Context, Origin
from forest_core.kernels.layout import PURE, Terms
from forest_core.maps import Range, VoteMap, make_grid, paint_model
from forest_core.settings import BOOSTING, MODEL_SETTINGS, Settings
from forest_core.trees.arrays import Trees
from forest_core.trees.predict import reach_leaves, sum_terms
from forest_core.trees.sampling import count_draws
from forest_core.trees.tree import Tree

Combine = Literal["vote", "shares", "mean", "sum", "weighted_vote"]


@dataclass(frozen=True, eq=False)
class Model:
    """Methods with an `X` take the caller's own values; those with `rows` take coded ones.

    A prediction is `finish(start + the terms of each leaf reached)`, for every method.
    """

    data: Dataset
    settings: Settings
    trees: Trees
    start: Floats  # (n_columns,) 0 except in gradient boosting
    tree_weights: Floats | None = None  # AdaBoost
    origin: Origin | None = None  # if another library grew the trees
    samples: Integers | None = None  # if imported: (n_trees, n_draws) rows drawn, where recorded
    context: Context = field(default_factory=Context)
    grown_here: bool = False  # rather than read from a file, which anyone may have edited
    _whole: "Model | None" = field(default=None, repr=False)  # the model that this is a part of
    _terms: dict[Combine, Terms] = field(default_factory=dict, init=False, repr=False)

    def __repr__(self) -> str:
        if self.origin:
            return f"Model({self.origin.estimator}, n_trees={self.settings.n_trees})"
        settings = self.settings.in_force(self.data).items()
        return f"Model({', '.join(f'{name}={value!r}' for name, value in settings)})"

    def predict(self, X: Any) -> NDArray[Any]:
        """The caller's own labels, or numbers: one for each row of `X`."""
        decisions = self.decide(self.evaluate(encode_rows(self.data.features, X)))
        return np.array(self.data.classes)[decisions] if self.data.classes else decisions

    def vote_fractions(self, X: Any) -> Floats:
        """(n_rows, n_classes): agreement among the trees, mean leaf shares or boosting's scores."""
        if not self.data.classes:
            raise ForestError("A regression model has no votes; use predict.")
        return self.evaluate(encode_rows(self.data.features, X))

    def vote_map(
        self,
        x_range: Range | None = None,
        y_range: Range | None = None,
        resolution: int = 200,
        *,
        x_feature: int = 0,
        y_feature: int | None = None,
        point: Any = None,
        tree: int | None = None,
    ) -> VoteMap:
        """The model, or one of its trees, over two features; the rest are held at `point`.

        Ranges default to those of the data with a margin, and `point` to a typical row.
        """
        held = None if point is None else encode_rows(self.data.features, [point], "point")[0]
        grid = make_grid(self.data, resolution, x_feature, y_feature, held, x_range, y_range)
        return paint_model(self, grid, tree)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model and its training rows as JSON, for `load` and for the lab."""
        from forest_core.io.writing import write_model  # which itself imports this module

        Path(path).write_bytes(write_model(self))

    def tree(self, number: int) -> Tree:
        """One tree, numbered from 1."""
        if not isinstance(number, int | np.integer) or not 1 <= number <= self.n_trees:
            raise ForestError(f"tree must be from 1 to {self.n_trees}, not {number}.", "tree")
        return Tree(self, int(number))

    def first(self, n_rounds: int) -> "Model":
        """The model after its first trees (rounds, in boosting). Nothing is copied or trained."""
        replace(MODEL_SETTINGS["n_trees"], maximum=self.settings.n_trees).check(n_rounds)
        if n_rounds == self.settings.n_trees:
            return self
        n_trees = min(n_rounds * self.trees_per_round, self.n_trees)
        return replace(
            self,
            settings=replace(self.settings, n_trees=n_rounds),
            trees=self.trees.first(n_trees),
            tree_weights=None if self.tree_weights is None else self.tree_weights[:n_trees],
            samples=None if self.samples is None else self.samples[:n_trees],
            _whole=self._whole or self,
        )

    def with_voting(self, voting: Literal["hard", "soft"]) -> "Model":
        if voting == self.settings.voting:
            return self
        settings = replace(self.settings, voting=voting)
        return replace(self, settings=settings, _whole=self._whole or self)

    @property
    def imported(self) -> bool:
        """Whether another library grew the trees, so that the seed replays nothing."""
        return self.origin is not None

    @property
    def n_trees(self) -> int:
        """AdaBoost can end early, and so have fewer than `settings.n_trees`."""
        return len(self.trees)

    @property
    def trees_per_round(self) -> int:
        return cost.trees_per_round(self.data, self.settings)

    @property
    def trees_vote(self) -> bool:
        """Whether a node's value is a class position rather than a number."""
        return bool(self.data.classes) and self.settings.method != "gradient_boosting"

    @property
    def recalls_its_samples(self) -> bool:
        """Whether every leaf is pure, so that a tree gives each row that it drew its own target."""
        plain = self.grown_here and self.settings.method not in BOOSTING
        return plain and bool(self.trees.nodes.stopped.max() <= PURE)

    @property
    def combine(self) -> Combine:
        if self.settings.method == "gradient_boosting":
            return "sum"
        if self.settings.method == "adaboost":
            return "weighted_vote"
        if not self.data.classes:
            return "mean"
        return "vote" if self.settings.voting == "hard" else "shares"

    @cached_property
    def terms(self) -> Terms:
        whole = self._whole or self
        if self.combine not in whole._terms:
            whole._terms[self.combine] = whole._make_terms(self.combine)
        return whole._terms[self.combine]

    def _make_terms(self, combine: Combine) -> Terms:
        trees, value = self.trees, self.trees.nodes.value
        if combine == "shares":
            return Terms(trees.first_share, *trees.shares)
        one_each = np.arange(trees.n_nodes + 1, dtype=np.uint32)
        if combine == "vote":
            return Terms(one_each, value.astype(np.int32), np.ones(trees.n_nodes))
        if self.tree_weights is not None:
            return Terms(one_each, value.astype(np.int32), self.tree_weights[trees.tree_of_node])
        columns = np.arange(len(trees), dtype=np.int32) % self.trees_per_round
        return Terms(one_each, np.repeat(columns, np.diff(trees.first_node)), value)

    def walking_seconds(self, n_rows: int, settings: Settings | None = None) -> float:
        """An estimate that holds however deep the trees are, unlike one from settings alone.

        `settings` may ask for another number of trees like these.
        """
        settings = settings or self.settings
        depth = float((self._whole or self).trees.depths.mean())
        by_depth = 2e-9 * n_rows * depth * settings.n_trees * self.trees_per_round
        return max(cost.walking_seconds(self.data, settings, n_rows), by_depth)

    def totals(self, rows: Floats) -> Floats:
        """(n_rows, n_columns): vote counts, summed shares or means, or boosting's raw scores."""
        return sum_terms(self, rows)

    def leaves(self, rows: Floats, trees: range | None = None) -> Integers:
        """(n_trees, n_rows): the leaf that each row reaches, as a position in `trees.nodes`."""
        return reach_leaves(self, rows, range(self.n_trees) if trees is None else trees)

    def finish(self, totals: Floats, axis: int = -1) -> Floats:
        """From totals, with their columns along `axis`, to class fractions or one number."""
        if self.tree_weights is not None:
            return np.asarray(totals / totals.sum(axis, keepdims=True))
        if self.combine != "sum":
            return totals / self.n_trees
        if not self.data.classes:
            return totals
        if self.data.n_classes == 2:
            totals = np.concatenate([np.zeros_like(totals), totals], axis)
        odds: Floats = np.exp(totals - totals.max(axis, keepdims=True))
        fractions: Floats = odds / odds.sum(axis, keepdims=True)
        if self.imported:
            # scikit-learn decides by the scores, which can differ where their fractions do not.
            loses = totals < totals.max(axis, keepdims=True)
            np.nextafter(fractions, 0, out=fractions, where=loses)
        return fractions

    def evaluate(self, rows: Floats) -> Floats:
        """(n_rows, n_classes) fractions, or (n_rows, 1) numbers."""
        return self.finish(self.totals(rows))

    def decide(self, outputs: Floats, axis: int = -1) -> NDArray[Any]:
        """Class positions, where a tie up to rounding goes to the lowest; or the numbers."""
        if not self.data.classes:
            return outputs.squeeze(axis)
        # Rows are summed in scikit-learn's order and so match it to the bit; painted maps do not.
        exact = self.combine == "vote" or (self.imported and outputs.ndim <= 2)
        outputs = outputs if exact else outputs.round(12)
        if self.imported and self.combine == "sum" and self.data.n_classes == 2:
            outputs = np.flip(outputs, axis)  # it gives a score of 0 to the second class
            return 1 - _first_largest(outputs, axis)
        return _first_largest(outputs, axis)

    def draw_counts(self, trees: range | None = None) -> Integers | None:
        """(n_trees, n_rows): how often each tree (from 0) drew each row; None if not recorded."""
        return count_draws(self, range(self.n_trees) if trees is None else trees)


def _first_largest(values: Floats, axis: int) -> Integers:
    """`argmax`, which by itself is ten times slower across the planes of a map."""
    if axis != 0 or len(values) > 255:
        return np.asarray(values.argmax(axis))
    best, winner = values[0], np.zeros(values.shape[1:], np.uint8)
    for position, plane in enumerate(values[1:], 1):
        winner = np.maximum(winner, (plane > best) * np.uint8(position))
        best = np.maximum(best, plane)
    return winner

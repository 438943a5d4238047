"""The random choices of an exercise, and the small forests that it is set on."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar

from forest_core.examples import EXAMPLES
from forest_core.model import Model
from forest_core.training import fit

Item = TypeVar("Item")

ROBOT = EXAMPLES["robot"].load()[0]


class Dice:
    """Uses `random()` alone, the one stream that Python promises to keep between versions."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random.random() * len(items))]

    def seed(self) -> int:
        return self.pick(range(1_000_000))

    def robot_forest(self, **given: Any) -> tuple[Model, dict[str, Any]]:
        """A fresh forest on the twelve robot rows, and its link in the lab."""
        given["seed"] = self.seed()
        return fit(ROBOT, EXAMPLES["robot"].settings(ROBOT, given)), {"dataset": "robot", **given}

"""The random choices of an exercise."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


class Rng:
    """Uses `random()` alone: Python promises to keep only that the same between versions."""

    def __init__(self, seed: str) -> None:
        self._seed, self._random = seed, Random(seed)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._random.random() * len(items))]

    def pick_once(self, items: Sequence[Item]) -> Item:
        """The same item at every attempt, so that one which is hard to meet is no rarer."""
        return Rng(f"{self._seed} variant").pick(items)

    def seed(self) -> int:
        return self.pick(range(1_000_000))

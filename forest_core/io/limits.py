"""How large a model file may be. Sizes are checked as declared, before anything is unpacked."""

import math
from dataclasses import dataclass

from forest_core.errors import ForestError


class TooLargeError(ForestError):
    """A model that may well be valid, but is past one of the reader's limits."""


@dataclass(frozen=True)
class Limits:
    rows: float = math.inf
    features: float = math.inf
    classes: float = math.inf
    rounds: float = math.inf
    megabytes: float = math.inf  # in memory
    seconds: float = math.inf  # of sending the training rows down every tree


class Allowance:
    """The limits, and how much of the memory one file has asked for so far."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self._bytes = limits, 0

    def require(self, amount: float, limit: float, unit: str, advice: str = "") -> None:
        if amount > limit:
            problem = f"The model has more than {limit:,.0f} {unit}, which is the limit here."
            raise TooLargeError(f"{problem} {advice}".strip(), "file")

    def take(self, n_bytes: int) -> None:
        self._bytes += n_bytes
        self.require(
            self._bytes / 2**20, self.limits.megabytes, "MB of trees and rows when unpacked",
            "Show it on your own computer with: forestlab open model.json",
        )  # fmt: skip

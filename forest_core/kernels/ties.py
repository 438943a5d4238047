"""Which class wins. Every prediction, map and score settles a tie by `beats`."""

from typing import NamedTuple

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import inline, kernel

# More than the rounding error in a sum of fractions.
ROUNDING = 1e-12


class TieRule(NamedTuple):
    """Classes within `tolerance` of each other are tied. The first of them wins, or the last."""

    tolerance: float = ROUNDING
    last_wins: bool = False


@inline
def beats(rule: TieRule, label: int, leader: int, lead: float, scale: float) -> bool:
    """Whether a class that is `lead` ahead of `leader` wins. `scale` is the size of the totals."""
    margin, preferred = rule.tolerance * scale, (label > leader) == rule.last_wins
    return bool((lead > margin) | ((lead >= -margin) & preferred))


@inline
def winner(rule: TieRule, values: Floats) -> int:
    """The class that wins, given a fraction or a score for each."""
    leader, highest = 0, values[0]
    for label in range(1, len(values)):
        if beats(rule, label, leader, values[label] - highest, 1.0):
            leader, highest = label, values[label]
    return leader


@kernel
def pick_winners(values: Floats, rule: TieRule, winners: Integers) -> None:
    """From `values` (m, n_classes, n) to `winners` (m, n)."""
    for outer in range(winners.shape[0]):
        for inner in range(winners.shape[1]):
            winners[outer, inner] = winner(rule, values[outer, :, inner])

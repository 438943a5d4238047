"""Crowds that guess one number: the simplest case of averaging errors that are partly shared.

    guess = truth + spread * (sqrt(shared) * the crowd's error + sqrt(1 - shared) * one's own)

Both errors are standard normal. So a single guess is equally good at every `shared`, which is
the correlation between two guesses of one crowd.
"""

from dataclasses import dataclass

import numpy as np

from forest_core.analysis.variance import variance_of_average
from forest_core.arrays import Floats
from forest_core.errors import ForestError

TRUTH, SPREAD = 1000.0, 200.0
N_CROWDS = 2000


@dataclass(frozen=True)
class Crowds:
    """A miss is the root of the mean squared distance from the truth, over all crowds."""

    guesses: Floats  # (N_CROWDS, size)
    averages: Floats  # (N_CROWDS,)
    guess_miss: float
    average_miss: float
    predicted_miss: float  # of the average, by the formula
    floor: float  # the same, for an endless crowd


def ask_crowds(size: int, shared: float, seed: int = 0) -> Crowds:
    """A seed fixes every error, so a larger crowd only adds people to the smaller one."""
    if size < 1:
        raise ForestError(f"size must be at least 1, not {size}.", "size")
    if not 0 <= shared <= 1:
        raise ForestError(f"shared must be from 0 to 1, not {shared}.", "shared")
    errors = np.random.default_rng(seed).standard_normal((1 + size, N_CROWDS))
    guesses = TRUTH + SPREAD * (np.sqrt(shared) * errors[0] + np.sqrt(1 - shared) * errors[1:]).T
    averages = guesses.mean(axis=1)
    predicted, floor = np.sqrt(variance_of_average(shared, SPREAD**2, [size, np.inf])).tolist()
    return Crowds(guesses, averages, _miss(guesses), _miss(averages), predicted, floor)


def _miss(estimates: Floats) -> float:
    return float(np.sqrt(np.square(estimates - TRUTH).mean()))

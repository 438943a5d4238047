"""Recipes for synthetic rows.

Every value that depends on a sine is rounded, because its last bit can differ between machines and
a link must give the same trees on all of them.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from forest_core.arrays import Flags, Floats, Integers
from forest_core.examples.clouds import cloud_chances
from forest_core.examples.example import Drawn, Recipe

DECIMALS = 4
TWO_CLASSES = ("A", "B")
FRAMES_PER_SCENE = 10

_BLOB_CENTRES = np.array([[-2, -1, 1, 0, 1, 0], [2, -1, 0, 1, -1, 0], [0, 2, -1, -1, 0, 1]], float)
_RARE_CENTRES, _RARE_SHARE = np.array([[0, 0], [1.6, 1.2]]), 0.08
_SCENE_SPAN, _FRAME_DEVIATION = (0.5, 9.5), 0.12
# These stand in for a uniform draw from 0 to 1, when a truth adds up every point along a curve.
_EVEN_STEPS = (np.arange(200) + 0.5) / 200


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"x{index + 1}" for index in range(count))


def _flipped(
    rule: Callable[[Floats], Flags], features: tuple[str, ...], n_rows: int, noise: float
) -> Recipe:
    """Standard normal features, and a rule whose answer is flipped with chance `noise`."""

    def draw(rng: Generator, n_rows: int, noise: float) -> Drawn:
        X = rng.standard_normal((n_rows, len(features)))
        return Drawn(X, rule(X) ^ (rng.random(n_rows) < noise))

    def truth(X: Floats, noise: float) -> Floats:
        return np.where(rule(X), 1 - noise, noise)

    return Recipe(draw, features, TWO_CLASSES, n_rows, noise, truth=truth)


def _noisy(mean: Callable[[Floats], Floats], n_features: int, n_rows: int, noise: float) -> Recipe:
    """Features uniform from -3 to 3, and normal noise of deviation `noise` around a mean."""

    def draw(rng: Generator, n_rows: int, noise: float) -> Drawn:
        X = rng.uniform(-3, 3, (n_rows, n_features)).round(DECIMALS)
        return Drawn(X, (mean(X) + noise * rng.standard_normal(n_rows)).round(DECIMALS))

    return Recipe(draw, _numbered(n_features), None, n_rows, noise, truth=lambda X, _: mean(X))


def _scattered(rng: Generator, X: Floats, deviation: float) -> Floats:
    return (X + deviation * rng.standard_normal(X.shape)).round(DECIMALS)


def _moon(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])


def _moons(rng: Generator, n_rows: int, noise: float) -> Drawn:
    y, angle = rng.integers(2, size=n_rows), rng.uniform(0, np.pi, n_rows)
    return Drawn(_scattered(rng, _moon(angle) * (1 - 2 * y[:, None]), noise), y)


def _moons_truth(X: Floats, noise: float) -> Floats:
    moon = _moon(np.pi * _EVEN_STEPS)
    return cloud_chances(X, np.stack([moon, -moon]), noise)[:, 1]


def _spiral_arm(radius: Floats, arm: Integers | int) -> Floats:
    angle = 2.8 * radius + np.pi * arm
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _spiral(rng: Generator, n_rows: int, noise: float) -> Drawn:
    y, radius = rng.integers(2, size=n_rows), 3 * np.sqrt(rng.random(n_rows))
    return Drawn(_scattered(rng, _spiral_arm(radius, y), noise), y)


def _spiral_truth(X: Floats, noise: float) -> Floats:
    arms = [_spiral_arm(3 * np.sqrt(_EVEN_STEPS), arm) for arm in (0, 1)]
    return cloud_chances(X, np.stack(arms), noise)[:, 1]


def _blobs(rng: Generator, n_rows: int, noise: float) -> Drawn:
    y = rng.integers(3, size=n_rows)
    return Drawn(_scattered(rng, _BLOB_CENTRES[y], 3 * noise), y)


def _blobs_truth(X: Floats, noise: float) -> Floats:
    return cloud_chances(X, _BLOB_CENTRES[:, None], 3 * noise)


def _rare_class(rng: Generator, n_rows: int, noise: float) -> Drawn:
    y = rng.random(n_rows) < _RARE_SHARE
    return Drawn(_scattered(rng, _RARE_CENTRES[y.astype(int)], 0.5 + noise), y)


def _rare_class_truth(X: Floats, noise: float) -> Floats:
    shares = np.array([1 - _RARE_SHARE, _RARE_SHARE])
    return cloud_chances(X, _RARE_CENTRES[:, None], 0.5 + noise, shares)[:, 1]


def _linear(X: Floats) -> Floats:
    return 3 * X[:, 0] + 2 * X[:, 1] - X[:, 2] + 0.5 * X[:, 3]


def _outliers(rng: Generator, n_rows: int, noise: float) -> Drawn:
    X = rng.uniform(-3, 3, (n_rows, 4)).round(DECIMALS)
    spoiled = rng.permutation(n_rows) < round(noise * n_rows)
    return Drawn(X, (_linear(X) + 20 * spoiled * rng.standard_normal(n_rows)).round(DECIMALS))


def _robot_runs(rng: Generator, n_rows: int, noise: float) -> Drawn:
    """Frames of a scene lie close together and share its label, even a flipped one."""
    scene = np.arange(n_rows) // FRAMES_PER_SCENE
    centres = rng.uniform(*_SCENE_SPAN, (scene[-1] + 1, 2))
    labels = (centres.sum(axis=1) > 10) ^ (rng.random(len(centres)) < noise)
    return Drawn(_scattered(rng, centres[scene], _FRAME_DEVIATION), labels[scene], scene)


def _robot_runs_truth(X: Floats, noise: float) -> Floats:
    """A frame's two readings each tell, independently, where its scene's centre may be."""
    centres = np.interp(_EVEN_STEPS, (0, 1), _SCENE_SPAN)[:, None, None]
    first, second = (cloud_chances(X[:, [axis]], centres, _FRAME_DEVIATION) for axis in (0, 1))
    # Centres i and n - 1 - i add up to exactly 10, so that pair counts half.
    beyond = second[:, ::-1].cumsum(axis=1) - second[:, ::-1] / 2
    return np.asarray(noise + (1 - 2 * noise) * (first * beyond).sum(axis=1).clip(0, 1))


ROBOT_FEATURES = ("return strength", "height (cm)")
ROBOT_CLASSES = ("Absent", "Obstacle")
_SIGNAL_AND_NOISE = ("signal 1", "signal 2", "signal 3", *(f"noise {n}" for n in range(1, 6)))

XOR = _flipped(lambda X: X[:, 0] * X[:, 1] > 0, _numbered(2), n_rows=300, noise=0.15)
DIAGONAL = _flipped(lambda X: X[:, 1] > X[:, 0], _numbered(2), n_rows=300, noise=0.05)
SIGNAL_NOISE = _flipped(
    lambda X: 1.5 * X[:, 0] + X[:, 1] + 0.75 * X[:, 2] > 0,
    _SIGNAL_AND_NOISE,
    n_rows=400,
    noise=0.05,
)
MOONS = Recipe(_moons, _numbered(2), TWO_CLASSES, n_rows=300, noise=0.25, truth=_moons_truth)
SPIRAL = Recipe(_spiral, _numbered(2), TWO_CLASSES, n_rows=500, noise=0.18, truth=_spiral_truth)
BLOBS = Recipe(_blobs, _numbered(6), ("A", "B", "C"), n_rows=300, noise=0.45, truth=_blobs_truth)
RARE_CLASS = Recipe(
    _rare_class, _numbered(2), ("Common", "Rare"), n_rows=600, noise=0.4, truth=_rare_class_truth
)
ROBOT_RUNS = Recipe(
    _robot_runs, ROBOT_FEATURES, ROBOT_CLASSES, n_rows=600, noise=0.2, truth=_robot_runs_truth
)
SINE = _noisy(lambda X: np.sin(1.5 * X[:, 0]), n_features=1, n_rows=120, noise=0.3)
HILLS = _noisy(lambda X: 2 * np.sin(X[:, 0]) * np.cos(X[:, 1]), n_features=2, n_rows=400, noise=0.3)
LINEAR = _noisy(_linear, n_features=4, n_rows=300, noise=1.0)
OUTLIERS = Recipe(
    _outliers, _numbered(4), None, n_rows=200, noise=0.2, truth=lambda X, _: _linear(X)
)

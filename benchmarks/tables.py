"""Seeded tables to time on: some signal, an interaction, and noise."""

import numpy as np

from forest_core.arrays import Floats


def numbers(n_rows: int, n_features: int, seed: int = 0) -> tuple[Floats, Floats]:
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n_rows, n_features))
    weights = 1 / (1 + np.arange(n_features))
    return X, X @ weights + X[:, 0] * X[:, -1] + 0.5 * generator.standard_normal(n_rows)


def classes(n_rows: int, n_features: int, n_classes: int = 2) -> tuple[Floats, Floats]:
    """The numeric target, cut into classes of equal size."""
    X, y = numbers(n_rows, n_features)
    return X, (y.argsort().argsort() * n_classes // n_rows).astype(np.float64)

"""Small seeded models of every kind, on numbers, categories and missing values."""

import numpy as np
from sklearn import ensemble

from forest_core import from_sklearn, train

KINDS = {
    "hard vote": (2, {}),
    "soft vote": (3, {"voting": "soft"}),
    "mean": (0, {}),
    "no bootstrap": (0, {"bootstrap": False}),
    "tree": (3, {"method": "tree"}),
    "adaboost": (3, {"method": "adaboost"}),
    "boosted number": (0, {"method": "gradient_boosting", "learning_rate": 0.5}),
    "boosted pair": (2, {"method": "gradient_boosting", "learning_rate": 0.5}),
    "boosted classes": (3, {"method": "gradient_boosting", "subsample": 0.7}),
    "imported classes": (3, ensemble.RandomForestClassifier),
    "imported number": (0, ensemble.ExtraTreesRegressor),
}


def small_model(kind, seed=0, n_rows=60, n_trees=5, max_depth=3):
    n_classes, how = KINDS[kind]
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(size=(n_rows, 2)), rng.integers(4, size=n_rows)]
    y = X[:, 0] + X[:, 1] + X[:, 2] % 2 + rng.normal(size=n_rows) / 3
    y = y.argsort().argsort() * n_classes // n_rows if n_classes else y
    if not isinstance(how, dict):
        return from_sklearn(how(n_trees, max_depth=max_depth, random_state=seed).fit(X, y), X, y)
    rows = [[a, None if rng.random() < 0.15 else b, "pqrs"[int(c)]] for a, b, c in X.tolist()]
    trees = {} if kind == "tree" else {"n_trees": n_trees}
    return train(rows, y, seed=seed, max_depth=max_depth, **trees, **how)

"""Shapley values and individual curves, for 100 full trees on 3,000 rows of 12 features.

shap and shapiq explain the very forest that is imported here, on one thread, which is all that they
use. XGBoost explains a forest of its own with as many nodes, in float32. shapiq and XGBoost's
quadrature form (3.4) need Python 3.12.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import shap
import xgboost
from sklearn import inspection
from sklearn.ensemble import RandomForestRegressor

from benchmarks import tables
from benchmarks.harness import THREADS, Result, best_ms
from forest_core import from_sklearn
from forest_core.analysis.dependence import individual_curves, make_line
from forest_core.arrays import Floats

Explainer = Callable[[Floats], object]


def peers(forest: RandomForestRegressor, X: Floats, y: Floats) -> dict[str, Explainer]:
    settings = {"num_parallel_tree": 100, "subsample": 0.632, "max_depth": 60, "reg_lambda": 0}
    settings_here = {"tree_method": "exact", "eta": 1, "nthread": THREADS}
    booster = xgboost.train(settings | settings_here, xgboost.DMatrix(X, y), 1)
    found: dict[str, Explainer] = {
        f"shap {shap.__version__}": partial(
            shap.TreeExplainer(forest).shap_values, check_additivity=False
        ),
        f"XGBoost {xgboost.__version__}": lambda rows: booster.predict(
            xgboost.DMatrix(rows), pred_contribs=True
        ),
    }
    if sys.version_info >= (3, 12):
        import shapiq

        explainer = shapiq.TreeExplainer(forest, max_order=1, index="SV")
        found[f"shapiq {shapiq.__version__}"] = explainer.explain_X
    return found


def run() -> Iterator[Result]:
    X, y = tables.numbers(3000, 12)
    forest = RandomForestRegressor(random_state=0, n_jobs=THREADS).fit(X, y)
    model, others = from_sklearn(forest, X, y), peers(forest, X, y)

    def time_peers(rows: Floats) -> dict[str, float]:
        times = best_ms(*(partial(one, rows) for one in others.values()), seconds=0.6)
        return dict(zip(others, times, strict=True))

    # The slower libraries would take minutes over 1,000 rows, so 20 rows choose the fastest.
    for n_rows, n_tried in ((1, 1), (1000, 20)):
        times, rows = time_peers(X[:n_tried]), X[:n_rows]
        peer = min(times, key=times.__getitem__)
        ours, theirs = best_ms(partial(model.explain, rows), partial(others[peer], rows))
        note = ", ".join(f"{name}: {ms / n_tried:.1f}" for name, ms in times.items())
        work = f"Shapley values, {n_rows:,} x {model.trees.n_nodes:,} nodes"
        yield Result(work, ours, peer, theirs, 2, note=f"ms a row: {note}")

    for feature, name in ((0, "strongest"), (10, "weakest")):
        brute = partial(
            inspection.partial_dependence, forest, X[:500], [feature], kind="individual"
        )
        line = make_line(model.data, 100, feature)._replace(x=np.array(brute().grid_values[0]))
        ours, theirs = best_ms(partial(individual_curves, model, line, X[:500]), brute)
        work = f"Individual curves, 500 rows x 100 values, {name} feature"
        yield Result(work, ours, "scikit-learn", theirs, 50)

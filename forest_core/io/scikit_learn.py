"""Fitted scikit-learn trees, forests and gradient boosting as models of this engine."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.context import Context, Origin
from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.io import scikit_checks as checks
from forest_core.io.scikit_data import convert_rows
from forest_core.io.scikit_trees import convert_tree
from forest_core.io.visits import visit_leaves
from forest_core.kernels.layout import LEAF, MAX_DEPTH, PURE, TOO_SMALL
from forest_core.model import Model
from forest_core.settings import MODEL_SETTINGS, Method, Settings
from forest_core.trees.arrays import Trees
from forest_core.trees.concatenate import join
from forest_core.trees.sampling import is_sampled

FAMILIES: dict[str, Method] = {
    "DecisionTree": "tree",
    "ExtraTree": "tree",
    "RandomForest": "forest",
    "ExtraTrees": "forest",
    "GradientBoosting": "gradient_boosting",
}


def from_sklearn(
    model: Any, X: Any, y: Any, *, X_test: Any = None, y_test: Any = None, title: str | None = None
) -> Model:
    """Convert a fitted decision tree, random forest, extra-trees or gradient boosting model.

    `X` and `y` are what was passed to `fit`, in the same order. Give held-out rows as `X_test` and
    `y_test` to see test scores. The result predicts exactly as `model` does.
    """
    method = _method(model)
    if (X_test is None) != (y_test is None):
        raise ForestError("X_test and y_test must be given together.", "X_test")
    data = convert_rows(model, X, y)
    test = None if X_test is None else convert_rows(model, X_test, y_test, "_test", data)
    members = [model] if method == "tree" else list(np.ravel(np.array(model.estimators_, object)))
    votes = bool(data.classes) and method != "gradient_boosting"
    trees = join([convert_tree(member.tree_, votes) for member in members])
    if (trees.nodes.weight <= 0).any() or (trees.shares.fraction < 0).any():
        raise ForestError("Negative sample_weight or class_weight is not supported.", "model")
    samples = _samples(model, data) if method == "forest" else None
    converted = Model(
        data, _settings(model, method, members, trees, data), trees, np.zeros(data.n_classes or 1),
        origin=_origin(model, members[0], trees, samples), samples=samples,
    )  # fmt: skip
    if method == "gradient_boosting":
        converted = _with_steps(converted, model)
    _complete_nodes(converted, model)
    if method == "gradient_boosting":
        checks.check_final_loss(converted, model)
    return replace(converted, context=_context(converted, model, test, title))


def _method(estimator: Any) -> Method:
    """Exact types only: a subclass may sample or predict in a way of its own."""
    kind, name = type(estimator), type(estimator).__name__
    family = name.removesuffix("Classifier").removesuffix("Regressor")
    if family not in FAMILIES or not kind.__module__.startswith("sklearn."):
        hints = {
            "steps": " Pass its last step, pipeline[-1], with pipeline[:-1].transform(X).",
            "best_estimator_": " Pass its best_estimator_.",
        }
        raise ForestError(
            f"{kind.__module__.partition('.')[0]}'s {name} is not supported. Supported are "
            f"scikit-learn's {', '.join(FAMILIES)}, each as Classifier or Regressor."
            + "".join(hint for sign, hint in hints.items() if hasattr(estimator, sign)),
            "model",
        )
    if not hasattr(estimator, "tree_" if FAMILIES[family] == "tree" else "estimators_"):
        raise ForestError(f"This {name} is not fitted yet. Call fit first.", "model")
    if getattr(estimator, "n_outputs_", 1) != 1:
        raise ForestError("Multi-output models are not supported: fit one column of y.", "model")
    if getattr(estimator, "init", None) not in (None, "zero"):
        raise ForestError("An estimator as init is not supported: use None or 'zero'.", "model")
    return FAMILIES[family]


def _samples(forest: Any, data: Dataset) -> Integers | None:
    if forest._n_samples != data.n_rows:
        checks.not_fitted_on("X", f"it has {data.n_rows:,} rows, not {forest._n_samples:,}")
    return np.array(forest.estimators_samples_, np.int32) if forest.bootstrap else None


def _settings(
    estimator: Any, method: Method, members: list[Any], trees: Trees, data: Dataset
) -> Settings:
    """The trees' own limits, which a warm start may have let differ: the loosest of each."""
    depth = max(member.max_depth or math.inf for member in members)
    sizes = [member.min_samples_leaf for member in members]
    leaf_size = min(size if size >= 1 else math.ceil(size * data.n_rows) for size in sizes)
    return Settings(
        method=method,
        n_trees=1 if method == "tree" else len(estimator.estimators_),
        max_features=min(int(members[0].max_features_), data.n_features),
        learning_rate=float(getattr(estimator, "learning_rate", 1)),
        max_depth=int(depth) if depth <= (MODEL_SETTINGS["max_depth"].maximum or 0) else None,
        min_samples_leaf=int(min(leaf_size, trees.nodes.rows.min())),
        bootstrap=bool(getattr(estimator, "bootstrap", False)),
        voting="soft" if data.classes and method != "gradient_boosting" else "hard",
        subsample=float(getattr(estimator, "subsample", 1)),
    )


def _origin(estimator: Any, member: Any, trees: Trees, samples: Integers | None) -> Origin:
    import sklearn

    weight = trees.nodes.weight
    if samples is None:
        weighted = (weight != trees.nodes.rows).any()
    else:
        # Weights decide the draws, and the trees see only those. In older versions they saw both.
        weighted = (weight % 1).any() or (weight[trees.roots] != samples.shape[1]).any()
        weighted |= getattr(estimator, "class_weight", None) == "balanced_subsample"
    return Origin(
        f"scikit-learn {sklearn.__version__}", type(estimator).__name__,
        member.criterion if isinstance(member.criterion, str) else type(member.criterion).__name__,
        getattr(estimator, "loss", None), bool(weighted),
    )  # fmt: skip


def _with_steps(model: Model, boosting: Any) -> Model:
    """Make each node's value the amount that it adds."""
    scale, nodes = checks.score_scale(boosting), model.trees.nodes
    nodes.value[:] = nodes.value * boosting.learning_rate * scale
    # Only leaves get a step in scikit-learn. A node above them shows the mean of theirs.
    above = model.trees.splits.feature != LEAF
    nodes.value[above] = (_sum_leaves(model.trees, nodes.value * nodes.weight) / nodes.weight)[
        above
    ]
    start = boosting._raw_predict_init(np.zeros((1, model.data.n_features), np.float32))[0]
    return replace(model, start=start * scale)


def _sum_leaves(trees: Trees, amounts: Floats | Integers) -> Floats:
    """For each node, the sum of the amounts of the leaves under it."""
    before = np.concatenate([[0.0], np.where(trees.splits.feature == LEAF, amounts, 0).cumsum()])
    sums: Floats = before[trees.outline()[1]] - before[:-1]
    return sums


def _complete_nodes(model: Model, estimator: Any) -> None:
    """Check the rows against the leaves, and fill in what follows from them: draws and stops."""
    trees, nodes, settings = model.trees, model.trees.nodes, model.settings
    fits_targets = settings.method != "gradient_boosting"
    is_pure = nodes.rows == 1
    if not (settings.bootstrap or settings.subsample < 1):
        _check_row_count(model, estimator)
    for visits in visit_leaves(model):
        checks.check_rows(model, visits)
        if fits_targets:
            # Monotonic constraints clip the leaves' values.
            if estimator.monotonic_cst is None:
                checks.check_targets(model, visits)
            is_pure[visits.nodes] |= np.equal(*checks.target_bounds(model, visits))
        if visits.sample_known:
            nodes.draws[visits.nodes] = visits.total(visits.draws)
    nodes.draws[:] = _sum_leaves(trees, nodes.draws)
    is_leaf = trees.splits.feature == LEAF
    nodes.stopped[is_leaf & (nodes.rows < 2 * settings.min_samples_leaf)] = TOO_SMALL
    nodes.stopped[is_leaf & (trees.outline()[0] == settings.max_depth)] = MAX_DEPTH
    nodes.stopped[is_leaf & is_pure] = PURE


def _check_row_count(model: Model, estimator: Any) -> None:
    """Extra rows are believable only where fitting can have set rows aside."""
    assert model.origin is not None
    fitted, given = int(model.trees.nodes.rows[0]), model.data.n_rows
    set_aside = model.origin.weighted or any(
        getattr(estimator, name, None)
        for name in ("n_iter_no_change", "class_weight", "_n_samples")
    )
    if given < fitted or (given > fitted and not set_aside):
        checks.not_fitted_on(
            "X",
            f"it has {given:,} rows, not {fitted:,} (leave out any whose sample_weight was 0)",
        )


def _context(model: Model, estimator: Any, test: Dataset | None, title: str | None) -> Context:
    origin, axes = model.origin, (0, 1)
    assert origin is not None
    if model.data.n_features > 2:
        with np.errstate(invalid="ignore"):
            first, second = np.argsort(-estimator.feature_importances_, kind="stable")[:2].tolist()
        axes = (first, second)
    notes = ["scikit-learn does not record a node’s candidate features, so they are unknown."]
    if model.samples is None and is_sampled(model):
        notes.append("It does not record which rows each tree was fitted to, so they are unknown.")
    if origin.criterion not in ("gini", "squared_error", "friedman_mse"):
        notes.append(f"Impurity is measured by the model’s criterion, {origin.criterion}.")
    if origin.loss not in (None, "squared_error", "log_loss"):
        notes.append(f"The trees were fitted to the {origin.loss} loss.")
    if origin.weighted:
        notes.append("Rows had weights. Class counts and impurities include them; scores do not.")
    description = f"A {origin.estimator} from {origin.library}, with the rows it was fitted on."
    description = description.replace("A Extra", "An Extra")
    return Context(title or origin.estimator, description, notes=tuple(notes), test=test, axes=axes)

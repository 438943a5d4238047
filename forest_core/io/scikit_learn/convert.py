"""From a fitted estimator to a model: its settings, trees, samples and notes."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.context import Context, Origin
from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.io.imported import USUAL_CRITERIA, USUAL_LOSSES, as_imported
from forest_core.io.leaf_visits import visit_leaves
from forest_core.io.scikit_learn import checks
from forest_core.io.scikit_learn.rows import convert_rows
from forest_core.io.scikit_learn.trees import convert_tree
from forest_core.methods import METHODS, MODEL_SETTINGS, Method
from forest_core.model import Model
from forest_core.settings import Settings
from forest_core.trees import LEAF, MAX_DEPTH, PURE, TOO_SMALL, Trees
from forest_core.trees.concatenate import concatenate
from forest_core.trees.sampling import knows_samples

FAMILIES = {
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
    members = list(np.ravel(np.array(getattr(model, "estimators_", [model]), object)))
    votes = bool(data.classes) and not method.has_rounds
    trees = concatenate([convert_tree(member.tree_, votes) for member in members])
    if (trees.nodes.weight <= 0).any() or (trees.shares.fraction < 0).any():
        raise ForestError("Negative sample_weight or class_weight is not supported.", "model")
    samples = _samples(model, data) if method.averages_trees else None
    origin = _origin(model, members[0], trees, samples)
    settings = _settings(model, method, members, trees, data)
    start = _boosting_steps(trees, model) if method.has_rounds else np.zeros(data.n_classes or 1)
    converted = Model(
        data=data,
        settings=settings,
        trees=trees,
        start=start,
        combine=method.combine(data, settings),
        capabilities=method.capabilities(settings),
        samples=samples,
    )
    converted = as_imported(converted, origin)
    checks.check_row_count(converted, model, origin.weighted)
    n_miscounted = _check_and_complete_nodes(converted, model, origin)
    if method.has_rounds and not origin.weighted:
        checks.check_final_loss(converted, model)
    article = "An" if origin.estimator.startswith("E") else "A"
    context = Context(
        title=title or origin.estimator,
        description=f"{article} {origin.estimator} from {origin.library}, with the rows it was "
        "fitted on.",
        notes=_notes(converted, origin, n_miscounted),
        test=test,
        axes=_most_important_pair(model),
    )
    return replace(converted, context=context)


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
    if not (hasattr(estimator, "tree_") or hasattr(estimator, "estimators_")):
        raise ForestError(f"This {name} is not fitted yet. Call fit first.", "model")
    if getattr(estimator, "n_outputs_", 1) != 1:
        raise ForestError("Multi-output models are not supported: fit one column of y.", "model")
    if getattr(estimator, "init", None) not in (None, "zero"):
        raise ForestError("An estimator as init is not supported: use None or 'zero'.", "model")
    return METHODS[FAMILIES[family]]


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
        method=method.name,
        n_trees=len(getattr(estimator, "estimators_", members)),
        max_features=min(int(members[0].max_features_), data.n_features),
        learning_rate=float(getattr(estimator, "learning_rate", 1)),
        max_depth=int(depth) if depth <= (MODEL_SETTINGS["max_depth"].maximum or 0) else None,
        min_samples_leaf=int(min(leaf_size, trees.nodes.rows.min())),
        bootstrap=bool(getattr(estimator, "bootstrap", False)),
        voting="soft" if data.classes and not method.has_rounds else "hard",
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
    criterion = member.criterion
    return Origin(
        library=f"scikit-learn {sklearn.__version__}",
        estimator=type(estimator).__name__,
        criterion=criterion if isinstance(criterion, str) else type(criterion).__name__,
        loss=getattr(estimator, "loss", None),
        weighted=bool(weighted),
    )


def _boosting_steps(trees: Trees, boosting: Any) -> Floats:
    """Make each node's value the amount that it adds, and return the scores that they add to."""
    scale, nodes = checks.score_scale(boosting), trees.nodes
    steps = nodes.value * boosting.learning_rate * scale
    # Only leaves get a step in scikit-learn. A node above them shows the mean of theirs.
    means = _sum_leaves(trees, steps * nodes.weight) / nodes.weight
    nodes.value[:] = np.where(trees.splits.feature == LEAF, steps, means)
    start: Floats = boosting._raw_predict_init(np.zeros((1, boosting.n_features_in_), np.float32))
    return start.ravel() * scale


def _sum_leaves(trees: Trees, amounts: Floats | Integers) -> Floats:
    """For each node, the sum of the amounts of the leaves under it."""
    before = np.concatenate([[0.0], np.where(trees.splits.feature == LEAF, amounts, 0).cumsum()])
    sums: Floats = before[trees.outline()[1]] - before[:-1]
    return sums


def _check_and_complete_nodes(model: Model, estimator: Any, origin: Origin) -> int:
    """Check the rows against the leaves, and fill in the draws and the reasons for stopping.

    Returns the number of trees whose counts differ from where their rows go.
    """
    trees, nodes, settings = model.trees, model.trees.nodes, model.settings
    exact, is_pure, n_miscounted = knows_samples(model) and not origin.weighted, nodes.rows == 1, 0
    # Boosting's leaves hold steps, and monotonic constraints clip a leaf's value.
    holds_targets = not model.capabilities.has_rounds and estimator.monotonic_cst is None
    holds_means = exact and origin.criterion != "absolute_error"
    for visits in visit_leaves(model):
        checks.check_rows(model, visits, exact)
        here, draws = visits.nodes, visits.total(visits.draws)
        if checks.may_be_miscounted(model):
            if holds_targets and holds_means:
                checks.check_target_totals(model, visits)
            n_miscounted += len(visits.trees_with(visits.total() < nodes.rows[here]))
            is_pure[here] |= nodes.impurity[here] == 0
            draws = nodes.weight[here] if exact else np.maximum(draws, nodes.rows[here])
        elif not model.capabilities.has_rounds:
            if holds_targets:
                checks.check_targets(model, visits, holds_means)
            is_pure[here] |= np.equal(*checks.target_bounds(model, visits))
        if knows_samples(model):
            nodes.draws[here] = draws
    nodes.draws[:] = _sum_leaves(trees, nodes.draws)
    is_leaf = trees.splits.feature == LEAF
    nodes.stopped[is_leaf & (nodes.rows < 2 * settings.min_samples_leaf)] = TOO_SMALL
    nodes.stopped[is_leaf & (trees.outline()[0] == settings.max_depth)] = MAX_DEPTH
    nodes.stopped[is_leaf & is_pure] = PURE
    return n_miscounted


def _most_important_pair(estimator: Any) -> tuple[int, int]:
    if estimator.n_features_in_ <= 2:
        return 0, 1
    with np.errstate(invalid="ignore"):
        first, second = np.argsort(-estimator.feature_importances_, kind="stable")[:2].tolist()
    return first, second


def _notes(model: Model, origin: Origin, n_miscounted: int) -> tuple[str, ...]:
    notes = ["scikit-learn does not record a node’s candidate features, so they are unknown."]
    if not knows_samples(model):
        notes.append("It does not record which rows each tree was fitted to, so they are unknown.")
    if origin.criterion not in USUAL_CRITERIA:
        notes.append(f"Impurity is measured by the model’s criterion, {origin.criterion}.")
    if origin.loss not in USUAL_LOSSES:
        notes.append(f"The trees were fitted to the {origin.loss} loss.")
    if origin.weighted:
        notes.append("Rows had weights. Class counts and impurities include them; scores do not.")
    if n_miscounted:
        notes.append(
            f"In {n_miscounted:,} of {model.n_trees:,} trees, the counts differ from where the "
            "rows go. This version of scikit-learn can do that on data with missing values. The "
            "counts are shown as recorded, and the predictions are scikit-learn’s own."
        )
    return tuple(notes)

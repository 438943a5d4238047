import numpy as np
import pytest

from forest_core import ForestError, train
from forest_core.analysis.validation import leak, make_folds, sweep, sweep_settings
from forest_core.examples import EXAMPLES
from forest_core.training import fit


def prepared(name, **given):
    data, test = EXAMPLES[name].load()
    return data, test, EXAMPLES[name].settings(data, given)


def test_folds_share_out_each_class_evenly():
    data, _, _ = prepared("rare-class")
    rare = np.bincount(make_folds(data, 5, 1)[data.y == 1])
    assert len(rare) == 5
    assert np.ptp(rare) <= 1


def test_folds_by_group_never_divide_a_scene():
    data, _, _ = prepared("robot-runs")
    folds = make_folds(data, 5, 1, by_group=True)
    assert len(set(zip(data.groups, folds, strict=True))) == len(set(data.groups))


def test_more_folds_than_rows_are_refused():
    with pytest.raises(ForestError, match="number of rows, which is 4"):
        make_folds(prepared("four-rows")[0], 5, 1)


def test_a_sweep_is_plain_training_and_predicting_fold_by_fold():
    data, _, settings = prepared("moons", n_trees=5, max_depth=5)
    depths = [tried.max_depth for tried in sweep_settings(data, settings, "max_depth")]
    assert depths == [1, 2, 3, 4, 5, 6, 8, 12, None]
    found, folds = sweep(data, settings, "max_depth", 3), make_folds(data, 3, settings.seed)
    for at, depth in enumerate(depths):
        right = []
        for kept in (folds != fold for fold in range(3)):
            model = train(data.X[kept], data.y[kept], n_trees=5, max_depth=depth, seed=17)
            right.append(model.predict(data.X[~kept]) == data.y[~kept])
        assert found.fold_scores[at] == pytest.approx([each.mean() for each in right])
        assert found.scores[at] == pytest.approx(np.concatenate(right).mean())


def test_frames_of_one_scene_flatter_random_folds_and_out_of_bag():
    data, test, settings = prepared("robot-runs")
    found = leak(fit(data, settings), test)
    assert min(found.random_folds, found.oob) > max(found.group_folds, found.test) + 0.1

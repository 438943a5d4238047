import itertools
import math

import numpy as np
import pytest

from forest_core import ForestError, train
from forest_core.analysis import counterfactuals as search
from forest_core.analysis.counterfactuals import counterfactuals
from forest_core.examples import EXAMPLES
from forest_core.training import fit
from tests.forest_core.analysis.why_models import KINDS, small_model


def naive_options(model, row, feature):
    """Both sides of every threshold in the model, each with its distance."""
    categories, column = model.data.features[feature].categories, model.data.X[:, feature]
    if categories:
        return [(value, 1) for value in range(len(categories)) if value != row[feature]]
    splits = model.trees.splits
    borders = {t for t in splits.threshold[splits.feature == feature] if math.isfinite(t)}
    values = [*borders, *(math.nextafter(border, math.inf) for border in borders)]
    is_missing, span = math.isnan(row[feature]), np.nanmax(column) - np.nanmin(column)
    centre = model.data.typical_row[feature] if is_missing else row[feature]
    return [(v, is_missing + abs(v - centre) / span) for v in values + [centre] * is_missing]


def meets(model, row, rows, goal, by):
    before, after = (model.decide(model.evaluate(np.array(some))) for some in ([row], rows))
    if model.data.classes:
        return after != before if goal is None else after == goal
    return {None: abs(after - before), "up": after - before, "down": before - after}[goal] >= by


def naive_distance(model, row, features, goal, by):
    """The least distance at which changing just these features meets the goal."""
    choices = list(itertools.product(*(naive_options(model, row, at) for at in features)))
    if not choices:
        return math.inf
    rows = np.tile(row, (len(choices), 1))
    rows[:, features] = np.array(choices)[:, :, 0]
    distances = np.array(choices, float)[:, :, 1].sum(axis=1)
    return distances[meets(model, row, rows, goal, by)].min(initial=math.inf)


def cases(model, n_rows=24):
    goals = [None, *(range(model.data.n_classes) or ["up", "down"])]
    for row, goal in zip(model.data.X[:n_rows], itertools.cycle(goals)):
        if goal != model.decide(model.evaluate(row[None]))[0]:
            yield row, goal, None if model.data.classes else 1.5


@pytest.mark.parametrize("kind", KINDS)
def test_each_features_nearest_value_is_that_of_a_naive_search(kind):
    model, n_found = small_model(kind, n_rows=150, n_trees=12, max_depth=7), 0
    for row, goal, by in cases(model):
        changes = counterfactuals(model, row, goal=goal, by=by).changes
        found = {one.moves[0].feature: one.distance for one in changes if len(one.moves) == 1}
        naive = {at: naive_distance(model, row, [at], goal, by) for at in range(3)}
        assert found == pytest.approx({at: d for at, d in naive.items() if d < math.inf})
        assert all(meets(model, row, [one.row], goal, by) for one in changes)
        n_found += len(found)
    assert n_found > 5


@pytest.mark.parametrize("tries_all", [True, False])
def test_nothing_is_claimed_of_a_change_that_a_naive_search_refutes(tries_all, monkeypatch):
    if not tries_all:
        monkeypatch.setattr(search, "MOST_COMBINATION_CELLS", 0)
    proofs, n_possible, n_found = set(), 0, 0
    for seed, kind in enumerate(KINDS):
        model = small_model(kind, seed, n_trees=3)
        for turn, (row, goal, by) in enumerate(cases(model, 60)):
            frozen = [[], [], [2], [0]][turn // 2 % 4]
            changes, proof = counterfactuals(model, row, goal=goal, by=by, frozen=frozen)
            if changes and len(changes[0].moves) == 1:
                continue
            free = [at for at in range(3) if at not in frozen]
            subsets = (list(one) for n in (1, 2, 3) for one in itertools.combinations(free, n))
            sizes = [(len(one), naive_distance(model, row, one, goal, by)) for one in subsets]
            smallest = min((size for size in sizes if size[1] < math.inf), default=None)
            proofs.add(proof)
            n_possible, n_found = n_possible + bool(smallest), n_found + len(changes)
            assert proof != "impossible" or smallest is None
            for change in changes:
                assert meets(model, row, [change.row], goal, by)
                assert np.array_equal(change.row[frozen], row[frozen], equal_nan=True)
                assert not proof or len(change.moves) == smallest[0]
                assert proof != "smallest" or change.distance == pytest.approx(smallest[1])
    assert proofs == ({"smallest", "impossible"} if tries_all else {"fewest_features", None})
    assert n_found >= (1 if tries_all else 0.9) * n_possible > 20


def test_a_corner_needs_both_features_and_freezing_one_makes_it_impossible():
    X = list(itertools.product(range(10), repeat=2))
    model = train(X, [a > 6 and b > 3 for a, b in X], method="tree")
    (change,), proof = counterfactuals(model, np.array([1.0, 1.0]))
    assert [move[:3] for move in change.moves] == [(0, 7, 6.5), (1, 4, 3.5)]
    assert (proof, change.distance) == ("smallest", pytest.approx(8 / 9))
    assert counterfactuals(model, np.array([1.0, 1.0]), frozen=[1]) == ([], "impossible")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.5, 1.5, 1.50001, 1.50002, 9], 1.50001),
        ([0.5, 1, math.nextafter(1, 2), math.nextafter(1, 2) + 2**-52, 9], math.nextafter(1, 2)),
        ([-1.7e308, 1.0e308, 1.2e308, 1.4e308, 1.7e308], 1.11e308),
        ([1e-300, 2e-300, 3e-300, 4e-300, 5e-300], 2.51e-300),
    ],
)
def test_a_value_has_just_the_digits_that_it_needs_to_land_in_a_narrow_stretch(values, expected):
    model = train([[value] for value in values], list("aabaa"), method="tree")
    (change,), _ = counterfactuals(model, np.array(values[:1]))
    assert change.moves[0].value == pytest.approx(expected, rel=1e-15 if expected < 9 else 1e-2)
    assert model.predict([[change.moves[0].value]]) == ["b"]


def test_a_count_stays_whole_even_where_trees_cut_between_two_counts():
    model = train([[0], [1], [2], [3], [4]], list("aabbb"), n_trees=25, seed=1)
    assert {1.0, 1.5} <= set(model.trees.splits.threshold.tolist())
    (change,), _ = counterfactuals(model, np.array([4.0]))
    assert change.moves[0][1:3] == (1, 1.5)


@pytest.mark.parametrize(("start", "threshold"), [(1.7e308, 0.35), (-1.7e308, 0.15)])
def test_the_nearest_threshold_is_found_from_however_far_away(start, threshold):
    model = train([[0.1], [0.2], [0.3], [0.4]], list("abca"), method="tree")
    (change,), _ = counterfactuals(model, np.array([start]))
    assert change.moves[0].threshold == pytest.approx(threshold)


@pytest.mark.parametrize("kind", ["hard vote", "mean", "boosted pair", "boosted classes"])
def test_the_trees_moves_add_up_to_the_models(kind):
    model = small_model(kind)
    row = model.data.X[0]
    change = counterfactuals(model, row).changes[0]
    rows = np.array([row, change.row])
    moved = np.diff(model.totals(rows), axis=0)[0]
    before, after = model.decide(model.evaluate(rows))
    if model.data.classes:
        moved = np.append([0] * (model.data.n_classes - len(moved)), moved)
        moved = moved[after] - moved[before]
    assert change.by_tree.shape == (model.n_trees,)
    assert change.by_tree.sum() == pytest.approx(moved)


def test_a_wide_table_gets_a_change_of_a_few_features_for_every_row():
    data, _ = EXAMPLES["breast-cancer"].load()
    model = fit(data, EXAMPLES["breast-cancer"].settings(data, {}))
    for row in data.X[::30]:
        change = counterfactuals(model, row).changes[0]
        assert len(change.moves) <= 10
        assert meets(model, row, [change.row], None, None)


@pytest.mark.parametrize("given", [{"goal": 2}, {"goal": "up"}, {"by": 1}, {"frozen": [3]}])
def test_a_goal_that_does_not_fit_the_model_is_refused_by_name(given):
    model = small_model("hard vote")
    with pytest.raises(ForestError) as refusal:
        counterfactuals(model, model.data.X[0], **given)
    assert [refusal.value.field] == list(given)

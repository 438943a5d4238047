"""Data frames are read by column name and dtype."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from forest_core import ForestError, train
from forest_core.data.encoding import encode_point, encode_rows, make_dataset

PEOPLE = pd.DataFrame({"height": [150.0, 160, 180, 190], "weight": [90.0, 80, 60, 50]})
TALL = [False, False, True, True]


def feature_of(column):
    data = make_dataset(pd.DataFrame({"x": column}), np.arange(len(column)) % 2)
    return data.features[0].categories, data.X[:, 0].tolist()


@pytest.mark.parametrize("names", [["Weight", "height"], ["a", "b"], ["height", "height"]])
def test_other_column_names_are_refused_by_name(names):
    with pytest.raises(ForestError, match=f"“weight”. Its columns are “{names[0]}”"):
        train(PEOPLE, TALL).predict(PEOPLE.set_axis(names, axis=1))


def test_columns_are_found_in_any_order_and_among_others():
    model, turned = train(PEOPLE, TALL, method="tree"), PEOPLE[["weight", "height"]]
    rows = [turned.iloc[at] for at in range(4)]
    for X in (turned, turned.assign(note="x"), turned.to_dict("records"), rows):
        assert model.predict(X).tolist() == TALL


def test_columns_go_by_position_only_if_one_side_has_no_names():
    assert train(PEOPLE.to_numpy(), TALL, method="tree").predict(PEOPLE).tolist() == TALL
    unnamed = pd.DataFrame(PEOPLE.to_numpy())
    assert train(PEOPLE, TALL, method="tree").predict(unnamed).tolist() == TALL
    with pytest.raises(ForestError, match="“x2”"):
        train(PEOPLE.to_numpy(), TALL).predict(PEOPLE.set_axis(["X2", "x1"], axis=1))


@pytest.mark.parametrize(
    ("column", "categories", "values"),
    [
        (pd.Categorical([100, 20, None, 20]), ("20", "100"), [1, 0, np.nan, 0]),
        (pd.cut([12, 7, 1], [0, 5, 10, 15]), ("(0, 5]", "(5, 10]", "(10, 15]"), [2, 1, 0]),
        (pd.array(["b", pd.NA, "a"], "string"), ("a", "b"), [1, np.nan, 0]),
        (["fast", "FAST", "fast", "slow."], ("fast", "slow."), [0, 0, 0, 1]),
        (["Aa", "aa", "AA"], ("AA", "Aa", "aa"), [1, 2, 0]),
        (pd.array([1, pd.NA], "Int64"), None, [1, np.nan]),
        (pd.array([True, pd.NA], "boolean"), None, [1, np.nan]),
        (pd.to_datetime(["2021-07-02 12:00", None]), None, [2021.5, np.nan]),
        (pd.to_datetime(["2021-07-02 14:00+02:00"] * 2), None, [2021.5, 2021.5]),
        ([date(2020, 1, 1), None, datetime(2020, 7, 2)], None, [2020, np.nan, 2020.5]),
        (pd.to_timedelta(["0:21:01", None]), None, [1261, np.nan]),
    ],
)
def test_a_column_is_read_by_its_dtype(column, categories, values):
    np.testing.assert_equal(feature_of(column), (categories, values))
    frame = pd.DataFrame({"x": column})
    features = make_dataset(frame, np.arange(len(frame)) % 2).features
    for again in (frame, [[value] for value in frame.x]):
        np.testing.assert_equal(encode_rows(features, again)[:, 0], values)


def test_a_list_may_hold_pandas_gaps_and_python_times():
    data = make_dataset([[pd.NA, "a", timedelta(minutes=1)], [2, pd.NA, pd.NaT]], [0, 1])
    np.testing.assert_equal(data.X, [[np.nan, 0, 60], [2, np.nan, np.nan]])
    assert encode_point(data.features, ["2020-07-02", "A", "1:00:00"]).tolist() == [2020.5, 0, 3600]


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (np.arange(400) * 137 + 90_000, None),
        (np.arange(400) / 7, None),
        (np.arange(400) % 12, tuple(range(12))),
        (np.arange(400) % 3 * 10, (0, 10, 20)),
        (np.array([2, 0, 1]), (0, 1, 2)),
        (pd.Series(np.arange(30) * 10).astype("category"), tuple(range(0, 300, 10))),
        (pd.Series(pd.cut([12, 7, 7], [5, 10, 15])), ("(5, 10]", "(10, 15]")),
        (pd.DataFrame({"a": ["p", "q", "P "] + ["p"] * 10}), ("p", "q")),
    ],
)
def test_the_task_follows_the_target(y, classes):
    assert repr(make_dataset(np.zeros((len(y), 1)), y).classes) == repr(classes)


@pytest.mark.parametrize("y", [np.arange(400) % 30 + 18, np.array([120, 340, 95, 210])])
def test_whole_numbers_that_could_be_either_ask_for_the_task(y):
    X = np.zeros((len(y), 1))
    with pytest.raises(ForestError, match='task="regression"'):
        train(X, y)
    assert make_dataset(X, y, "regression").y.tolist() == y.tolist()
    assert make_dataset(X, y, "classification").classes == tuple(sorted(set(y)))


def test_an_unknown_category_is_refused_in_a_point_and_listed_in_a_batch():
    model = train([["Dream"], ["Dream"], ["Torgersen"], [None]], [0, 0, 1, 1], method="tree")
    assert encode_point(model.data.features, ["torgersen"]).tolist() == [1]
    with pytest.raises(ForestError, match=r"“Torgerson”.*“Dream” and “Torgersen”"):
        encode_point(model.data.features, ["Torgerson"])
    with pytest.warns(UserWarning, match="never saw “Oslo” and “Bath”"):
        assert model.predict([["Oslo"], ["dream"], ["Bath"], [None]]).tolist() == [1, 0, 1, 1]

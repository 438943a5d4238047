import numpy as np
import pytest

from forest_core.errors import ForestError

N = 60
AMOUNTS = [f"{at * 7 % 31}.5" for at in range(N)]
NAMES = [f"person {at}" for at in range(N)]


def table(**columns):
    rows = zip(*(np.resize(cells, N).astype(str) for cells in columns.values()), strict=True)
    return "\n".join(map(",".join, [columns, *rows]))


@pytest.mark.parametrize(
    ("columns", "target", "task"),
    [
        ({"a": AMOUNTS, "b": ["p", "q"]}, "b", "classification"),
        ({"a": ["p", "q"], "b": AMOUNTS}, "b", "regression"),
        ({"a": AMOUNTS, "b": [3, 4, 5, 6]}, "b", "classification"),
        ({"Species": ["p", "q"], "a": AMOUNTS, "year": [7, 8]}, "Species", "classification"),
        ({"a": AMOUNTS, "b": [1, 2, 3], "name": NAMES}, "a", "regression"),
        ({"a": AMOUNTS, "b": [0, 1], "comment": NAMES}, "b", "classification"),
        ({"x": AMOUNTS, "y": AMOUNTS, "z": ["p", "q"]}, "z", "classification"),
    ],
)
def test_the_target_and_task_are_guessed_aloud(read, columns, target, task):
    stored = read(table(**columns))
    assert (stored.train.target, stored.train.task) == (target, task)
    assert f"Took “{target}” as the target." in stored.notes


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["4", "2"], (2, 4)),
        (["1.0", "-1"], (-1, 1)),
        (["1.5", "0.5"], (0.5, 1.5)),
        (["yes", "no"], ("no", "yes")),
        (["TRUE", "False", "true", "FALSE"], (False, True)),
    ],
)
def test_labels_keep_their_own_form(read, cells, classes):
    train = read(table(x=AMOUNTS, y=cells)).train
    assert repr(train.classes) == repr(classes)
    assert train.y.tolist() == [1, 0] * (N // 2)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(N), "row number"),
        ("PatientId", np.arange(N) // 2 * 1000, "an ID"),
        ("n", ["", *range(1, N)], "row number"),
        ("n", NAMES, "free text"),
        ("Timestamp", [f"2024-01-{day:02}" for day in range(1, 29)], "when each row was entered"),
        ("n", ["same"], "only one value"),
        ("n", [""], "empty"),
    ],
)
def test_poor_features_are_left_out_aloud(read, name, cells, reason):
    stored = read(table(**{name: cells}, x=AMOUNTS, y=["p", "q"]))
    assert [feature.name for feature in stored.train.features] == ["x"]
    assert any(f"Left out “{name}”" in note and reason in note for note in stored.notes)


def test_columns_can_be_chosen_by_name_or_position(read):
    content = table(id=range(N), a=AMOUNTS, b=AMOUNTS, c=["p", "q"])
    train = read(content, target="A", columns=["4", "id"]).train
    assert (train.target, [feature.name for feature in train.features]) == ("a", ["id", "c"])


def test_a_column_that_gives_the_target_away_is_reported(read):
    notes = read(table(code=[7, 3], other=[7, 7, 3], y=["p", "q"])).notes
    assert [note.split()[0] for note in notes if "gives the target away" in note] == ["“code”"]


def test_a_count_is_kept_when_it_is_the_only_feature(read):
    assert read(table(x=range(N), y=AMOUNTS)).train.X[:, 0].tolist() == list(range(N))


def test_dropped_missing_and_repeated_rows_are_counted(read):
    stored = read("x,y\n1,p\n2,\n?,q\n1,p\n3,NA\n?,q\n4,q")
    notes = " ".join(stored.notes)
    assert stored.train.n_rows == 5
    assert "Dropped 2 rows with no “y”" in notes
    assert "Read 2 cells as missing (“?”)" in notes
    assert "Kept 2 repeated rows" in notes


def test_the_split_is_stratified_and_keeps_the_order_of_the_file(read):
    stored = read(
        table(x=np.arange(N) + 0.5, y=["p"] * 39 + ["q"] * 20 + ["rare"]), test_share=0.25
    )
    assert np.bincount(stored.test.y.astype(int), minlength=3).tolist() == [10, 5, 0]
    train, test = stored.train.X[:, 0].tolist(), stored.test.X[:, 0].tolist()
    assert (train, test) == (sorted(train), sorted(test))
    assert sorted(train + test) == (np.arange(N) + 0.5).tolist()


def test_the_split_never_changes(read):
    test = read(table(x=range(N), y=AMOUNTS), test_share=0.1).test
    assert test.X[:, 0].tolist() == [13, 23, 37, 48, 49, 57]


@pytest.mark.parametrize("seed", [0, 1, 42])
def test_rows_made_from_a_common_seed_are_held_out_fairly(read, seed):
    numbers = np.random.default_rng(seed).random(1000)
    test = read("x,y\n" + "".join(f"{x},{x}\n" for x in numbers), test_share=0.2).test
    assert test.y.mean() == pytest.approx(0.5, abs=0.08)  # four standard errors


def test_a_group_stays_on_one_side(read):
    scenes = np.arange(N) % 10
    content = table(scene=scenes, x=scenes + 0.5, y=["p", "q", "q"])
    stored = read(content, group="scene", test_share=0.3)
    assert [feature.name for feature in stored.train.features] == ["x"]
    assert stored.test.n_rows == 18
    assert not set(stored.train.X[:, 0]) & set(stored.test.X[:, 0])
    assert (np.unique(stored.train.X[:, 0], return_inverse=True)[1] == stored.train.groups).all()


def test_a_tiny_table_is_all_for_training(read):
    assert read("x,y\n1,0\n2,0\n7,1\n8,1", test_share=None).test is None
    assert read(table(x=AMOUNTS, y=[0, 1]), test_share=None).test.n_rows == 12


@pytest.mark.parametrize(
    ("choices", "field", "cause"),
    [
        ({"target": "nope"}, "target", "no column “nope”"),
        ({"target": "name"}, "target", "limit is 50 classes"),
        ({"target": "one"}, "target", "only one class"),
        ({"target": "y", "task": "regression"}, "task", "needs numbers"),
        ({"target": "y", "group": "y"}, "group", "cannot also"),
        ({"target": "y", "columns": ["y"]}, "columns", "No column is left"),
        ({"number_columns": ["x"], "category_columns": ["x"]}, "category_columns", "both"),
    ],
)
def test_an_unusable_choice_is_refused_by_field(read, choices, field, cause):
    with pytest.raises(ForestError, match=cause) as refusal:
        read(table(name=NAMES, one=["a"], x=AMOUNTS, y=["p", "q"]), **choices)
    assert refusal.value.field == field

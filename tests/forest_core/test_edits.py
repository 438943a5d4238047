import random
from dataclasses import replace

import numpy as np
import pytest

from forest_core.added_columns import add_columns
from forest_core.data.edits import MOST_EDITS, apply_edits
from forest_core.errors import ForestError
from forest_core.examples import EXAMPLES


def rows_of(name):
    return EXAMPLES[name].load()[0]


def listed(data):
    return np.column_stack([data.X, data.y]).tolist()


@pytest.mark.parametrize("name", ["robot", "hills", "blank"])
@pytest.mark.parametrize("seed", range(5))
def test_edits_do_what_they_would_to_a_list(name, seed):
    data, rng = rows_of(name), random.Random(seed)
    original, expected, steps = listed(data), listed(data), []
    for _ in range(60):
        x, y = rng.uniform(-1, 1) * 10 ** rng.randint(-9, 20), rng.random()
        target = rng.randrange(data.n_classes) if data.classes else rng.gauss(0, 9)
        row = rng.randrange(len(expected) or 1)
        match rng.choice("amtd") if expected else "a":
            case "a":
                steps.append(f"a{x},{y},{target}")
                expected.append([x, y, target])
            case "m":
                steps.append(f"m{row + 1},{x},{y}")
                expected[row][:2] = x, y
            case "t":
                steps.append(f"t{row + 1},{target}")
                expected[row][2] = target
            case "d":
                steps.append(f"d{row + 1}")
                del expected[row]
    assert listed(apply_edits(data, "_".join(steps))) == expected
    assert listed(data) == original


@pytest.mark.parametrize(
    "step",
    [
        *("", "x1", "a1,2", "a1,2,0,4", "a1,2,2", "a1,2,0.5", "a1,2,-1", "anan,2,0", "a1e999,2,0"),
        *("m0,1,1", "m12,1,1", "m1.5,1,1", "t1,2", "t12,0", "d", "d0", "d12", "d-1", "d1e300"),
    ],
)
def test_a_bad_step_is_refused_by_name(step):
    with pytest.raises(ForestError, match=f"'{step}' is not") as refusal:
        apply_edits(rows_of("robot"), f"d1_{step}")
    assert refusal.value.field == "edits"


def test_the_number_of_steps_is_limited():
    steps = ["a1,1,0"] * MOST_EDITS
    assert apply_edits(rows_of("blank"), "_".join(steps)).n_rows == MOST_EDITS
    with pytest.raises(ForestError, match=f"the most is {MOST_EDITS}"):
        apply_edits(rows_of("blank"), "_".join([*steps, "d1"]))


@pytest.mark.parametrize("name", ["sine", "penguins"])
def test_only_two_numeric_features_can_be_drawn_on(name):
    with pytest.raises(ForestError, match="two numeric features"):
        apply_edits(rows_of(name), "d1")


def test_rows_keep_their_groups_and_each_added_row_gets_a_new_one():
    data = replace(rows_of("robot"), groups=np.arange(12) // 4)
    groups = apply_edits(data, "d1_a1,1,0_m1,5,5_a2,2,1").groups.tolist()
    assert groups[:11] == data.groups[1:].tolist()
    assert len(set(groups)) == 3 + 2


def test_added_columns_are_what_they_are_called_in_both_sets_of_rows():
    train, test = EXAMPLES["signal-noise"].load()
    wider = add_columns(train, test, ["noise", "id", "copy", "noise"])
    names = [feature.name for feature in wider[0].features]
    assert len(set(names)) == train.n_features + 4
    X = np.vstack([rows.X for rows in wider])
    assert (X[:, :-4] == np.vstack([train.X, test.X])).all()
    noise, ids, copy, more_noise = X[:, -4:].T
    assert sorted(ids) == list(range(1, len(X) + 1))
    assert (copy == X[:, names.index(names[-2].removeprefix("copy of "))]).all()
    assert abs(np.corrcoef(noise, more_noise)[0, 1]) < 0.15

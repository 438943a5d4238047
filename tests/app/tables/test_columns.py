import csv
import io
from contextlib import suppress
from math import nan

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forest_core.errors import ForestError

seeded = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def one_column(cells, separator=","):
    text = io.StringIO()
    rows = [[cell, "pq"[at % 2]] for at, cell in enumerate(cells)]
    csv.writer(text, delimiter=separator).writerows([["x", "y"], *rows])
    return text.getvalue()


@seeded
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2), st.sampled_from(".,")
)
def test_any_float_comes_back_exactly(read, numbers, mark):
    cells = [repr(number).replace(".", mark) for number in numbers]
    assert read(one_column(cells, ";"), columns=["x"]).train.X[:, 0].tolist() == numbers


def test_long_numerals_are_correctly_rounded(read):
    cells = ["9007199254740993.0000000001", "2.2250738585072011e-308", "0.30000000000000001665"]
    assert read(one_column(cells)).train.X[:, 0].tolist() == [float(cell) for cell in cells]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "1.200", "0,25"], [1234.5, 1200, 0.25]),
        (["1\u202f234,5", "1 000", "7"], [1234.5, 1000, 7]),
        (["1'234.5", "+2", ".5"], [1234.5, 2, 0.5]),
        (["−2", "(3.5)", "4-"], [-2, -3.5, -4]),
        (["$1,200.50", "-$4", "$0.10"], [1200.5, -4, 0.1]),
        (["12%", "7.5 %", "0"], [12, 7.5, 0]),
        (["5 kg", "6.5 kg", "7kg"], [5, 6.5, 7]),
        (["１２", "3", "4"], [12, 3, 4]),
        (["1", "NA", "?", "", "n/a", "-", "#DIV/0!", "inf", "2"], [1, *[nan] * 7, 2]),
        (["1", "2", "3", "4", "1e999"], [1, 2, 3, 4, nan]),
    ],
)
def test_numbers_are_read_as_people_write_them(read, cells, expected):
    train = read(one_column(cells)).train
    assert train.features[0].kind == "number"
    np.testing.assert_array_equal(train.X[:, 0], expected)


@pytest.mark.parametrize(
    ("cells", "separator", "guess"),
    [(["1,234", "2,500"], ",", 1234), (["1.234", "2.500"], ";", 1.234)],
)
def test_a_doubtful_mark_is_reported_and_can_be_chosen(read, cells, separator, guess):
    stored = read(one_column(cells, separator))
    assert stored.train.X[0, 0] == guess
    assert f"“{cells[0]}”" in " ".join(stored.notes)
    chosen = read(one_column(cells, separator), decimal="comma")
    assert {chosen.train.X[0, 0], guess} == {1234, 1.234}


@pytest.mark.parametrize("form", ["${}", "{} kg", "{}%", "{} €"])
def test_a_long_column_with_a_unit_is_read_like_a_short_one(read, form):
    numbers = [at / 8 for at in range(1500)]
    stored = read(one_column([form.format(number) for number in numbers]))
    assert stored.train.X[:, 0].tolist() == numbers
    assert f"without “{form.format('').strip()}”" in " ".join(stored.notes)


def test_a_long_column_of_different_values_counts_every_gap(read):
    cells = [f"{at}.5" if at % 100 else "NA" for at in range(5000)]
    stored = read(one_column(cells))
    assert np.flatnonzero(np.isnan(stored.train.X)).tolist() == list(range(0, 5000, 100))
    assert "Read 50 cells as missing (“NA”)" in " ".join(stored.notes)


def test_a_slip_far_down_is_reported_by_row(read):
    cells = [f"{at}.5" for at in range(3000)]
    cells[2500] = "about 7"
    stored = read(one_column(cells))
    assert np.flatnonzero(np.isnan(stored.train.X)).tolist() == [2500]
    assert "row 2,502 holds “about 7”" in " ".join(stored.notes)


@pytest.mark.parametrize(
    "cells", [["0", "1", "2", "3+"], ["300 g", "5 kg"], ["-", "None", "some"], ["1-5", "6-10"]]
)
def test_words_that_resemble_numbers_or_blanks_stay_categories(read, cells):
    assert read(one_column(cells * 10)).train.features[0].categories == tuple(cells)


def test_spellings_that_differ_only_in_case_are_kept_apart_and_reported(read):
    stored = read(one_column(["AA", "Aa", "b"] * 2))
    assert stored.train.features[0].categories == ("AA", "Aa", "b")
    assert "“AA” and “Aa” look alike" in " ".join(stored.notes)


def test_a_type_can_be_chosen(read):
    codes = read(one_column(["10", "2", "2.0", ""]), category_columns=["x"]).train
    assert codes.features[0].categories == ("2", "10")
    np.testing.assert_array_equal(codes.X[:, 0], [1, 0, 0, nan])
    amounts = read(one_column(["1", "2", "few", "many"]), number_columns=["x"]).train
    np.testing.assert_array_equal(amounts.X[:, 0], [1, 2, nan, nan])


@settings(seeded, max_examples=300)
@given(st.text('01.,;\t"\n\n\n -ae(%\0é', max_size=60))
def test_any_text_is_refused_or_gives_a_sound_dataset(read, text):
    with suppress(ForestError):
        train = read(text).train
        assert train.X.shape == (train.n_rows, train.n_features)
        assert np.isfinite(train.y).all()
        assert not np.isinf(train.X).any()

"""Files with the marks that people and their programs leave in them."""

import csv
import io
from datetime import date, time, timedelta
from math import nan

import numpy as np
import pytest

from forest_core.errors import ForestError

N = 40
RANDOM = np.random.default_rng(3)
MARKS, HOURS = RANDOM.integers(30, 100, N), RANDOM.integers(5, 200, N) / 10
PUPILS = [
    [f"Pupil {'ab'[at % 2]}{at}", MARKS[at], HOURS[at], "yes" if at % 3 else "no"]
    for at in range(N)
]
NAMES = ["name", "mark", "hours", "passed"]


def saved(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def with_column(name, cells, separator=","):
    """Beside noise and a sorted target."""
    cells = [cells[at % len(cells)] for at in range(N)]
    rows = [[cell, HOURS[at], "pq"[at >= N / 2]] for at, cell in enumerate(cells)]
    return saved([[name, "noise", "kind"], *rows], separator)


def names_of(dataset):
    return [feature.name for feature in dataset.features]


def summary(label, statistic):
    return [label, round(statistic(MARKS), 1), round(statistic(HOURS), 2), ""]


FOOTERS = {
    "three after a gap": [
        [],
        summary("Total", np.sum),
        summary("Average", np.mean),
        summary("Max", np.max),
    ],
    "mean and SD": [summary("Mean", np.mean), summary("SD", lambda x: np.std(x, ddof=1))],
    "class average": [summary("Class average", np.mean)],
    "no label": [summary("", np.sum)],
    "no labels, after a gap": [[], summary("", np.mean), summary("", np.std)],
    "another language": [[], summary("Keskiarvo", np.mean)],
    "figures that are out of date": [[], ["Total", 9000, 800, ""], ["Average", 1, 2, ""]],
    "words among the figures": [[], ["Total", 1, 2, "21 yes"], ["Average", 60, 9, "yes"]],
    "rows that follow a summary": [summary("Mean", np.mean), ["Pass rate", "", "", "52%"]],
    "a remark too": [summary("TOTAL:", np.sum), [], ["Source: school office", "room 2"]],
}


@pytest.mark.parametrize("footer", FOOTERS.values(), ids=FOOTERS)
@pytest.mark.parametrize("n_columns", [3, 4])
def test_totals_are_not_data(read, footer, n_columns):
    rows = [row[:n_columns] for row in [NAMES, *PUPILS, *footer]]
    found = read(saved(rows), target="mark")
    assert found.train.y.tolist() == MARKS.tolist()
    assert "totals or remarks" in " ".join(found.notes)


def test_totals_are_found_among_nothing_but_numbers(read):
    rows = [NAMES[1:3], *(row[1:3] for row in PUPILS), summary("", np.sum)[1:3]]
    assert read(saved(rows)).train.n_rows == N


def test_a_total_above_the_rows_is_not_data(read):
    assert read(saved([NAMES, summary("Total", np.sum), *PUPILS]), target="mark").train.n_rows == N


def test_a_heading_between_rows_loses_none_of_them(read):
    rows = [NAMES, *PUPILS[:-4], [], ["Late entries"], *PUPILS[-4:]]
    assert read(saved(rows), target="mark").train.y.tolist() == MARKS.tolist()


def test_subtotals_are_not_data(read):
    def total(rows):
        return ["Subtotal", sum(row[1] for row in rows), sum(row[2] for row in rows), ""]

    rows = [NAMES, *PUPILS[:9], total(PUPILS[:9]), *PUPILS[9:], total(PUPILS[9:])]
    assert read(saved([*rows, summary("Total", np.sum)]), target="mark").train.n_rows == N


@pytest.mark.parametrize("label", ["average", "Max", "total", "Mean Girls", ""])
@pytest.mark.parametrize("n_columns", [3, 4])
def test_a_real_last_row_is_kept_whatever_it_is_called(read, label, n_columns):
    rows = [row[:n_columns] for row in [NAMES, *PUPILS, [label, 41, 3.5, "no"]]]
    assert read(saved(rows), target="mark").train.n_rows == N + 1


def test_the_rows_of_data_can_be_chosen(read):
    content = saved([NAMES, *PUPILS, summary("Total", np.sum)])
    assert read(content, target="mark", last_row=N + 2).train.n_rows == N + 1
    assert (
        read(content, target="mark", first_row=4, last_row=9).train.y.tolist()
        == MARKS[2:8].tolist()
    )


SURVEY = [
    [9000 + at, ["Yes", "No"][at % 2], at % 7 * 5, ["red", "blue"][at % 3 > 0]] for at in range(N)
]
TOP = ["Person ID", "Tea?", "Score", "Team"]
WORDING = ["Who are you?", "Do you like tea?", "Your score (0-40)", "Which team?"]


@pytest.mark.parametrize(
    "top",
    [
        [TOP, ["", "Response", "Open-Ended Response", "Response"]],
        [TOP, WORDING],
        [TOP, WORDING, [f'{{"ImportId":"QID{at}"}}' for at in range(4)]],
        [TOP, ["c", "No Yes", "continuous", "d"], ["meta", "", "", "class"]],
        [["# bench 3", " room 2", " spring", " 2024"], TOP],
        [["Exported by", "the office"], ["Rows", "40"], TOP],
        [["# " + TOP[0], *TOP[1:]]],
    ],
)
def test_header_rows_are_not_data(read, top):
    train = read(saved([*top, *SURVEY])).train
    assert (names_of(train), train.target) == (["Tea?", "Score"], "Team")
    assert (train.n_rows, train.classes) == (N, ("blue", "red"))


def test_a_further_header_row_is_found_among_nothing_but_words(read):
    rows = [["Person ID", "Tea?", "Team"], ["", "Response", "Response"]]
    assert read(saved(rows + [[a, b, d] for a, b, _, d in SURVEY])).train.classes == ("blue", "red")


def test_oranges_rows_of_types_and_roles_are_found_in_a_small_table(read):
    train = read("a\tb\tc\nd\td\td\n\tclass\t\nx\tp\tu\ny\tq\tv\nx\tq\tv\nz\tp\tu").train
    assert (train.target, train.classes, train.n_rows) == ("b", ("p", "q"), 4)


def test_a_name_over_several_columns_is_completed_from_below(read):
    top = [["Person ID", "Rank these", "", "", "Team"], ["", "apple", "pear", "fig", "Response"]]
    rows = [[row[0], *RANDOM.permutation(3) + 1, row[3]] for row in SURVEY]
    train = read(saved(top + rows)).train
    assert names_of(train) == ["Rank these: apple", "Rank these: pear", "Rank these: fig"]
    assert (train.target, train.n_rows) == ("Team", N)


def test_years_can_stand_over_names(read):
    top = [["2020", "", "2021", "", "Team"], ["mark", "hours", "mark", "hours", ""]]
    train = read(saved(top + [[*row[1:3], *row[1:]] for row in PUPILS])).train
    assert names_of(train) == ["2020: mark", "2020: hours", "2021: mark", "2021: hours"]


def test_numpys_header_and_numbers(read):
    text = io.StringIO()
    np.savetxt(text, np.column_stack([HOURS, MARKS / 3, MARKS % 2]), header="width height label")
    train = read(text.getvalue()).train
    assert (names_of(train), train.target, train.classes) == (["width", "height"], "label", (0, 1))
    assert train.X[:, 0].tolist() == HOURS.tolist()


def test_spaces_and_a_tab_in_one_file(read):
    lines = [f'{HOURS[at]}   {at % 3 + 4}   {MARKS[at]}.\t"model {at}"' for at in range(N)]
    train = read("\n".join(lines)).train
    assert (train.y.tolist(), train.X[:, 1].tolist()) == (HOURS.tolist(), MARKS.tolist())


def test_arff(read):
    train = read(
        "% A comment, with commas\n@RELATION r\n\n@attribute 'leaf size' REAL\n"
        "@ATTRIBUTE grade {1,2,10}\n@attribute kind {'a, b','it\\'s'}\n@data\n"
        "1.5,10,'a, b'\n% more\n?, 2, 'it\\'s'\n3,2,'a, b'\n"
    ).train
    assert [(f.name, f.categories) for f in train.features] == [
        ("leaf size", None),
        ("grade", ("2", "10")),
    ]
    np.testing.assert_equal(train.X, [[1.5, 1], [nan, 0], [3, 0]])
    assert train.classes == ("a, b", "it's")


@pytest.mark.parametrize("name", ["Student Number", "Roll No", "subject#", "userid", "Patient", ""])
def test_an_id_is_not_a_feature(read, name):
    cells = 10_000 + 37 * np.arange(N) if name else RANDOM.permutation(N) * 3
    assert names_of(read(with_column(name, cells)).train) == ["noise"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("temperature", range(20, 60)),
        ("Year", range(1980, 2020)),
        ("day", range(1, 41)),
        ("age", RANDOM.permutation(N) + 18),
        ("Einwohner", RANDOM.permutation(N) ** 3 + 500),
        ("uric acid", RANDOM.permutation(N) ** 2 + 100),
    ],
)
def test_a_measurement_is_a_feature_even_if_all_its_values_differ(read, name, cells):
    assert read(with_column(name, cells)).train.X[:, 0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("content", "question", "settled"),
    [
        (
            with_column("Matrikel", range(500, 540)),
            "an ID or a measurement",
            {"number_columns": 500, "ignore_columns": HOURS[0]},
        ),
        (
            with_column("pay", ["40,964", "1,310"], "\t").replace(".", ""),
            "Which number",
            {"decimal=point": 40964, "decimal=comma": 40.964},
        ),
        (
            with_column("on", ["01/07/2021", "02/03/2021"]),
            "comes first",
            {"date_order=day_first": 2021 + 181 / 365, "date_order=month_first": 2021 + 6 / 365},
        ),
    ],
    ids=["id", "decimal mark", "date"],
)
def test_what_a_person_could_not_tell_is_asked(read, content, question, settled):
    with pytest.raises(ForestError, match=question) as refusal:
        read(content)
    for answer, first_value in settled.items():
        assert answer in str(refusal.value)
        choice, _, value = answer.partition("=")
        assert read(content, **{choice: value or ["1"]}).train.X[0, 0] == pytest.approx(first_value)


@pytest.mark.parametrize("encoding", ["cp1251", "utf_16_le", "utf_16_be"])
def test_another_alphabet_asks_for_its_encoding(read, encoding):
    content = "рост,вид\n1.5,кошка\n2.5,собака\n".encode(encoding)
    with pytest.raises(ForestError, match=f"encoding={encoding} for “рост”") as refusal:
        read(content)
    assert refusal.value.field == "encoding"
    assert read(content, encoding=encoding).train.classes == ("кошка", "собака")


@pytest.mark.parametrize("slip", ["FAST", "fast.", "ｆａｓｔ", "Fast"])
def test_a_slip_of_spelling_is_not_a_class(read, slip):
    found = read(with_column("y", ["fast", "slow"] * 19 + [slip, "slow"]))
    assert (found.train.classes, found.train.y.tolist()) == (("fast", "slow"), [0, 1] * 20)
    assert f"read “{slip}” as “fast”" in " ".join(found.notes)


@pytest.mark.parametrize(
    "codes", [("02134", "10001"), ("3.1", "3.10", "3.2"), ("01", "1", "2"), ("APAC", "EU", "NA")]
)
def test_codes_stay_as_typed(read, codes):
    assert read(with_column("y", codes)).train.classes == codes
    assert read(with_column("code", codes)).train.features[0].categories == codes


def test_the_words_for_missing_can_be_chosen(read):
    content = with_column("y", ["Asia", "Europe", "NA", "none"])
    with pytest.raises(ForestError, match="10 rows say “NA”"):
        read(content)
    assert read(content, missing=["NA"]).train.classes == ("Asia", "Europe", "none")
    assert read(content, not_missing=["NA"], missing=["none"]).train.classes == (
        "Asia",
        "Europe",
        "NA",
    )
    assert np.isnan(read(with_column("x", [1.5, -999]), missing=["-999"]).train.X[1, 0])


def test_ticked_answers_are_not_decimals(read):
    train = read('apps,salary,happy\n1,"40,964",yes\n"1,2","41,310",no\n1,"9,000",no').train
    assert (train.features[0].categories, train.X[:, 1].tolist()) == (
        ("1", "1,2"),
        [40964, 41310, 9000],
    )


@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        (range(150, 187), ["1.75 m", "168 cm", "168 cm"], [nan, 168, 168]),
        (range(50, 89), ["150 lb"], [nan]),
        ([f"{n} days" for n in range(2, 41)], ["1 day"], [1]),
        ([f"{n} cm" for n in range(150, 188)], ["1.75", "171"], [nan, 171]),
    ],
)
def test_an_amount_in_another_unit_is_never_a_wrong_number(read, usual, odd, expected):
    values = read(with_column("size", [*odd, *usual])).train.X[:, 0]
    np.testing.assert_equal(values[: len(odd)], expected)
    assert not np.isnan(values[len(odd) :]).any()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0:21:01", "1:00:00.5"], [1261, 3600.5]),
        (["2020-01-01", "2021-07-02T12:00:00Z"], [2020, 2021.5]),
        (["1/1/2020", "12/31/2021 12:00 PM"], [2020, 2022 - 0.5 / 365]),
        (["01.01.2020", "02.07.2020"], [2020, 2020.5]),
        (["1 Jan 2020", "July 2, 2020"], [2020, 2020.5]),
    ],
)
def test_dates_and_durations_are_numbers(read, cells, expected):
    assert read(with_column("when", cells)).train.X[:2, 0] == pytest.approx(expected, abs=1e-9)


def test_a_workbooks_dates_and_durations_are_numbers(read, workbook):
    rows = [
        ["on", "at", "took", "y"],
        [date(2020, 1, 1), time(0, 21, 1), timedelta(hours=30), "p"],
        [date(2020, 7, 2), time(1), timedelta(seconds=5), "q"],
    ]
    assert read(workbook(data=rows)).train.X.tolist() == [[2020, 1261, 108_000], [2020.5, 3600, 5]]


def test_formulas_with_no_saved_values_are_named(read, workbook):
    rows = [[*row[1:], f"=A{at}*2"] for at, row in enumerate(PUPILS, 2)]
    content = workbook(data=[[*NAMES[1:], "double"], *rows])
    with pytest.raises(ForestError, match="formulas in “double” have no saved values"):
        read(content)
    assert read(content, ignore_columns=["double"]).train.target == "passed"


def test_a_column_past_a_limit_is_left_out_or_refused_for_the_true_reason(read):
    rows = [[f"town {at % 1294}", at % 17 / 2, f"kind {at % 51}"] for at in range(5000)]
    content = saved([["town", "x", "target"], *rows])
    with pytest.raises(ForestError, match="“target” has 51 different values, and the limit is 50"):
        read(content)
    assert "1,294 different values, and the limit is 1,024" in " ".join(
        read(content, target="x").notes
    )


@pytest.mark.parametrize("choice", [{"columns": ["mark"]}, {"ignore_columns": ["origin"]}])
def test_leaving_a_column_out_does_not_change_the_target(read, choice):
    rows = [[row[2], row[1], at % 3, row[0]] for at, row in enumerate(PUPILS)]
    train = read(saved([["mpg", "mark", "origin", "name"], *rows]), **choice).train
    assert (train.target, names_of(train)) == ("mpg", ["mark"])

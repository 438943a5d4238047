"""The table of rows, against the downloaded predictions and the listed rows."""

import csv
import io

import numpy as np
import pytest


@pytest.mark.parametrize("side", ["training", "test"])
@pytest.mark.parametrize("dataset", ["xor", "hills"])
def test_the_mistakes_are_those_in_the_downloaded_predictions(client, get, dataset, side):
    link = {"dataset": dataset, "n_rows": 2500, "n_trees": 4}
    text = client.get("predictions.csv", params=link).content.decode("utf-8-sig")
    lines = [line for line in csv.DictReader(io.StringIO(text)) if side.startswith(line["set"])]
    judged = "prediction" if side == "test" else "oob_prediction"
    lines = [line for line in lines if line[judged]]
    if dataset == "xor":
        wrong = [line for line in lines if line[judged] != line["class"]]
    else:
        errors = np.array([abs(float(line[judged]) - float(line["y"])) for line in lines])
        n_large = (errors > np.sqrt((errors**2).mean())).sum()
        wrong = [lines[at] for at in (-errors).argsort(kind="stable")[:n_large]]
    page = get("rows", **link, side=side, mistakes=True, sort="error", descending=True, start=20)
    assert page["n_matches"] == len(wrong)
    assert [row["id"] for row in page["rows"]] == [int(line["row"]) for line in wrong[20:40]]
    assert all(row["error"] for row in page["rows"])


@pytest.mark.parametrize(
    ("search", "matches"),
    [
        ("DRE", lambda row: row["island"] == "Dream"),
        ("sex = male, island != dream", lambda r: r["sex"] == "male" and r["island"] != "Dream"),
        ("{mass} >= 5000", lambda row: (row["mass"] or 0) >= 5000),
        ("3800", lambda row: row["mass"] == 3800),
        ("missing", lambda row: None in row.values()),
        ("row=17", lambda row: row["id"] == 17),
        ("no such thing", lambda row: False),
    ],
)
def test_a_search_finds_just_the_rows_that_match(get, search, matches):
    data = get("datasets/penguins")
    names = [feature["name"] for feature in data["features"]]
    mass = next(name for name in names if "mass" in name)
    keys = ["id", *("mass" if name == mass else name for name in names)]
    rows = [dict(zip(keys, [row["id"], *row["values"]], strict=True)) for row in data["rows"]]
    found = get("rows", dataset="penguins", search=search.format(mass=mass), limit=1000)
    assert [row["id"] for row in found["rows"]] == [row["id"] for row in rows if matches(row)]


@pytest.mark.parametrize("descending", [False, True])
def test_every_feature_sorts_with_its_missing_values_last(get, descending):
    for at in range(len(get("datasets/penguins")["features"])):
        page = get("rows", dataset="penguins", sort=at, descending=descending, limit=1000)
        values = [row["values"][at] for row in page["rows"]]
        known = sorted((value for value in values if value is not None), reverse=descending)
        assert values == known + [None] * values.count(None)


def test_the_table_turns_to_a_rows_page_and_never_past_the_last(get):
    assert get("rows", dataset="xor", row=45)["start"] == 40
    assert get("rows", dataset="xor", start=999)["rows"][-1]["id"] == 300

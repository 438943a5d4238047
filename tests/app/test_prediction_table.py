import csv
import io

import pytest

from forest_core import train
from forestlab.api.prediction_table import as_text, write_predictions


def read(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_the_table_gives_the_scores_that_the_api_reports(client, get):
    rows = read(client.get("predictions.csv?dataset=xor&n_trees=3").content)
    scores = get("scores", dataset="xor", n_trees=3)
    assert len(rows) == 600
    for name, part, column in [
        ("train", "train", "prediction"),
        ("test", "test", "prediction"),
        ("oob", "train", "oob_prediction"),
    ]:
        hits = [row[column] == row["class"] for row in rows if row["set"] == part and row[column]]
        assert sum(hits) / len(hits) == pytest.approx(scores[name])


def test_text_stays_text_and_numbers_stay_numbers():
    X = [["=1+1", -0.1], ['年龄, "é"', None]]
    model = train(X, ["@a", "-1"], method="tree", feature_names=["+kind", "row"])
    first, second = read(write_predictions(model, None))
    assert first == {
        "set": "train",
        "row_": "1",
        "'+kind": "'=1+1",
        "row": "-0.1",
        "y": "'@a",
        "prediction": "'@a",
        "fraction -1": "0",
        "fraction @a": "1",
    }
    assert (second["'+kind"], second["row"], second["y"]) == ('年龄, "é"', "", "-1")


def test_a_formula_cannot_hide_behind_spaces_or_another_separator():
    assert [as_text(text) for text in (" =A1", "a;=A1", "a-b")] == ["' =A1", "a;'=A1", "a-b"]

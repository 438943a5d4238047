"""What the page alone asks of /frame: its scores, its opening picture and its axes' scales."""

import pytest

from forestlab.api import scores

FINAL = ("metric", "train", "test", "oob", "too_few_rows")


@pytest.mark.parametrize("dataset", ["robot", "xor", "sine", "penguins"])
@pytest.mark.parametrize("method", ["forest", "tree", "gradient_boosting"])
def test_the_scores_are_those_of_the_accuracy_view(get, dataset, method):
    whole = get("scores", dataset=dataset, method=method)
    quick = get("frame", dataset=dataset, method=method, part="scores")["scores"]
    assert quick == {name: whole[name] for name in FINAL} | {"sampled": False}


def test_the_scores_of_a_long_table_are_close_and_marked_as_estimates(get):
    link = {"dataset": "xor", "n_rows": 2 * scores.QUICK_ROWS, "n_trees": 15, "max_depth": "none"}
    whole, quick = get("scores", **link), get("frame", **link, part="scores")["scores"]
    assert quick["sampled"]
    assert whole["train"] - whole["oob"] > 0.04
    for name in ("train", "test", "oob"):
        assert quick[name] == pytest.approx(whole[name], abs=0.015)

import pytest


def test_the_matrix_counts_the_draws_that_each_tree_lists(get):
    reply = get("sample")
    for tree, draws in zip(reply["trees"], reply["draws"], strict=True):
        drawn = get(f"trees/{tree}")["bootstrap_ids"]
        assert draws == [drawn.count(row) for row in range(1, 13)]
    assert reply["left_out"]["expected"] == pytest.approx((11 / 12) ** 12)


def test_a_rows_votes_are_those_of_the_trees_that_left_it_out(get):
    reply, trees = get("sample/rows/4"), get("predict", point=[3, 7])["trees"]
    assert reply["trees"] == [k for k in range(1, 6) if 4 in get(f"trees/{k}")["oob_ids"]]
    assert reply["votes"] == [trees[k - 1]["vote"] for k in reply["trees"]]
    assert reply["vote_counts"] == [reply["votes"].count(vote) for vote in (0, 1)]


def test_a_row_that_no_tree_left_out_has_no_prediction(get):
    rows = get("sample", n_trees=1)["rows"]
    assert [row["id"] for row in rows if row["prediction"] is not None] == [4, 10]


def test_a_window_still_counts_every_tree(get):
    whole = get("sample", dataset="sine")
    part = get("sample", dataset="sine", first_tree=99, first_row=11, max_rows=3)
    assert part["draws"] == [draws[10:13] for draws in whole["draws"][98:]]
    assert (part["rows"], part["left_out"]) == (whole["rows"][10:13], whole["left_out"])


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("sample/rows/13", "row"),
        ("sample?first_tree=6", "first_tree"),
        ("sample?bootstrap=false", "bootstrap"),
        ("sample?method=gradient_boosting&subsample=0.5", "method"),
    ],
)
def test_bad_input_names_its_field(client, path, field):
    reply = client.get(path)
    assert (reply.status_code, reply.json()["field"]) == (422, field)

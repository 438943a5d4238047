"""How the values of a point are read, alone and in a batch."""

import pytest

PENGUIN = [39.1, 18.7, 181, 3750, "male"]


def test_the_case_of_a_category_is_forgiven(get):
    typed, exact = (
        get("predict", dataset="penguins", point=[island, *PENGUIN])
        for island in ("torgersen", "Torgersen")
    )
    assert typed == exact
    assert typed["point"][0] == "Torgersen"


@pytest.mark.parametrize("route", ["predict", "vote-map", "frame", "compare"])
def test_an_unknown_category_in_a_point_is_refused_with_the_choices(client, route):
    reply = client.get(route, params={"dataset": "penguins", "point": ["Torgerson", *PENGUIN]})
    assert (reply.status_code, reply.json()["field"]) == (422, "point")
    for name in ("Torgerson", "Biscoe", "Dream", "Torgersen"):
        assert name in reply.json()["detail"]


def test_a_batch_counts_unknown_categories_as_missing_and_lists_them(client):
    def predict(*islands):
        points = [[island, *PENGUIN] for island in islands]
        return client.post("predict?dataset=penguins", json={"points": points}).json()

    typed, meant = predict("Torgerson", "DREAM", "Torgerson"), predict(None, "Dream", None)
    assert typed["vote_fractions"] == meant["vote_fractions"]
    assert typed["unseen_categories"] == {"island": ["Torgerson"]}
    assert meant["unseen_categories"] == {}


def test_a_point_may_leave_off_the_added_columns(client, get):
    given = {"dataset": "xor", "add_column": ["noise", "id"]}
    usual = get("predict", **given)["point"]
    assert get("predict", **given, point=[0.5, -1])["point"] == [0.5, -1, *usual[2:]]
    for point in ([1], [1] * 5):
        assert client.get("predict", params=given | {"point": point}).json()["field"] == "point"


def test_a_bagged_row_can_be_asked_about_as_a_point(get):
    given = {"dataset": "penguins", "n_trees": 9}
    row = get("sample/rows/4", **given)
    point = ["" if value is None else value for value in row["values"]]
    trees = get("predict", **given, point=point)["trees"]
    assert [trees[number - 1]["vote"] for number in row["trees"]] == row["votes"]

"""What the page alone asks of /frame: its scores, its opening picture and its axes' scales."""

from base64 import b64decode

import numpy as np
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


def upload(client, **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    files = {"file": ("rows.csv", "\n".join([",".join(columns), *rows]))}
    return client.post("datasets", files=files).raise_for_status().json()["id"]


def frame(client, **link):
    return (
        client.get("frame", params={"part": ["dataset", "map"], **link}).raise_for_status().json()
    )


def axes_of(reply):
    return reply["x_feature"], reply["y_feature"]


def unpack(plane):
    return np.frombuffer(b64decode(plane["bdata"]), "<" + plane["dtype"]).reshape(plane["shape"])


@pytest.fixture
def columns():
    """Only `c` and `e` matter, and `twin` says the same as `c`."""
    a, b, c, e, noise = np.random.default_rng(0).normal(size=(5, 400)).round(3)
    return {"a": a, "b": b, "c": c, "twin": c + noise / 20, "e": e, "y": 3 * c + e}


def test_an_upload_opens_on_two_different_features_that_matter(client, columns):
    dataset = upload(client, **columns)
    opened = frame(client, dataset=dataset)
    assert axes_of(opened) in [(2, 4), (3, 4)]
    assert axes_of(opened["dataset"]["defaults"]) == axes_of(opened)
    assert opened["dataset"]["defaults"]["point"] == opened["point"]


@pytest.mark.parametrize(
    "change", [{"n_trees": 1}, {"seed": 5}, {"method": "tree"}, {"add_column": "noise"}]
)
def test_the_opening_stays_still_whatever_is_asked_for_first(make_client, columns, change):
    dataset = upload(make_client(), **columns)
    usual, moved = (frame(make_client(), dataset=dataset, **link) for link in ({}, change))
    assert axes_of(moved) == axes_of(usual)
    assert moved["point"][:5] == usual["point"]


def test_named_axes_and_the_vote_maps_defaults_do_not_follow_the_opening(client, columns):
    dataset = upload(client, **columns)
    assert axes_of(frame(client, dataset=dataset, x_feature=1, y_feature=0)) == (1, 0)
    assert axes_of(frame(client, dataset=dataset, x_feature=3)) == (3, 1)
    plain = client.get("vote-map", params={"dataset": dataset, "resolution": 2}).json()
    assert axes_of(plain) == (0, 1)


def test_a_saved_model_opens_where_it_was_saved(client, columns):
    link = {"dataset": upload(client, **columns), "n_trees": 3, "point": [1, 2, 0, 0, 1]}
    saved = client.get("model", params=link | {"x_feature": 0, "y_feature": 1}).content
    model = client.post("models", files={"file": ("model.json", saved)}).json()["id"]
    opened = frame(client, model=model)
    assert (axes_of(opened), opened["point"]) == ((0, 1), link["point"])


def test_other_features_are_held_where_the_map_has_both_classes(client):
    # The typical row has every gate on, and only rows with one gate off can be a "yes".
    a, b, chance = np.random.default_rng(1).random((3, 900)).round(3)
    gates = {f"gate{at}": np.roll(chance, at) < 0.8 for at in range(4)}
    is_open = sum(gates.values()) == 3
    words = {name: np.where(gate, "on", "off") for name, gate in gates.items()}
    dataset = upload(client, a=a, b=b, **words, y=np.where(is_open & (a + b > 1), "yes", "no"))
    opened = frame(client, dataset=dataset)
    plain = client.get("vote-map", params={"dataset": dataset, "encoding": "packed"}).json()
    assert axes_of(opened) in [(0, 1), (1, 0)]
    assert unpack(plain["winner"]).mean() < 0.02
    assert 0.25 < unpack(opened["map"]["winner"]).mean() < 0.75


@pytest.mark.parametrize(("shift", "scale"), [(0, "log"), (-3, "quantile")])
def test_a_spread_map_is_painted_at_its_own_cells_and_spreads_the_rows(client, shift, scale):
    normal, even = np.random.default_rng(2).normal(size=(2, 300))
    skewed = np.exp(2 * normal) + shift
    link = {"dataset": upload(client, skewed=skewed, even=even, y=normal + even), "n_trees": 5}
    usual, spread = (frame(client, **link, resolution=30, spread=on) for on in (False, True))
    assert [one["spread_scale"] for one in spread["dataset"]["features"]] == [scale, None]
    assert spread["map"]["y"] == usual["map"]["y"]

    shown = spread["map"]
    assert shown["x"][0] < skewed.min() < skewed.max() < shown["x"][-1]
    assert np.histogram(skewed, usual["map"]["x"])[0].max() > 150
    assert np.histogram(skewed, shown["x"])[0].max() < 45
    numbers = shown["offset"] + shown["step"] * unpack(shown["level"]).astype(float)
    for at in range(0, 30, 3):
        point = [shown["x"][at], shown["y"][at]]
        exact = frame(client, **link, point=point, part="verdict")["verdict"]["prediction"]
        assert numbers[at, at] == pytest.approx(exact, abs=shown["step"])


@pytest.mark.parametrize("far", [1.7e308, -1.7e308])
def test_a_spread_axis_stays_finite_and_ascending_at_the_limits_of_a_float(client, far):
    dataset = upload(client, x=[*range(1, 60), far, 1e-300], y=[0, 1] * 30 + [0])
    cells = np.array(frame(client, dataset=dataset, spread=True)["map"]["x"], float)
    assert np.isfinite(cells).all()
    assert (cells[1:] > cells[:-1]).all()

"""The waterfall of Shapley values, partial dependence, and the curves along the sliders."""

import re

import pytest
from playwright.sync_api import expect


def figures(page):
    texts = page.locator(".waterfall li:visible .numeric").all_inner_texts()
    return [float(text.replace("−", "-").rstrip("%")) for text in texts]


def traces(page):
    return page.locator(".why-response .plot").evaluate("plot => plot.data")


def test_the_waterfall_follows_the_query_and_lights_a_features_trees(lab, page, api):
    lab.open("dataset=xor&n_trees=20&view=why")
    lab.set("x1", -1)
    reply = api.get("explain?dataset=xor&n_trees=20&point=-1&point=1&feature=1").json()
    shares = [reply["base_value"], *reply["values"], reply["value"]]
    assert figures(page) == pytest.approx([100 * share for share in shares], abs=0.051)
    lab.click("x2 = 1")
    assert lab.link()["feature"] == ["1"]
    lit = sum(map(bool, reply["tree_values"]))
    expect(page.locator(".why-strip")).to_contain_text(f"{lit} of 20 trees lit")
    expect(page.locator(".why-strip")).to_contain_text("value of x2")


def test_many_features_still_add_up_and_the_picked_one_has_a_bar(lab, page):
    lab.open("dataset=breast-cancer&n_trees=10&view=why&feature=29")
    *steps, total = figures(page)
    assert (len(steps), sum(steps)) == (10, pytest.approx(total, abs=0.55))
    expect(page.locator(".waterfall [aria-pressed=true]")).to_contain_text("fractal")


def test_partial_dependence_is_a_curve_for_one_feature_and_a_map_for_two(lab, page, api):
    link = "dataset=penguins&n_trees=10&for_class=2"
    lab.open(f"{link}&view=why&why=response&feature=1")
    reply = api.get(f"dependence?{link}&x_feature=1&resolution=120").json()
    drawn = {trace.get("name"): trace["y"] for trace in traces(page)}
    assert drawn["Average"] == reply["average"][0]
    assert len(drawn["The query"]) == 120
    lab.set("and", 0)
    reply = api.get(f"dependence?{link}&x_feature=1&y_feature=0").json()
    assert traces(page)[0]["z"] == reply["average"]


def test_sliders_get_their_curves_once_one_is_touched(lab, page):
    lab.open("dataset=xor&n_trees=20")
    first, second = (page.get_by_label(f"{name} slider") for name in ("x1", "x2"))
    assert not lab.asked("responses")
    assert "svg" not in second.get_attribute("style")
    first.focus()
    expect(second).to_have_attribute("style", re.compile("svg"))
    before = [slider.evaluate("slider => slider.style.background") for slider in (first, second)]
    lab.set("x1", -1)
    after = [slider.evaluate("slider => slider.style.background") for slider in (first, second)]
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)

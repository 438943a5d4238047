"""The Splits, Sample and Accuracy views."""

import pytest
from playwright.sync_api import expect


def test_dragging_or_typing_a_threshold_works_its_gini_arithmetic(lab, page):
    lab.open("view=splits&dataset=four-rows&method=tree")
    gain = page.locator(".gain")
    expect(gain).to_have_text("Gain = 0.5 − (2/4 × 0 + 2/4 × 0) = 0.5")
    lab.set("Threshold", 1.5)
    expect(gain).to_have_text("Gain = 0.5 − (1/4 × 0 + 3/4 × 0.4444) = 0.1667")
    plot = page.locator(".view-splits .plot")
    plot.hover()
    page.mouse.down()
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 30, box["y"] + 60, steps=3)
    page.mouse.up()
    expect(page.get_by_role("heading", name="If it asks x ≤ 7.5")).to_be_visible()
    page.get_by_label("Threshold slider").press("ArrowLeft")
    expect(page.get_by_label("Threshold", exact=True)).to_have_value("4.5")


def test_an_excluded_split_is_named_and_a_leaf_says_why_it_stopped(lab, page):
    lab.open("view=splits&node=999")
    story = page.locator(".story")
    expect(story).to_contain_text("The draw excluded a better split: height (cm) ≤ 5.5")
    lab.click("height (cm)")
    expect(page.locator(".gain")).to_contain_text("= 0.5")
    lab.click("↘ Right child")
    expect(story).to_contain_text("It is a leaf. Its rows all have the same class.")
    assert lab.link()["node"] == ["4"]


def test_a_picked_row_shows_the_trees_that_left_it_out(lab, page):
    lab.open("view=sample").set("Row", 1)
    expect(page.locator(".bagged")).to_contain_text("Every tree drew row 1")
    cells = page.locator(".view-sample .nsewdrag").first
    cells.scroll_into_view_if_needed()
    box = cells.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 9.5 / 12, box["y"] + box["height"] / 2)
    expect(page.locator(".bagged")).to_contain_text("Row 10 was left out by 3 of 5 trees")
    assert (lab.link()["row"], lab.link()["tree"]) == (["10"], ["3"])


def test_the_matrix_turns_to_a_row_picked_elsewhere(lab):
    lab.open("view=sample&dataset=xor&row=250&tree=80")
    asked = lab.asked("sample")[-1]
    assert (asked["first_row"], asked["first_tree"]) == (["241"], ["76"])


def test_robot_shows_votes_and_claims_no_accuracy(lab, page):
    lab.open("view=accuracy")
    shown = page.locator(".view-accuracy").inner_text()
    assert "none: every tree drew it" in shown
    assert "%" not in shown
    expect(lab.click("Measure on XOR").page.locator(".headline")).to_contain_text("%")


def test_the_decision_threshold_moves_the_counts_with_no_request(lab, page, api):
    lab.open("view=accuracy&dataset=rare-class&check=decisions").set("Decision threshold", 0.2)
    reply = api.get("confusion?dataset=rare-class&threshold=0.2").json()
    counts = [reply[name] for name in ("hits", "misses", "false_alarms", "correct_rejections")]
    expect(page.locator(".outcomes b")).to_have_text([str(count) for count in counts])
    assert (len(lab.asked("confusion")), lab.asked("validation")) == (1, [])


def test_the_best_value_of_a_sweep_can_be_adopted(lab, api):
    reply = api.get("validation?dataset=moons&n_trees=10&sweep=min_samples_leaf").json()
    best = reply["values"][reply["best"]]
    lab.open("view=accuracy&dataset=moons&n_trees=10&check=tuning").click("Leaf size")
    assert lab.click(f"Use leaf size {best}").link()["min_samples_leaf"] == [str(best)]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("view=sample&method=adaboost", "draws no bootstrap"),
        ("view=accuracy&dataset=sine&check=decisions", "no classes to confuse"),
        ("view=accuracy&dataset=xor&check=leak", "cannot look for a leak"),
    ],
)
def test_what_does_not_apply_says_why(lab, query, reason):
    expect(lab.open(query).page.locator(".unavailable:visible")).to_contain_text(reason)


@pytest.mark.parametrize(
    "query",
    [
        "view=splits&dataset=penguins",
        "view=sample&dataset=blobs",
        "view=accuracy&dataset=blobs&check=decisions",
    ],
)
def test_views_are_accessible_on_a_phone(lab, page, query):
    page.set_viewport_size({"width": 320, "height": 700})
    lab.open(f"{query}&n_trees=10").check_access()


def test_one_tree_has_no_candidates_and_no_number(lab, page):
    lab.open("view=splits&method=tree")
    assert "andidate" not in page.get_by_role("tabpanel").inner_text()
    expect(page.get_by_label("Tree number")).to_be_hidden()

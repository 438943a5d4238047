"""The Tree, Splits and Sample views."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

DEEP = "view=tree&dataset=xor&n_rows=3000&max_depth=none&n_trees=3"
PENGUIN = "view=tree&dataset=penguins&point={}&point=45&point=17&point={}&point=4000&point=male"
BOXES = "boxes => boxes.map((box) => box.getBoundingClientRect().toJSON())"


def test_the_path_is_lit_and_told_in_words(lab, page):
    lab.open("view=tree")
    expect(page.locator(".node.lit")).to_have_count(3)
    expect(page.locator(".steps li")).to_contain_text(
        [
            "return strength ≤ 6.5?Yes: 5 ≤ 6.5.Candidate: return strength",
            "5 ≤ 5.5",
            "votes Absent6 draws, 5 rows",
        ]
    )
    expect(page.locator(".distribution .cut")).to_have_count(2)
    page.get_by_text("What tree 1 was grown on").click()
    drawn = page.get_by_role("group", name="Rows in draw order").get_by_role("button")
    assert " ".join(drawn.all_inner_texts()) == "3 7 1 6 2 9 8 5 9 2 12 11"
    left_out = page.get_by_role("group", name="Left out").get_by_role("button")
    expect(left_out).to_have_text(["4", "10"])


def test_a_path_gives_the_nodes_own_threshold_and_the_question_behind_each_answer(lab, page):
    lab.open(PENGUIN.format("Biscoe", 192.3))
    expect(page.locator("[data-node='1']")).to_contain_text("≤ 192.5?")
    steps = page.locator(".steps li")
    expect(steps.nth(1)).to_contain_text("≤ 192.5?Yes: 192.3 ≤ 192.5")
    expect(steps.nth(2)).to_contain_text("island is Dream?No: the query has Biscoe")
    lab.jump(PENGUIN.format("", 192.3))
    expect(steps.nth(2)).to_contain_text("has no value. Here, missing values count as")
    # This query is nearer to the threshold than the node's usual four digits can tell.
    lab.jump("view=tree&dataset=xor&point=-1&point=-0.5001")
    asked = steps.first.get_by_role("button").inner_text()
    assert asked.startswith("x2 ≤ −0.500")
    expect(page.locator(".node text").first).to_have_text(asked)


def test_hovering_a_node_outlines_its_region(lab, page):
    lab.open("view=tree")
    page.get_by_role("treeitem", name="votes Absent").hover()
    area = page.locator(".map-area:visible").first.bounding_box()
    region = page.locator(".region:visible").bounding_box()
    shares = [region[side] / area[side] for side in ("width", "height")]
    assert shares == pytest.approx([0.65, 0.55], abs=0.02)
    page.mouse.move(0, 0)
    expect(page.locator(".region:visible")).to_have_count(0)


@pytest.mark.parametrize("width", [1366, 360])
def test_the_keyboard_goes_down_a_deep_tree_which_stays_whole_and_never_overlaps(lab, page, width):
    page.set_viewport_size({"width": width, "height": 768})
    lab.open(DEEP)
    for _ in range(5):
        more = page.locator(".node[aria-expanded=false]").first
        node = more.get_attribute("data-node")
        more.press("ArrowRight")
        lab.settle()
        expect(page.locator(".node:focus[aria-expanded=true]")).to_have_attribute("data-node", node)
        assert lab.link()["node"] == [node]
        pane, *boxes = page.locator(".diagram, .node .box").evaluate_all(BOXES)
        assert all(pane["left"] < box["left"] and box["right"] < pane["right"] for box in boxes)
        assert all(box["bottom"] < pane["bottom"] for box in boxes)
        for one, other in combinations(boxes, 2):
            apart = one["right"] <= other["left"] or other["right"] <= one["left"]
            assert apart or abs(one["y"] - other["y"]) > 5
        if not more.count():
            break
    assert (
        page.locator(".distribution").count() == page.locator("[aria-expanded=true].node").count()
    )
    top = int(page.locator(".node").first.get_attribute("aria-level"))
    lab.click("↑ Up the tree")
    assert int(page.locator(".node").first.get_attribute("aria-level")) < top


def test_the_overview_reaches_the_foot_of_a_tree_of_1500_levels(lab, page, api):
    rows = "".join(f"{at},{'ab'[at % 2]}\n" for at in range(1501))
    files, options = {"file": ("t.csv", f"t,kind\n{rows}")}, {"target": "kind", "test_share": 0}
    chain = api.post("datasets", files=files, data=options).json()["id"]
    lab.open(f"view=tree&dataset={chain}&method=tree&max_depth=none&point=1500")
    expect(page.locator(".tree-diagram:visible .summary")).to_contain_text("depth 1,500")
    overview = page.locator(".overview svg")
    box = overview.bounding_box()
    overview.click(position={"x": box["width"] - 2, "y": 0.98 * box["height"]})
    picked = lab.settle().page.locator(".node[aria-selected=true]:visible")
    assert int(picked.get_attribute("aria-level")) > 1400
    assert page.locator(".overview .frame").bounding_box()["y"] > box["y"] + 0.9 * box["height"]


def test_names_are_shown_as_typed(lab, page):
    name = "R&D <b>5 %{x} 年龄"

    def rename(route):
        body = route.fetch().text().replace("height (cm)", name).replace("Absent", name)
        route.fulfill(body=body, content_type="application/json")

    page.route("**/api/v1/frame?*", rename)
    lab.open("view=tree")
    for place in (".steps", ".diagram", "[data-control=point]"):
        expect(page.locator(place).first).to_contain_text(name)


def test_dragging_or_typing_a_threshold_works_its_gini_arithmetic(lab, page):
    lab.open("view=splits&dataset=four-rows&method=tree")
    expect(page.get_by_label("Tree number")).to_be_hidden()
    assert "andidate" not in page.locator(".view-splits").inner_text()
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


def test_the_figures_shown_give_the_gain_shown(lab, page):
    lab.open("view=splits")
    for link in ("dataset=xor", "dataset=sine", "dataset=xor&method=adaboost"):
        lab.jump(f"{link}&view=splits&n_trees=3&tree=3")
        figures = re.findall(r"[\d.]+", page.locator(".gain").inner_text())
        whole, left, total, on_left, right, _, on_right, gain = map(float, figures)
        assert float(f"{whole - (left * on_left + right * on_right) / total:.4g}") == gain


def test_an_excluded_split_is_named_equal_rows_are_counted_and_a_leaf_says_why(lab, page):
    lab.open("view=splits")
    story = page.locator(".outcome")
    expect(story).to_contain_text("A better cut, height (cm) ≤ 5.5 (gain 0.5), is on a feature")
    expect(page.locator(".view-splits .textpoint text").filter(has_text="row")).to_have_text(
        ["2 rows"] * 2
    )
    lab.click("↘ No side")
    expect(story).to_contain_text("It is a leaf. Its rows all have the same class.")
    assert lab.link()["node"] == ["4"]


def test_a_picked_row_shows_the_trees_that_left_it_out(lab, page):
    lab.open("view=sample&method=adaboost").click("Use a random forest").set("Row", 1)
    expect(page.locator(".judges")).to_contain_text("Every tree drew row 1")
    cells = page.locator(".view-sample .nsewdrag").first
    cells.scroll_into_view_if_needed()
    box = cells.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 9.5 / 12, box["y"] + box["height"] / 2)
    expect(page.locator(".judges")).to_contain_text("Row 10 was left out by 3 of 5 trees")
    assert (lab.link()["row"], lab.link()["tree"]) == (["10"], ["3"])


def test_the_matrix_turns_to_a_row_picked_elsewhere(lab):
    lab.open("view=sample&dataset=xor&row=250&tree=80")
    asked = lab.asked("sample")[-1]
    assert (asked["first_row"], asked["first_tree"]) == (["241"], ["76"])

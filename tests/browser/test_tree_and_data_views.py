from itertools import combinations

import pytest
from playwright.sync_api import expect

DEEP = "dataset=xor&n_rows=3000&max_depth=none&n_trees=3"


def test_the_path_is_lit_and_told_in_words(lab, page):
    lab.open()
    expect(page.locator(".node.lit")).to_have_count(3)
    expect(page.locator(".steps li")).to_contain_text(
        ["5 ≤ 6.5Go left. Candidate: return strength", "5 ≤ 5.5", "votes Absent6 draws, 5 rows"]
    )


def test_the_bootstrap_is_listed_in_draw_order(lab, page):
    lab.open()
    drawn = page.get_by_role("group", name="Rows in draw order").get_by_role("button")
    assert " ".join(drawn.all_inner_texts()) == "3 7 1 6 2 9 8 5 9 2 12 11"
    expect(page.get_by_role("group", name="Left out").get_by_role("button")).to_have_text(
        ["4", "10"]
    )


def test_hovering_a_node_outlines_its_region(lab, page):
    lab.open()
    page.get_by_role("treeitem", name="votes Absent").hover()
    area = page.locator(".map-area").first.bounding_box()
    region = page.locator(".region").bounding_box()
    shares = [region[side] / area[side] for side in ("width", "height")]
    assert shares == pytest.approx([0.65, 0.55], abs=0.01)
    assert region["x"] == pytest.approx(area["x"], abs=1)
    page.mouse.move(0, 0)
    expect(page.locator(".region")).to_have_count(0)


def test_picks_show_everywhere(lab, page):
    lab.open("node=1").click("Tree 4 votes Obstacle, leaf 6/6")
    assert lab.link() == {"tree": ["4"]}
    expect(page.locator(".steps .leaf")).to_contain_text("votes Obstacle")
    lab.click("Data", role="tab").click("Row 4").click("Tree", role="tab")
    assert lab.link() == {"tree": ["4"], "row": ["4"], "point": ["3", "7"]}
    expect(page.locator(".ring").first).to_be_visible()
    expect(page.locator(".bootstrap [aria-pressed=true]").first).to_have_text("4")


def test_the_diagram_folds_and_picks_by_keyboard(lab, page):
    lab.open()
    page.get_by_role("treeitem").first.focus()
    for key in ("ArrowDown", "Enter", "ArrowLeft"):
        page.keyboard.press(key)
    assert lab.link() == {"node": ["1"]}
    expect(page.get_by_role("treeitem")).to_have_count(3)
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("treeitem")).to_have_count(5)


def test_a_deep_tree_unfolds_past_what_came_with_the_page_and_never_overlaps(lab, page):
    lab.open(DEEP)
    for _ in range(40):
        if lab.asked("trees/1"):
            break
        before = page.locator(".node").count()
        page.locator(".node[aria-expanded=false]").last.locator(".fold").click()
        lab.settle()
        expect(page.locator(".node")).to_have_count(before + 2)
    assert len(lab.asked("trees/1")) == 1
    boxes = page.locator(".node .box").evaluate_all(
        "boxes => boxes.map((box) => box.getBoundingClientRect().toJSON())"
    )
    for one, other in combinations(boxes, 2):
        assert one["y"] != other["y"] or abs(one["x"] - other["x"]) >= one["width"]


def test_thinned_data_says_so(lab, page):
    lab.open(f"{DEEP}&view=data")
    expect(page.locator(".map-note")).to_contain_text("Showing 2,000 of 3,000 rows")
    expect(page.locator(".view-data")).to_contain_text("even sample of 2,000")


def test_real_data_is_credited(lab, page, api):
    lab.open("dataset=penguins&view=data")
    expect(page.locator(".view-data")).to_contain_text(
        api.get("datasets/penguins").json()["credit"]
    )
    expect(page.locator("tbody tr")).to_have_count(15)


def test_names_are_shown_as_typed(lab, page):
    name = "R&D <b>5 %{x} 年龄"

    def rename(route):
        body = route.fetch().text().replace("height (cm)", name).replace("Absent", name)
        route.fulfill(body=body, content_type="application/json")

    page.route("**/api/v1/frame?*", rename)
    lab.open()
    for place in (".ytitle", ".decision", ".steps", ".diagram", ".legend", "[data-control=point]"):
        expect(page.locator(place).first).to_contain_text(name)


def test_a_link_to_a_deep_node_outlines_and_unfolds_it(lab, page, api):
    nodes = api.get(f"trees/1?{DEEP}").json()["nodes"]
    deepest = max(nodes, key=lambda node: node["depth"])["node"]
    lab.open(f"{DEEP}&node={deepest}&view=data")
    expect(page.locator(".region")).to_have_count(1)
    lab.click("Tree", role="tab")
    expect(page.locator(".node[aria-selected=true]")).to_have_attribute("data-node", str(deepest))


@pytest.mark.parametrize("width", [1366, 320])
def test_the_querys_leaf_is_in_sight_however_deep(lab, page, width):
    page.set_viewport_size({"width": width, "height": 768})
    lab.open()
    for link in ("dataset=xor&point=0.1&point=0.1", DEEP):
        lab.jump(link)
        page.locator(".diagram").evaluate("pane => pane.scrollIntoView()")
        expect(page.locator(".node.lit .box").last).to_be_in_viewport(ratio=0.999)


def test_rules_take_a_true_minus_sign(lab, page):
    lab.open("dataset=xor&point=-1&point=-1")
    expect(page.locator(".steps b").first).to_have_text("x2 = −1 ≤ −0.5")
    expect(page.locator(".node text").first).to_have_text("x2 ≤ −0.5")

from playwright.sync_api import expect

DEEP = "dataset=xor&n_rows=3000&max_depth=none&n_trees=3"


def test_picks_show_everywhere(lab, page):
    lab.open("node=1").click("Tree 4 votes Obstacle")
    assert lab.link() == {"tree": ["4"]}
    lab.click("Tree", role="tab")
    expect(page.locator(".steps .leaf")).to_contain_text("votes Obstacle")
    lab.click("Data", role="tab").click("Row 4").click("Tree", role="tab")
    assert lab.link() == {"tree": ["4"], "row": ["4"], "point": ["3", "7"], "view": ["tree"]}
    expect(page.locator(".ring:visible")).to_have_count(1)
    expect(page.locator(".bootstrap [aria-pressed=true]").first).to_have_text("4")


def test_thinned_data_says_so(lab, page):
    lab.open(DEEP)
    expect(page.locator(".map-note")).to_contain_text("Showing 2,000 of 3,000 rows")
    lab.click("Data", role="tab")
    expect(page.locator(".view-data")).to_contain_text("1–12 of 3,000")


def test_real_data_is_credited(lab, page, api):
    lab.open("dataset=penguins&view=data")
    expect(page.locator(".view-data")).to_contain_text(
        api.get("datasets/penguins").json()["credit"]
    )
    expect(page.locator("tbody tr")).to_have_count(12)


def test_a_link_to_a_deep_node_outlines_and_unfolds_it(lab, page, api):
    nodes = api.get(f"trees/1?{DEEP}").json()["nodes"]
    deepest = max(nodes, key=lambda node: node["depth"])["node"]
    lab.open(f"{DEEP}&node={deepest}&view=data")
    expect(page.locator(".region")).to_have_count(1)
    lab.click("Tree", role="tab")
    expect(page.locator(".node[aria-selected=true]")).to_have_attribute("data-node", str(deepest))

"""The Why view's rows and changes."""

from playwright.sync_api import expect


def test_a_picked_row_lights_the_trees_in_which_it_shares_the_leaf(lab, page, api):
    lab.open("view=why&why=rows").click("Row 8")
    found = api.get("neighbours", params={"row": 8}).json()
    n_lit = sum(map(bool, found["by_tree"]))
    expect(page.locator(".why-strip")).to_contain_text(f"{n_lit} of 5 trees lit. A bar is row 8")
    expect(page.locator(".why-row")).to_have_count(found["n_neighbours"])
    expect(page.locator(".why-rows")).to_contain_text("80% Absent, 20% Obstacle")
    lab.click("Proximity plot").check_access(".view-why")
    expect(page.locator(".why-rows .point")).to_have_count(12 + 1)
    lab.jump("view=why&why=rows&method=gradient_boosting")
    expect(page.locator(".why-rows")).to_contain_text("not a weighted mean")


def test_a_change_avoids_frozen_features_and_one_click_goes_there(lab, page):
    sentence = page.locator(".why-sentence")
    lab.open("view=why&why=change")
    expect(sentence).to_contain_text("with return strength = 7 it would say Obstacle.")
    expect(page.locator(".map-area .why-arrow")).to_have_count(2)
    lab.click("Freeze return strength").check_access(".view-why")
    assert lab.link()["frozen"] == ["0"]
    lab.click("Go there")
    assert lab.link()["point"] == ["5", "8"]
    expect(sentence).to_contain_text("The forest says Obstacle")
    lab.click("Freeze height (cm)")
    expect(page.locator(".why-change")).to_contain_text("No values of the free features can do it")
    assert lab.click("Unfreeze return strength").link()["frozen"] == ["1"]


def test_the_number_that_is_shown_is_the_number_that_works(lab, page, api):
    lab.open("view=why&why=change&dataset=sine").set("Move it", "down").set("by at least", 1.5)
    shown = page.locator(".why-name span").inner_text().split("→ ")[1].replace("−", "-")
    before, after = (
        api.get("predict", params={"dataset": "sine", **point}).json()["prediction"]
        for point in ({}, {"point": shown})
    )
    assert before - after >= 1.5


def test_the_reasons_come_back_after_a_visit_to_other_data(lab, page):
    link = "dataset=xor&n_trees=9&view=why"
    reasons = lab.open(link).page.locator(".why-sentence").inner_text()
    for query in ("dataset=moons", "dataset=xor&n_trees=9", link):
        lab.jump(query)
    assert ":" in reasons
    assert page.locator(".why-sentence").inner_text() == reasons

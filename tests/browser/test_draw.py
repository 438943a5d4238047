"""Drawing on the map. The robot's and the blank sheet's axes run from 0 to 10."""

import numpy as np
from playwright.sync_api import expect


def spot(lab, x, y):
    area = lab.page.locator(".map-area").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    return box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)


def click(lab, x, y):
    lab.page.mouse.click(*spot(lab, x, y))
    lab.settle()


def drag(lab, start, end):
    lab.page.mouse.move(*spot(lab, *start))
    lab.page.mouse.down()
    lab.settle()
    lab.page.mouse.move(*spot(lab, *end), steps=6)
    lab.page.mouse.up()
    lab.settle()


def edits(lab):
    return lab.link().get("edits", [""])[0]


def status(lab):
    return lab.page.get_by_role("group", name="Drawing", exact=True).get_by_role("status")


def test_each_gesture_is_one_short_step_that_can_be_undone(lab):
    lab.open().click("Draw").click("Obstacle")
    drag(lab, (2, 5), (2.5, 9))
    lab.click("Move")
    drag(lab, (1, 1), (8, 1))
    lab.click("Relabel")
    click(lab, 4, 2)
    lab.click("Delete")
    click(lab, 9, 9)
    drawn = "a2.5,9,1_m1,8,1_t5,1_d12"
    assert edits(lab) == drawn
    assert "point" not in lab.link()
    lab.check_access()

    assert edits(lab.click("Undo").click("Undo")) == "a2.5,9,1_m1,8,1"
    lab.page.keyboard.press("Control+Shift+Z")
    assert edits(lab.settle().click("Redo")) == drawn
    assert edits(lab.click("Undo all")) == ""
    assert edits(lab.click("Redo")) == drawn

    lab.click("Done")
    click(lab, 3, 3)
    assert (edits(lab), lab.link()["point"]) == (drawn, ["3", "3"])


def test_a_drag_is_one_step_of_back(lab):
    lab.open().click("Draw").click("Move")
    drag(lab, (1, 1), (8, 1))
    lab.page.go_back()
    assert edits(lab.settle()) == ""


def test_the_change_that_is_stated_is_that_of_the_maps(lab, api):
    lab.open("n_trees=51&tree=2").click("Draw").click("Delete")
    click(lab, 6, 6)
    expect(lab.page.locator(".map-area:visible")).to_have_count(2)

    def changed(**more):
        settings = {"dataset": "robot", "n_trees": 51, **more}
        before, after = (
            np.argmax(api.get("vote-map", params=settings | step).json()["values"], axis=0)
            for step in ({}, {"edits": "d8"})
        )
        return f"{np.mean(before != after):.1%}"

    expect(status(lab)).to_contain_text(f"11 rows. That changed {changed()} of the forest")
    expect(status(lab)).to_contain_text(f"{changed(tree=2)} of tree 2")
    lab.set("Seed", 5)
    expect(status(lab)).not_to_contain_text("changed")


def test_a_blank_sheet_brings_the_tool_and_can_be_emptied_again(lab):
    lab.open("dataset=blank")
    drag(lab, (2, 2), (7, 3))
    assert edits(lab) == "a7,3,0"
    lab.click("Delete")
    click(lab, 1, 9)
    expect(status(lab)).to_have_text("There is no point near there.")
    click(lab, 7, 3)
    expect(status(lab)).to_contain_text("0 rows")


def test_clicks_that_outrun_the_server_still_delete_the_rows_clicked(lab):
    lab.open().click("Draw").click("Delete")
    waiting = []
    lab.page.route("**/frame?*", lambda route: waiting.append(route), times=1)
    for place in [(1, 1), (2, 3), (9, 9)]:
        lab.page.mouse.click(*spot(lab, *place))
    assert edits(lab) == "d1"
    waiting[0].continue_()
    expect(status(lab)).to_contain_text("9 rows")
    assert edits(lab) == "d1_d1_d10"


def test_taps_add_and_move_on_a_phone(lab):
    lab.page.set_viewport_size({"width": 320, "height": 640})
    lab.open().click("Draw")
    lab.page.touchscreen.tap(*spot(lab, 5, 9))
    lab.settle().click("Move")
    for place in [(1.4, 1.3), (8, 1)]:
        lab.page.touchscreen.tap(*spot(lab, *place))
        lab.settle()
    added, moved = ([float(text) for text in step[1:].split(",")] for step in edits(lab).split("_"))
    np.testing.assert_allclose([added, moved], [[5, 9, 0], [1, 8, 1]], atol=0.06)
    lab.page.get_by_text("By keyboard or numbers").click()
    lab.check_access()


def test_the_keyboard_draws_at_the_query(lab):
    area = lab.open("point=4&point=5").click("Draw").click("Move").page.locator(".map-area").first
    for key in ["Enter", "Shift+ArrowUp", "ArrowRight", "Enter"]:
        area.press(key)
    lab.settle().click("Add")
    area.press("Shift+ArrowUp")
    area.press("Enter")
    assert edits(lab.settle()) == "m6,4.2,6_a4.2,7,0"


def test_boxes_draw_exact_numbers(lab):
    lab.open("dataset=hills&n_trees=5").click("Draw")
    bar = lab.page.get_by_role("group", name="Drawing", exact=True)
    bar.get_by_text("By keyboard or numbers").click()
    for label, value in {"y": "-7.25", "x1": "0.125", "x2": "-1"}.items():
        bar.get_by_label(label, exact=True).fill(value)
    expect(status(lab.click("Add point"))).to_contain_text("on average")
    lab.click("Relabel")
    for row, value in [("402", "1"), ("3", ""), ("3", "2")]:
        bar.get_by_label("Row").fill(row)
        bar.get_by_label("y", exact=True).fill(value)
        lab.click("Relabel point")
    assert edits(lab) == "a0.125,-1,-7.25_t3,2"


def test_other_data_explains_itself_and_offers_some_to_draw_on(lab):
    lab.open("dataset=penguins&n_trees=5").click("Draw")
    expect(lab.page.get_by_role("dialog")).to_contain_text("exactly two numeric features")
    lab.click("Blank sheet")
    click(lab, 5, 2)
    assert edits(lab) == "a5,2,0"
    lab.set("Dataset", "sine")
    expect(status(lab)).to_have_count(0)


def test_the_blank_sheet_holds_still_at_the_first_point(lab, page):
    lab.open("dataset=blank")
    boxes = [area.bounding_box() for area in page.locator(".map-area").all()]
    click(lab, 2, 2)
    assert edits(lab)
    assert [area.bounding_box() for area in page.locator(".map-area").all()] == boxes

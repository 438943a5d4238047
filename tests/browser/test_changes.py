"""What a change keeps, what a lock holds, and what a failure leaves on show."""

import pytest
from playwright.sync_api import expect


def box(page, label):
    return page.get_by_label(label, exact=True).and_(page.locator("input, select"))


def test_adding_or_removing_a_column_changes_only_that_column(lab):
    rest = "dataset=penguins&n_trees=5&view=importance&max_features=3&x_feature=3&y_feature=1"
    lab.open(rest).set("Depth", 3)
    lab.page.locator(".map-area:visible").click(position={"x": 40, "y": 40})
    before = lab.settle().link()
    lab.click("+ Unique ID").click("+ Random noise")
    assert lab.link() == before | {"add_column": ["id", "noise"]}
    expect(lab.page.get_by_role("alert")).to_have_count(0)
    lab.set("Map up", len(before["point"]) + 1).click("Remove Unique ID")
    assert lab.link() == before | {
        "add_column": ["noise"],
        "y_feature": [str(len(before["point"]))],
    }


def test_added_columns_do_not_move_the_default_number_of_candidates(lab, page):
    lab.open("view=importance").click("+ Unique ID").click("+ Random noise")
    expect(box(page, "Candidate features")).to_have_value("1")


def test_reset_keeps_a_drawing(lab):
    lab.open("dataset=xor&n_rows=20&edits=a0,0,1&n_trees=7&max_depth=2").click("Reset")
    assert lab.link() == {"dataset": ["xor"], "n_rows": ["20"], "edits": ["a0,0,1"]}


@pytest.mark.parametrize(
    ("link", "steps", "label", "value"),
    [
        ("n_trees=7&lock=n_trees", [("Method", "tree"), ("Method", "forest")], "Trees", "7"),
        ("lock=n_trees", [("Dataset", "xor")], "Trees", "5"),
        ("lock=max_depth", [("Method", "adaboost")], "Depth", "3"),
        ("method=tree&lock=method", [("Dataset", "xor")], "Method", "tree"),
        (
            "dataset=xor&n_rows=40&lock=n_rows",
            [("Dataset", "robot"), ("Dataset", "sine")],
            "Rows",
            "40",
        ),
    ],
)
def test_a_lock_holds(lab, page, link, steps, label, value):
    lab.open(f"{link}&controls=all&show=verdict", "embed")
    for step in steps:
        lab.set(*step)
    expect(box(page, label)).to_have_value(value)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_dataset_on_which_a_lock_cannot_hold_is_not_offered(lab, page):
    lab.open("dataset=penguins&max_features=3&lock=max_features&controls=dataset", "embed")
    offered = box(page, "Dataset").evaluate("list => [...list.options].map(one => one.value)")
    assert "breast-cancer" in offered
    assert "xor" not in offered


def test_requests_fail_and_retry_together_and_leave_no_old_numbers(lab, page):
    lab.expected_errors.append("ERR_FAILED")
    lab.open("view=compare&n_trees=5&dataset=xor")
    page.route("**/compare?*", lambda route: route.abort())
    lab.set("Dataset", "four-rows")
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.locator(".view table").last).to_be_hidden()
    page.unroute_all()
    shown = lab.click("Try again").page.locator(".view-compare").inner_text()
    assert (
        shown
        == lab.open("view=compare&dataset=four-rows").page.locator(".view-compare").inner_text()
    )


def test_a_failed_snapshot_hides_the_old_decision(lab, page):
    lab.expected_errors.append("ERR_FAILED")
    lab.open()
    page.route("**/frame?*", lambda route: route.abort(), times=1)
    lab.set("Dataset", "xor")
    expect(page.locator(".decision")).to_be_hidden()
    lab.click("Undo that change")
    expect(page.locator(".decision")).to_be_visible()


def test_a_box_shows_the_value_in_force(lab, page):
    lab.open("view=sample&row=12").set("Row", 50)
    expect(box(page, "Row")).to_have_value("12")
    lab.set("Trees", 5000)
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 1,000")
    lab.click("Reset")
    expect(box(page, "Trees")).to_have_value("5")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_link_of_a_deleted_upload_has_one_message_and_a_way_on(lab, page):
    lab.expected_errors.append("404")
    lab.open(f"dataset={'0' * 32}&point=1&point=2&point=3&x_feature=2&view=importance")
    expect(page.get_by_role("alert")).to_have_count(1)
    lab.click("Open an example")
    expect(page.locator(".decision")).to_have_text("Absent")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("path", "label"), [("", "Seed"), ("embed", "Seed"), ("exercises", "Your set")]
)
def test_tracking_parameters_are_ignored(lab, page, path, label):
    lab.open("utm_source=mail&seed=1004&fbclid=x", path)
    expect(box(page, label)).to_have_value("1004")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_play_stops_when_its_view_is_left(lab, page):
    lab.open("method=gradient_boosting&n_trees=200&view=rounds")
    page.locator(".view-rounds .play").click()
    page.get_by_role("tab", name="Data").click()
    expect(page.locator(".view-rounds .play")).to_have_text("Play")
    assert int(lab.link()["tree"][0]) < 20


def test_a_widget_that_loads_with_no_computed_style_draws_when_shown(lab, page):
    """Firefox computes no style in a hidden frame. Chromium does, so this test takes it away."""
    page.add_init_script(
        """const computed = getComputedStyle;
        const empty = document.createElement("i").style;
        window.getComputedStyle = (one) => (innerWidth ? computed(one) : empty);"""
    )
    host = f'<iframe hidden src="{lab.server}embed" width="800" height="600"></iframe>'
    page.route("**/host", lambda route: route.fulfill(body=host, content_type="text/html"))
    page.goto(lab.server + "host")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".decision")).to_have_text("Absent")
    page.locator("iframe").evaluate("frame => (frame.hidden = false)")
    expect(frame.locator(".map .point")).to_have_count(12)
    expect(frame.locator(".xtick").first).not_to_have_css("fill", "rgb(128, 128, 128)")


def test_a_query_with_a_missing_value_gets_no_invented_place(lab, page):
    lab.open("dataset=penguins&n_trees=3").set("bill length (mm)", "")
    expect(page.locator(".map-note")).to_contain_text("The query has no bill length")
    marker = "thumb => getComputedStyle(thumb, '::after').display"
    assert page.locator(".thumb").first.evaluate(marker) == "none"


def test_only_a_node_in_the_slice_is_outlined(lab, page):
    lab.open("dataset=penguins&map=tree&node=17")
    expect(page.locator(".map-note")).to_contain_text("Node 17 is outside this slice")
    expect(page.locator(".vote-view .region")).to_have_count(0)
    lab.jump("dataset=penguins&map=tree&node=0")
    expect(page.locator(".vote-view .region")).to_have_count(1)


def test_a_tree_picked_for_a_row_shows_its_vote_for_that_row(lab, page, api):
    row = api.get("sample/rows/6").json()
    lab.open("view=sample&row=6")
    page.locator(".judges .chip").first.click()
    lab.settle()
    assert [float(text) for text in lab.link()["point"]] == row["values"]
    assert lab.link()["tree"] == [str(row["trees"][0])]


def test_a_views_parameter_that_the_api_refuses_can_be_dropped(lab, page):
    lab.expected_errors.append("422")
    lab.open("view=importance&scored_on=test").click("Drop “scored_on”")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".view-importance .plot").first).to_be_visible()

"""One tree being made, step by step."""

from playwright.sync_api import expect

ANIMATIONS = "document.querySelector('.growth').getAnimations({subtree: true}).length"


def test_the_robots_tree_is_told_from_its_real_draws_by_keyboard(lab, page):
    page.emulate_media(reduced_motion="reduce")
    lab.open("view=grow")
    expect(page.locator(".token")).to_have_text(
        [str(row) for row in (3, 7, 1, 6, 2, 9, 8, 5, 9, 2, 12, 11)]
    )
    page.get_by_role("button", name="Next", exact=True).focus()
    for words in (
        "rows 4 and 10 stay out of bag",
        "1 random candidate: return strength",
        "return strength ≤ 6.5 has the highest gain, 0.25; height (cm) would do better",
        "8 draws with return strength ≤ 6.5 go left, and the other 4 go right",
        "with 8 draws, may ask only about 1 random candidate: height (cm)",
        "height (cm) ≤ 5.5 has the highest gain, 0.375",
        "6 draws with height (cm) ≤ 5.5 go left",
        "the tree has 3 leaves",
        "this tree votes Absent",
        "Absent wins. 4 of 5 trees",
    ):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".narration")).to_contain_text(words)
        assert page.evaluate(ANIMATIONS) == 0
    expect(page.locator(".growth .falling")).to_have_count(5)
    expect(page.locator(".growth .left-out")).to_have_text(["4", "10"])
    assert lab.link()["step"] == ["11"]
    assert len(lab.asked("trees/1/growth")) == 1


def test_a_link_opens_on_its_step_with_each_draw_in_its_nodes_tray(lab, page):
    lab.open("view=grow&step=5")
    page.wait_for_function(f"() => {ANIMATIONS} === 0")
    trays = [tray.bounding_box() for tray in page.locator(".tray").all()]
    held = [[], []]
    for token in page.locator(".token").all():
        held[token.bounding_box()["x"] > trays[1]["x"]].append(int(token.text_content()))
    assert list(map(sorted, held)) == [[1, 2, 2, 3, 5, 6, 7, 8], [9, 9, 11, 12]]
    lab.check_access(".view-grow")


def test_play_goes_on_from_the_step_on_show_and_back_stops_it(lab, page):
    lab.open("view=grow&step=3")
    page.clock.install()
    view = page.locator(".view-grow")
    view.get_by_role("button", name="Play").click()
    expect(view.locator(".counter")).to_have_text("Step 4 of 11")
    assert page.evaluate(ANIMATIONS) > 0
    page.clock.run_for(4600)
    expect(view.locator(".counter")).to_have_text("Step 5 of 11")
    view.get_by_role("button", name="Back").click()
    page.clock.run_for(10_000)
    expect(view.get_by_role("button", name="Play")).to_be_visible()
    expect(view.locator(".counter")).to_have_text("Step 4 of 11")


def test_every_step_draws_on_any_kind_of_data(lab, page):
    page.emulate_media(reduced_motion="reduce")
    lab.open("view=grow")
    for link in (
        "dataset=penguins&n_trees=3&point=Dream&point=&point=&point=&point=&point=",
        "dataset=sine&n_rows=40&n_trees=1",
        "dataset=four-rows&method=tree",
        "dataset=four-rows&min_samples_leaf=9",
    ):
        lab.jump(f"{link}&view=grow")
        while True:
            markup = page.locator(".growing").inner_html()
            assert not any(slip in markup for slip in ("NaN", "undefined", "Infinity")), link
            if page.get_by_role("button", name="Again").count():
                break
            lab.click("Next")


def test_boosting_offers_a_way_to_a_forest(lab, page):
    lab.open("view=grow&method=adaboost").click("Use a random forest")
    expect(page.locator(".narration")).to_contain_text("12 training rows")

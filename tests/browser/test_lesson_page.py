"""The lesson, as a student reads it."""

import pytest
from playwright.sync_api import expect

from forestlab.teaching.lesson_outline import CHAPTERS, WIDGETS


def test_the_crowd_answers_its_controls(lab, page, api):
    lab.open(path="learn").set("Shared error", 0.6).set("People", 7)
    reply = api.get("crowd?shared=0.6&size=7").json()
    expect(page.locator(".crowds .summary")).to_contain_text(f"{reply['average_miss']:.0f} for an")
    expect(page.locator(".crowds .scatterlayer .point")).to_have_count(10 * 7 + 10)
    page.get_by_label("Shared error slider").press("End")
    expect(page.get_by_label("Shared error", exact=True)).to_have_value("1")
    lab.click("Table of Guesses, and each crowd’s average")
    expect(page.locator(".crowds tbody tr")).to_have_count(10)


@pytest.mark.parametrize("width", [1366, 320])
def test_the_lesson_is_accessible(lab, page, width):
    page.set_viewport_size({"width": width, "height": 768})
    lab.open(path="learn").check_access()
    spilling = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length"
    assert page.locator("section > math, .scroller").evaluate_all(spilling) == 0


def test_widgets_load_as_they_near_the_screen_into_the_room_kept_for_them(lab, page):
    lab.open(path="learn")
    assert not any("show=compare" in url for url in lab.requests)
    heights = {}
    for name in WIDGETS:
        element = page.locator(f"#widget-{name}")
        element.scroll_into_view_if_needed()
        page.wait_for_function("(frame) => frame.style.height", arg=element.element_handle())
        expect(element.content_frame.locator(".problem")).to_have_count(0)
        heights[name] = element.bounding_box()["height"]
    # Fonts differ between machines, and with them the wrapping of captions.
    kept = {name: widget.heights[0] for name, widget in WIDGETS.items()}
    assert heights == pytest.approx(kept, rel=0.12)


def test_the_lesson_says_where_the_reader_is(lab, page):
    lab.open(path="learn")
    place = page.get_by_role("navigation", name="Where you are")
    expect(place).to_be_hidden()
    page.get_by_role("link", name="The bootstrap", exact=True).click()
    expect(place).to_contain_text(f"Chapter 4 of {len(CHAPTERS)} The bootstrap")
    read = place.locator("i").evaluate_all("all => all.map((one) => one.style.cssText)")
    assert (read[2], read[4]) == ("--read: 100%;", "--read: 0%;")
